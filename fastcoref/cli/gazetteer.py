"""`fastcoref gazetteer`"""

from pathlib import Path
from typing import Annotated

import typer

from fastcoref._gazetteer import build_gazetteer
from fastcoref.cli._terminal import tell

commands = typer.Typer(help="Compile lists of titles.", no_args_is_help=True, rich_markup_mode=None)


@commands.command()
def build(
    titles: Annotated[
        Path,
        typer.Argument(
            metavar="TITLES",
            help="A title on each line, plain or gzip, such as Wikipedia's all-titles-in-ns0.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")],
) -> None:
    """Compile a list of titles into a file for --gazetteer."""
    tell(f"compiled {build_gazetteer(titles, output):,} titles into {output}")
