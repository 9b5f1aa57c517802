"""Between files and their text."""

import codecs
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import IO, Any, TypeVar, cast

from fastcoref._document import Source
from fastcoref._util.atomic import atomic_write
from fastcoref._util.compression import (
    LONGEST_MAGIC,
    Compressing,
    Peekable,
    codec_of_ending,
    decompressed,
    pieces_of,
)
from fastcoref.errors import InputError
from fastcoref.formats import _limits
from fastcoref.formats._base import Overlong, Refusal, fault
from fastcoref.formats._encodings import ESCAPE, MARKED, UNDECODED, choose_encoding

STANDARD_INPUT = "<stdin>"
PIECE = 2**16  # how much is read at a time, and looked at to tell a format

_Item = TypeVar("_Item")
_LINE_END = re.compile(r"\r\n?|\n")


def display_name(path: str) -> str:
    return STANDARD_INPUT if path == "-" else path


def uncompressed_name(path: str) -> str:
    name = os.path.basename(path)
    return name.rpartition(".")[0] if codec_of_ending(name) else name


def count_line_ends(text: str) -> int:
    return len(_LINE_END.findall(text)) if "\r" in text else text.count("\n")


def _within_limit(pieces: Iterator[bytes], packed: Peekable, name: str) -> Iterator[bytes]:
    count = 0
    for piece in pieces:
        count += len(piece)
        if _limits.expands_too_much(packed.count, count):
            raise InputError(_limits.too_expanded(name))
        yield piece


def look_ahead(items: Iterator[_Item]) -> tuple[Iterator[_Item], Iterator[_Item]]:
    """One iterator to look ahead with, and one to read all items with afterwards. Only the second raises."""
    seen: list[_Item] = []
    faults: list[InputError] = []

    def ahead() -> Iterator[_Item]:
        try:
            for item in items:
                seen.append(item)
                yield item
        except InputError as fault:
            faults.append(fault)

    def again() -> Iterator[_Item]:
        yield from seen
        if faults:
            raise faults[0]
        yield from items

    return ahead(), again()


class InputFile:
    """An open file, decompressed. Read it once, as `binary`, `chunks` or `lines`."""

    def __init__(self, stream: Any, name: str, encoding: str | None) -> None:
        self.name = name
        self.header: object = None  # where a format leaves its columns
        self.seekable: IO[bytes] | None = stream if name != STANDARD_INPUT and stream.seekable() else None
        self.binary = Peekable(pieces_of(stream))
        self.is_compressed = False
        if content := decompressed(self.binary, name):
            self.binary = Peekable(_within_limit(content, self.binary, name))
            self.seekable, self.is_compressed = None, True
        self._asked = encoding
        self.has_mark = False

    def _encoding(self) -> str:
        encoding = choose_encoding(self.binary.head(LONGEST_MAGIC), self._asked, self.name)
        self.has_mark = encoding in MARKED
        return encoding

    def start(self) -> str:
        """The first of the text, which stays unread."""
        return self.binary.head(PIECE).decode(self._encoding(), "replace")

    def chunks(self) -> Iterator[str]:
        """The text in pieces, none of which ends inside a line end."""
        characters = codecs.getincrementaldecoder(self._encoding())(ESCAPE)
        decoder = io.IncrementalNewlineDecoder(characters, translate=False)
        while piece := self.binary.read(PIECE):
            yield decoder.decode(piece)
        yield decoder.decode(b"", final=True)

    def lines(self) -> Iterator[str]:
        """The lines with their ends untouched. One that is over the limit comes as an `Overlong`."""
        text = io.TextIOWrapper(io.BufferedReader(self.binary, PIECE), self._encoding(), ESCAPE, newline="")
        limit, skipped = _limits.MAX_RECORD_CHARACTERS, ""
        while line := text.readline(limit + 1):
            if len(line) > limit:
                yield Overlong(line[: _limits.KEPT_CHARACTERS] + "\n")
                while line and not line.endswith(("\n", "\r")):
                    line = text.readline(PIECE)
                skipped = line[-1:]
                continue
            if skipped != "\r" or line != "\n":  # `readline` may have stopped inside a line end
                yield line
            skipped = ""


@contextmanager
def open_input(path: str, encoding: str | None = None) -> Iterator[InputFile]:
    """A file, or standard input for "-". A failure to read it inside the block is an `InputError`."""
    name = display_name(path)
    try:
        with ExitStack() as stack:
            if path == "-" and sys.stdin is None:
                raise InputError("standard input is closed; name a file to read")
            stream = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            yield InputFile(stream, name, encoding)
    except IsADirectoryError:
        raise InputError(f"{name} is a folder; name the files in it") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from error


def require_readable(source: Source) -> None:
    """Refuse a source that could not be cut out or decoded."""
    if isinstance(source.layout, Refusal):
        raise fault(source, 0, source.layout.cause)
    for offset, line in enumerate(source.lines):
        if not line.isascii() and (found := UNDECODED.search(line)):
            byte = found[0].encode(errors="surrogateescape").hex()
            cause = (
                f"the byte 0x{byte} is not valid in UTF-8, or in the encoding that was named; "
                "give the file's own, as in --encoding cp1252 (in Python, encoding=), or repair the byte"
            )
            raise fault(source, offset + count_line_ends(line[: found.start()]), cause)


@contextmanager
def open_output(
    path: str, create: Callable[[str], AbstractContextManager[IO[bytes]]] = atomic_write, workers: int = 1
) -> Iterator[IO[bytes]]:
    """A file that appears whole or not at all, compressed if its name says so. "-" is standard output."""
    if path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with create(path) as stream:
        if codec := codec_of_ending(path):
            with Compressing(stream, codec, workers) as compressed:
                yield cast(IO[bytes], compressed)
        else:
            yield stream
