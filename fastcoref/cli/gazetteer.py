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
    "titles", help="A title on each line, plain or compressed, such as Wikipedia's all-titles-in-ns0."
)
@click.option("-o", "--output", required=True, metavar="FILE", help="The file to write.")
def build(titles: str, output: str) -> None:
    """Compile a list of titles into a file for --gazetteer."""
    from fastcoref._store.gazetteer import build_gazetteer  # `--help` starts sooner without it

    check_outputs([Path(output).absolute()], [titles])
    refuse_to_lose_text(output)
    tell(f"compiled {build_gazetteer(Path(titles), Path(output)):,} titles into {output}")
