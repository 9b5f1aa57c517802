"""Reading a command's inputs so that a bad document or file does not stop the others."""

import sys
from collections.abc import Iterable, Iterator

from fastcoref._document import Document
from fastcoref.cli._terminal import tell
from fastcoref.errors import FastcorefError, InputError
from fastcoref.formats import _registry
from fastcoref.formats._base import Options


class Failures:
    """Reports each failure as it happens, and counts them for the exit status."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, error: FastcorefError) -> None:
        self.count += 1
        tell(f"error: {error}")


def read_inputs(
    paths: Iterable[str], format_name: str | None, options: Options, failures: Failures
) -> Iterator[Document]:
    for path in paths:
        name = format_name or ("text" if path == "-" else None)
        if path == "-" and sys.stdin is not None and sys.stdin.isatty():
            tell("reading standard input; end it with Ctrl-D (on Windows, Ctrl-Z and Enter)")
        try:
            for source in _registry.read_sources(path, _registry.FORMATS[name] if name else None):
                try:
                    yield _registry.parse(source, options)
                except InputError as error:
                    failures.report(error)
        except InputError as error:
            failures.report(error)
