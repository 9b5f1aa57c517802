"""`fastcoref gazetteer`"""

from pathlib import Path

import click

from fastcoref._util.paths import check_outputs
from fastcoref.cli._terminal import tell
from fastcoref.corpus._contents import refuse_to_lose_text


@click.group()
def gazetteer() -> None:
    """Compile lists of titles."""


@gazetteer.command()
@click.argument(
    "titles",
    type=click.Path(path_type=Path),
    help="A title on each line, plain or compressed, such as Wikipedia's all-titles-in-ns0.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    metavar="FILE",
    help="The file to write.",
)
def build(titles: Path, output: Path) -> None:
    """Compile a list of titles into a file for --gazetteer."""
    from fastcoref._store.gazetteer import build_gazetteer  # `--help` starts sooner without it

    check_outputs([output.absolute()], [titles])
    refuse_to_lose_text(str(output))
    tell(f"compiled {build_gazetteer(titles, output):,} titles into {output}")
