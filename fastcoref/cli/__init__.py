"""The `fastcoref` command. It exits with 0 if all is done, 1 if some input failed, and 2 for wrong usage."""

import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from fastcoref._version import __version__
from fastcoref.cli import convert, evaluate, gazetteer, info, resolve, score, train, view
from fastcoref.cli._terminal import tell
from fastcoref.errors import FastcorefError, UsageError

_app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _command in (resolve.resolve, score.score, evaluate.evaluate, convert.convert, train.train, info.info):
    _app.command()(_command)
_app.command()(view.view)
_app.add_typer(gazetteer.commands, name="gazetteer")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"fastcoref {__version__}")
        raise typer.Exit


@_app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find which phrases of an English text refer to the same thing."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit."""
    try:
        try:
            _app(args=arguments, prog_name="fastcoref")
        finally:
            sys.stdout.flush()  # here a failure can still be reported
    except FastcorefError as error:
        tell(f"error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        tell("error: out of memory; use fewer workers or shorter documents")
        sys.exit(1)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            tell(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        _abandon_output()
        sys.exit(1)


def _abandon_output() -> None:
    """Keep Python from failing again, with a traceback, when it flushes standard output on exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
