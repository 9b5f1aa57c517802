"""The `fastcoref` command. It exits with 0 if all is done, 1 if some input failed, and 2 for wrong usage."""

import atexit
import gc
import os
import sys
from collections import UserDict
from collections.abc import Sequence
from importlib import import_module
from typing import Any, TextIO

import click

from fastcoref._version import __version__
from fastcoref.cli._terminal import tell
from fastcoref.errors import FastcorefError, UsageError

_COMMANDS = (
    "resolve",
    "entities",
    "serve",
    "score",
    "compare",
    "evaluate",
    "convert",
    "train",
    "teach",
    "label",
    "info",
    "view",
    "gazetteer",
)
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
    _stand_in_for_closed_streams()
    if arguments is not None:
        return _run(arguments)
    _collect_garbage_seldom()  # the process is our own
    try:
        _run(None)
    except SystemExit as stop:
        _abandon(sys.stderr)
        if stop.code == _INTERRUPTED:
            os._exit(_INTERRUPTED)  # or Python waits for the threads to finish their documents
        raise


def _run(arguments: Sequence[str] | None) -> None:
    try:
        try:
            # On Windows click would expand even a quoted `--glob "*.txt"`.
            context = {"owns_process": arguments is None}
            _program(args=arguments, prog_name="fastcoref", windows_expand_args=False, obj=context)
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
        _abandon(sys.stdout)
        sys.exit(1)


def _collect_garbage_seldom() -> None:
    """Imports and results make many objects and few cycles, so searching them is mostly wasted."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python searches them all again, several times, as it exits


def _stand_in_for_closed_streams() -> None:
    """Or the next file to be opened would get the stream's descriptor, and all that is sent there."""
    if sys.stdin is None:
        os.open(os.devnull, os.O_WRONLY)
    if sys.stdout is None:  # opened for reading, so that results cannot vanish without an error
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="backslashreplace")


def _abandon(stream: TextIO) -> None:
    """Keep Python from failing again, with a status of its own, when it flushes the stream on exit."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
