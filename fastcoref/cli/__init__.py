"""The `fastcoref` command. It exits with 0 if all is done, 1 if some input failed, and 2 for wrong usage."""

import atexit
import gc
import os
import sys
from collections import UserDict
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from fastcoref._version import __version__
from fastcoref.cli._terminal import tell
from fastcoref.errors import FastcorefError, UsageError

_COMMANDS = ("resolve", "score", "evaluate", "convert", "train", "info", "view", "gazetteer")
_INTERRUPTED = 130  # as shells report Ctrl-C
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


class _LazyCommands(UserDict[str, Any]):
    """Each command lives in the module of its name, which is imported only when it is asked for."""

    def __getitem__(self, name: str) -> Any:
        return getattr(import_module(self.data[name]), name)


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in our order, not the alphabet's

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


@click.group(
    cls=_Program,
    commands=_LazyCommands({name: f"{__name__}.{name}" for name in _COMMANDS}),
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, message="fastcoref %(version)s", help="Show the version.")
def _program() -> None:
    """Find which phrases of an English text refer to the same thing."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit."""
    if arguments is None:  # the process is our own
        _collect_garbage_seldom()
    try:
        try:
            _program(args=arguments, prog_name="fastcoref")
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


def _collect_garbage_seldom() -> None:
    """Imports and results make many objects and few cycles, so searching them is mostly wasted."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python searches them all again, several times, as it exits


def _abandon_output() -> None:
    """Keep Python from failing again, with a traceback, when it flushes standard output on exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
