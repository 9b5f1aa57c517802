"""One output and its rejects file, from their first byte until they appear."""

import json
import os
from contextlib import ExitStack, suppress
from typing import IO, Protocol

from fastcoref._document import Document, Source
from fastcoref.corpus._plan import Route
from fastcoref.errors import UsageError
from fastcoref.formats import _registry
from fastcoref.formats._base import Format, Options
from fastcoref.formats._files import display_name, open_output
from fastcoref.formats._writer import Writer


class Terminal(Protocol):
    """Standard output, where a person reads it."""

    def stream(self, format: Format) -> IO[bytes]: ...

    def show(self, document: Document) -> None: ...


class Sink:
    """Call `commit` or `abandon` at the end."""

    def __init__(self, route: Route, options: Options, terminal: Terminal | None) -> None:
        self.route = route
        self.resolved = self.failed = 0
        self.read_whole = True
        self._options = options
        self._terminal = terminal
        self._output, self._rejects = ExitStack(), ExitStack()
        self._stream: IO[bytes] | None = None
        self._rejects_stream: IO[bytes] | None = None
        self._writer: Writer | None = None
        self._last_file: tuple[_registry.Sources, Format] | None = None
        self._is_live = route.output == "-" and "-" in route.inputs  # another program may be waiting
        if route.name:
            os.makedirs(os.path.dirname(route.output), exist_ok=True)
        if terminal is None:  # now, so that an output that cannot be made costs no work
            self._stream = self._output.enter_context(open_output(route.output))

    @property
    def has_output(self) -> bool:
        """Where every record failed, an earlier output is worth more than an empty one."""
        return bool(self.resolved or not self.failed)

    def write(self, content: bytes | Document, format_name: str | None) -> None:
        """Raises `InputError` for a document that the format cannot hold."""
        if format_name is None:
            assert self._terminal is not None and isinstance(content, Document)
            self._terminal.show(content)
        else:
            writer, stream = self._open(_registry.FORMATS[format_name])
            if isinstance(content, bytes):
                stream.write(content)
            else:
                writer.write(content)
            if self._is_live:
                stream.flush()
        self.resolved += 1

    def reject(self, path: str, source: Source | None, error: str) -> None:
        """Keep a bad record. Without a `source`, the fault is that of the whole file."""
        self.failed += 1
        self.read_whole &= source is not None
        if self.route.rejects is None:
            return
        if self._rejects_stream is None:
            self._rejects_stream = self._rejects.enter_context(open_output(self.route.rejects))
        entry = {
            "file": display_name(path),
            "line": source and source.line,
            "error": error,
            "record": source and _registry.raw_record(source),
        }
        self._rejects_stream.write(json.dumps(entry).encode() + b"\n")

    def end_file(self, sources: _registry.Sources, format: Format | None) -> None:
        if format is not None:
            self._last_file = sources, format

    def commit(self) -> None:
        """The rejects come first, so that no output is ever seen without them."""
        try:
            self._rejects.close()
            if not self.has_output:
                return
            if self._last_file is not None and self._writer is None and not self.resolved:
                self._open(self._last_file[1])
            if self._writer is not None:
                self._writer.close(self._last_file[0] if self._last_file else None)
            self._output.close()
            if not self.failed and self.route.rejects is not None and _holds_rejects(self.route.rejects):
                os.unlink(self.route.rejects)
        finally:
            self.abandon()

    def abandon(self, *, keep_rejects: bool = False) -> None:
        if keep_rejects:
            self._rejects.close()
        for stack in (self._rejects, self._output):
            with suppress(OSError):  # closing flushes, which fails again on a full disk
                stack.__exit__(_Abandoned, _Abandoned(), None)

    def _open(self, format: Format) -> tuple[Writer, IO[bytes]]:
        if self._stream is None:
            assert self._terminal is not None
            self._stream = self._terminal.stream(format)
        if self._writer is None:
            self._writer = Writer(self._stream, format, self._options)
        if self._writer.format is not format:
            raise UsageError("the inputs have different formats; choose one for the output with --to")
        return self._writer, self._stream


class _Abandoned(Exception):
    """Makes an open output discard its draft."""


def _holds_rejects(path: str) -> bool:
    """Whether an earlier run left this file. Nothing else is ours to remove."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as stream:
        return stream.read(len(b'{"file": "')) == b'{"file": "'
