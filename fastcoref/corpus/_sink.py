"""One output and its rejects file, from their first byte until they appear."""

import errno
import json
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import IO, Protocol

from fastcoref._document import Document, Source
from fastcoref._util.atomic import atomic_write
from fastcoref._util.paths import status_of
from fastcoref.corpus._contents import holds_rejects
from fastcoref.corpus._plan import Route
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _registry
from fastcoref.formats._base import Format, Options
from fastcoref.formats._files import display_name, open_output
from fastcoref.formats._writer import Writer

# These concern one path. Any other failure to write, such as a full disk, would meet the next output too.
_FAULTS_OF_A_PATH = (
    errno.ENAMETOOLONG,
    errno.EILSEQ,
    errno.EINVAL,
    errno.ELOOP,
    errno.ENOTDIR,
    errno.EEXIST,
    errno.EACCES,
)


class Terminal(Protocol):
    """Standard output, where a person reads it."""

    def stream(self, format: Format) -> IO[bytes]: ...

    def show(self, document: Document) -> None: ...


class Sink:
    """Call `commit` or `abandon` at the end."""

    def __init__(
        self,
        route: Route,
        options: Options,
        terminal: Terminal | None,
        when_whole: Callable[["Sink", int], None],
        workers: int,
    ) -> None:
        """`when_whole` gets the output's descriptor just before the output appears."""
        self.route = route
        self.resolved = self.failed = self._n_written = 0
        self.is_final = True  # False if another run could do better with the same input
        self.stamp: str | None = None  # of the input, from before it was read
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
            create = partial(atomic_write, when_whole=partial(when_whole, self))
            self._stream = self._output.enter_context(open_output(route.output, create, workers))

    @property
    def has_output(self) -> bool:
        """Where every record failed, an earlier output is worth more than an empty one."""
        return bool(self.resolved or self._n_written or not self.failed)

    def write(self, content: object, format_name: str | None) -> None:
        """Raises `InputError` for a document that the format cannot hold."""
        if format_name is None:
            assert self._terminal is not None and isinstance(content, Document)
            self._terminal.show(content)
        else:
            writer, stream = self._open(_registry.FORMATS[format_name])
            if isinstance(content, Document):
                writer.write(content)
            else:
                writer.write_ready(content)
            if self._is_live:
                stream.flush()
        self._n_written += 1

    def reject(self, path: str, source: Source | None, error: str) -> None:
        """Keep a bad record. Without a `source`, the fault is that of the whole file."""
        self.failed += 1
        self.is_final &= source is not None
        stream = self._open_rejects()
        if stream is None:
            return
        entry = {"file": display_name(path), "line": source and source.line, "error": error, "record": None}
        line = json.dumps(entry).encode()
        if source is not None:
            with suppress(MemoryError):
                line = json.dumps(entry | {"record": _registry.raw_record(source)}).encode()
        stream.write(line)
        stream.write(b"\n")

    def end_file(self, sources: _registry.Sources, format: Format | None) -> None:
        if format is not None:
            self._last_file = sources, format

    def commit(self) -> None:
        """The rejects come first, so that no output is ever seen without them."""
        try:
            self._rejects.close()
            if not self.has_output:
                return
            if self._last_file is not None and self._writer is None and not self._n_written:
                self._open(self._last_file[1])
            if self._writer is not None:
                self._writer.close(self._last_file[0] if self._last_file else None)
            self._output.close()
            if not self.failed and self.route.rejects is not None and holds_rejects(self.route.rejects):
                os.unlink(self.route.rejects)
        finally:
            self.abandon()

    def abandon(self, *, keep_rejects: bool = False) -> None:
        if keep_rejects:
            self._rejects.close()
        for stack in (self._rejects, self._output):
            with suppress(OSError):  # closing flushes, which fails again on a full disk
                stack.__exit__(_Abandoned, _Abandoned(), None)

    def _open_rejects(self) -> IO[bytes] | None:
        if self._rejects_stream is None and self.route.rejects is not None:
            create = partial(atomic_write, as_private_as=status_of(self.route.output, sys.stdout))
            try:
                self._rejects_stream = self._rejects.enter_context(open_output(self.route.rejects, create))
            except OSError as error:
                if error.errno != errno.ENAMETOOLONG:
                    raise
                self.route = self.route._replace(rejects=None)  # the output's own name only just fits
                self.is_final = False
        return self._rejects_stream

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


def concerns_one_output(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in _FAULTS_OF_A_PATH
    return isinstance(error, InputError | MemoryError)
