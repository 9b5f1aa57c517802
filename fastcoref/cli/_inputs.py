"""The documents of a command that makes one output of them all. A bad one is reported, and passed over."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastcoref._document import Document
from fastcoref.cli._terminal import tell
from fastcoref.corpus._reads import files_read
from fastcoref.corpus._search import Search, distinct_text_ids
from fastcoref.corpus._work import NO_MEMORY, parse
from fastcoref.errors import InputError
from fastcoref.formats import _registry
from fastcoref.formats._base import Options


class Inputs:
    def __init__(self, given: dict[str, Any], options: Options) -> None:
        """`given` has the command's parameters."""
        self._given, self._options, name = given, options, given["input_format"]
        self._search = Search(
            given["inputs"] or ["-"], (), any_ending=bool(name), input_format=name, avoid=None
        )
        self.failures = self.n_documents = 0

    def files_read(self) -> Iterator[str]:
        paths, given = [found.path for found in self._search.files], self._given
        return files_read(paths, given["input_format"], model=given["model"], gazetteer=given["gazetteer"])

    def documents(self) -> Iterator[Document]:
        files, ignored = self._search.files, self._search.ignored
        if ignored:
            tell(f"note: ignoring {len(ignored)} of the files, such as {ignored[0]}; see --from")
        for _, message in self._search.faults:
            self._fail(message)
        for (path, _), id in zip(files, distinct_text_ids(files), strict=True):
            if path == "-" and sys.stdin is not None and sys.stdin.isatty():
                tell("reading standard input; end it with Ctrl-D (on Windows, Ctrl-Z and Enter)")
            try:
                for source in _registry.Sources(path, self._given["input_format"], self._options):
                    try:
                        yield parse(source, id, self._options)
                    except InputError as error:
                        self._fail(str(error))
            except InputError as error:
                self._fail(str(error))

    @contextmanager
    def guarding(self, document: Document) -> Iterator[None]:
        try:
            yield
            self.n_documents += 1
        except InputError as error:
            self._fail(str(error))
        except MemoryError:
            self._fail(f"{document._label()} {NO_MEMORY}")

    def _fail(self, message: str) -> None:
        self.failures += 1
        tell(f"error: {message}")
