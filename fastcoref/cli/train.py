"""`fastcoref train`"""

import click

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._options import checked_model
from fastcoref.cli._terminal import tell


@click.command()
@_options.training("MODEL")
@click.option("--fine-tune", metavar="MODEL", callback=checked_model, help="Go on from this encoder.")
@click.option(
    "--epochs", type=click.IntRange(1), metavar="N", help="Passes in fine-tuning. Default: by TRAIN's size."
)
@click.option(
    "--objective", default="ranking", metavar="NAME", help="The loss: ranking, structured or paper."
)
@click.option(
    "--related", multiple=True, metavar="FILE", help="Pronouns annotated by any scheme; repeatable."
)
@click.option(
    "--base",
    default="ontogum",
    callback=checked_model,
    metavar="MODEL",
    help="The model whose front end is reused.",
)
@click.option(
    "--treebank", multiple=True, metavar="FILE", help="CoNLL-U trees for a new front end; repeatable."
)
@click.option(
    "--names", multiple=True, metavar="FILE", help="Named entities for a new front end; repeatable."
)
@click.option(
    "--unlabelled",
    multiple=True,
    metavar="FILE",
    help="Plain text, to keep an encoder general or for a new front end; repeatable.",
)
@click.option("--distil", is_flag=True, help="Distil a smaller, faster parser over the unlabelled text.")
@click.option("--gazetteer", metavar="FILE", help="Titles, from `gazetteer build`.")
@click.option("--lexicons", metavar="FOLDER", help="The word lists for a new front end.")
@click.option(
    "--wordnet",
    default="/usr/share/wordnet",
    metavar="FOLDER",
    help="WordNet 3's database, for a new front end.",
)
@click.option("--cache", metavar="FOLDER", help="Keep trained parsers here, and reuse them.")
def train(
    corpus: tuple[str, ...],
    dev: tuple[str, ...],
    output: str,
    fine_tune: str | None,
    epochs: int | None,
    singletons: bool | None,
    objective: str,
    seed: int,
    related: tuple[str, ...],
    base: str,
    treebank: tuple[str, ...],
    names: tuple[str, ...],
    unlabelled: tuple[str, ...],
    distil: bool,
    gazetteer: str | None,
    lexicons: str | None,
    wordnet: str,
    cache: str | None,
    quiet: bool,
) -> None:
    """Train a model on annotated documents."""
    report = (lambda message: None) if quiet else tell
    metadata = fastcoref.train(
        corpus,
        dev=dev or None,
        output=output,
        fine_tune=fine_tune,
        epochs=epochs,
        singletons=singletons,
        objective=objective,
        seed=seed,
        related=related,
        base=base,
        treebank=treebank,
        names=names,
        unlabelled=unlabelled,
        distil=distil,
        gazetteer=gazetteer,
        lexicons=lexicons,
        wordnet=wordnet,
        cache=cache,
        progress=report,
    )
    record, base = metadata["training"], fine_tune or base
    scores = ", ".join(f"{name} {100 * f1:.1f}" for name, f1 in record["dev_conll"].items())
    before = record.get("base_dev_conll")
    against = "" if before is None else f", against {100 * before:.1f} for {base}"
    report(f"wrote {output}; CoNLL F1 on dev: {scores}{against}")
    if before is not None and record["dev_conll"]["joint"] < before:
        tell(f"note: {output} is worse on dev than {base}; use that model, or train on more documents")
