"""`fastcoref teach`"""

import click

from fastcoref.cli import _options
from fastcoref.cli._terminal import tell
from fastcoref.training._extra import require_extra


@click.command()
@_options.training("TEACHER")
@click.option(
    "--base",
    default="FacebookAI/roberta-base",
    metavar="NAME",
    help="A pretrained encoder on Hugging Face, or its folder.",
)
@click.option("--epochs", type=click.IntRange(1), default=2, metavar="N", help="Passes that adapt the base.")
def teach(
    corpus: tuple[str, ...],
    dev: tuple[str, ...],
    output: str,
    singletons: bool | None,
    seed: int,
    quiet: bool,
    base: str,
    epochs: int,
) -> None:
    """Train a transformer, to label text for an encoder."""
    require_extra("Teaching", "transformers", "peft")
    from fastcoref.training._corpora import check_output, marks_singletons, training_and_dev

    check_output(output, [*corpus, *dev])
    training, development = training_and_dev(corpus, dev or None, seed)
    from fastcoref.training._teacher import teach  # slow to import, so the files are checked first

    report = (lambda message: None) if quiet else tell
    singletons = marks_singletons(training) if singletons is None else singletons
    conll = teach.teach(
        training,
        development,
        output,
        base=base,
        singletons=singletons,
        epochs=epochs,
        seed=seed,
        progress=report,
    )
    report(f"wrote {output}; CoNLL F1 on dev: {100 * conll:.1f}")
