"""`fastcoref train`"""

from typing import Annotated

import typer

import fastcoref
from fastcoref.cli._terminal import tell


def train(
    corpus: Annotated[list[str], typer.Argument(metavar="TRAIN...", help="Files with gold clusters.")],
    dev: Annotated[list[str], typer.Option("--dev", metavar="FILE", help="A file to tune on; repeatable.")],
    output: Annotated[str, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    singletons: Annotated[
        bool | None,
        typer.Option(
            "--singletons/--no-singletons", help="Keep entities of one mention. Default: as the corpus."
        ),
    ] = None,
    objective: Annotated[
        str, typer.Option("--objective", metavar="NAME", help="The loss: ranking, structured or paper.")
    ] = "ranking",
    seed: Annotated[
        int, typer.Option("--seed", min=0, metavar="N", help="The same seed gives the same model.")
    ] = 0,
    related: Annotated[
        list[str] | None,
        typer.Option("--related", metavar="FILE", help="Pronouns annotated by any scheme; repeatable."),
    ] = None,
    base: Annotated[
        str, typer.Option("--base", metavar="MODEL", help="The model whose front end is reused.")
    ] = "ontogum",
    treebank: Annotated[
        list[str] | None,
        typer.Option("--treebank", metavar="FILE", help="CoNLL-U trees for a new front end; repeatable."),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--names", metavar="FILE", help="Named entities for a new front end; repeatable."),
    ] = None,
    unlabelled: Annotated[
        list[str] | None,
        typer.Option("--unlabelled", metavar="FILE", help="Text for collocations and titles; repeatable."),
    ] = None,
    distil: Annotated[
        bool, typer.Option("--distil", help="Distil a smaller, faster parser over the unlabelled text.")
    ] = False,
    gazetteer: Annotated[
        str | None, typer.Option("--gazetteer", metavar="FILE", help="Titles, from `gazetteer build`.")
    ] = None,
    lexicons: Annotated[
        str | None, typer.Option("--lexicons", metavar="FOLDER", help="The word lists for a new front end.")
    ] = None,
    wordnet: Annotated[
        str, typer.Option("--wordnet", metavar="FOLDER", help="WordNet 3's database, for a new front end.")
    ] = "/usr/share/wordnet",
    cache: Annotated[
        str | None,
        typer.Option("--cache", metavar="FOLDER", help="Keep trained parsers here, and reuse them."),
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
) -> None:
    """Train a model on annotated documents."""
    report = (lambda message: None) if quiet else tell
    metadata = fastcoref.train(
        corpus,
        dev=dev,
        output=output,
        singletons=singletons,
        objective=objective,
        seed=seed,
        related=related or (),
        base=base,
        treebank=treebank or (),
        names=names or (),
        unlabelled=unlabelled or (),
        distil=distil,
        gazetteer=gazetteer,
        lexicons=lexicons,
        wordnet=wordnet,
        cache=cache,
        progress=report,
    )
    scores = ", ".join(f"{name} {100 * f1:.1f}" for name, f1 in metadata["training"]["dev_conll"].items())
    report(f"wrote {output}; CoNLL F1 on dev: {scores}")
