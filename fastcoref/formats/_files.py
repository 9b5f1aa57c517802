"""Between files and their text."""

import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from fastcoref._document import Source
from fastcoref._util.atomic import atomic_write
from fastcoref.errors import InputError
from fastcoref.formats import _limits
from fastcoref.formats._base import Overlong, Refusal, fault
from fastcoref.formats._compression import LONGEST_MAGIC, Decompressed, codec_of_content, codec_of_ending
from fastcoref.formats._encodings import ESCAPE, MARKED, UNDECODED, Western, choose_encoding

STANDARD_INPUT = "<stdin>"
PIECE = 2**16  # how much is read at a time, and looked at to tell a format

_LINE_END = re.compile(r"\r\n?|\n")


def display_name(path: str) -> str:
    return STANDARD_INPUT if path == "-" else path


def uncompressed_name(path: str) -> str:
    name = os.path.basename(path)
    return name.rpartition(".")[0] if codec_of_ending(name) else name


def regular_file(path: str, standard: IO[str] | None) -> tuple[int, int] | None:
    """What identifies a file, also one that the shell put behind "-". Pipes and devices give None."""
    try:
        status = os.fstat(standard.fileno()) if path == "-" and standard else os.stat(path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def count_line_ends(text: str) -> int:
    return len(_LINE_END.findall(text)) if "\r" in text else text.count("\n")


class _Rewound(io.RawIOBase):
    """A stream whose first bytes were looked at. Pipes cannot seek, and `peek` may return too few."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._unread = b""
        self._ended = False  # a terminal would wait for a second Ctrl-D

    def head(self, size: int) -> bytes:
        """At least `size` bytes if there are as many, and more if that needs no waiting."""
        while len(self._unread) < size and not self._ended:
            data = self._stream.read1(PIECE)
            self._unread, self._ended = self._unread + data, not data
        return self._unread

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        unread = self.head(1)
        data, self._unread = unread[: len(buffer)], unread[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)


class InputFile:
    """An open file, decompressed. Read it once, as `binary`, `chunks` or `lines`."""

    def __init__(self, stream: Any, name: str, encoding: str | None) -> None:
        self.name = name
        self.header: object = None  # where a format leaves its columns
        self.seekable: IO[bytes] | None = stream if name != STANDARD_INPUT and stream.seekable() else None
        self.binary = _Rewound(stream)
        if codec := codec_of_content(self.binary.head(LONGEST_MAGIC)):
            self.binary, self.seekable = _Rewound(Decompressed(self.binary, codec, name)), None
        self._asked = encoding
        self.has_mark = False

    def _encoding(self) -> str | None:
        return choose_encoding(self.binary.head(LONGEST_MAGIC), self._asked, self.name)

    def start(self) -> str:
        """The first of the text, which stays unread."""
        return self.binary.head(PIECE).decode(self._encoding() or "utf-8", "replace")

    def _decoder(self) -> tuple[IO[str], Callable[[str], str]]:
        encoding = self._encoding()
        self.has_mark = encoding in MARKED
        text = io.TextIOWrapper(
            io.BufferedReader(self.binary, PIECE), encoding or "utf-8", ESCAPE, newline=""
        )
        return text, Western() if encoding is None else str

    def chunks(self) -> Iterator[str]:
        """The text in pieces, none of which ends inside a line end."""
        text, settle = self._decoder()
        while chunk := text.read(PIECE):
            yield settle(chunk + text.read(1) if chunk.endswith("\r") else chunk)

    def lines(self) -> Iterator[str]:
        """The lines with their ends untouched. One that is over the limit comes as an `Overlong`."""
        text, settle = self._decoder()
        ahead = ""
        while line := ahead or text.readline(PIECE):
            ahead = ""
            if len(line) == PIECE:
                line, ahead = _whole_line(line, text)
            yield line if type(line) is Overlong else settle(line)


def _whole_line(piece: str, text: IO[str]) -> tuple[str, str]:
    """The line that begins with `piece`, and whatever of the next had to be read."""
    pieces, size, ahead = [piece], len(piece), ""
    while not piece.endswith("\n") and (following := text.readline(PIECE)):
        if piece.endswith("\r") and following != "\n":
            ahead = following
            break
        piece = following
        size += len(piece)
        pieces.append(piece)
        if size > _limits.MAX_RECORD_CHARACTERS:
            del pieces[1:]
    if size > _limits.MAX_RECORD_CHARACTERS:
        return Overlong(pieces[0][: _limits.KEPT_CHARACTERS] + "\n"), ahead
    return "".join(pieces), ahead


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
                f"the byte 0x{byte} is not valid in the encoding that the file seems to have; "
                "repair it, or name the encoding with --encoding, such as cp1252 or mac-roman"
            )
            raise fault(source, offset + count_line_ends(line[: found.start()]), cause)


@contextmanager
def open_output(path: str) -> Iterator[IO[bytes]]:
    """A file that appears whole or not at all, compressed if its name says so. "-" is standard output."""
    if path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with atomic_write(path) as stream:
        if codec := codec_of_ending(path):
            with codec.open(stream, "wb") as compressed:
                yield compressed
        else:
            yield stream
