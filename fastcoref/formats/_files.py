"""Between bytes and lines: compression and encodings."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, cast

from fastcoref._atomic import atomic_write
from fastcoref._document import Source
from fastcoref.errors import InputError
from fastcoref.formats._base import fault

STANDARD_INPUT = "<stdin>"

_GZIP_MAGIC = b"\x1f\x8b"
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_UNDECODED = re.compile(r"[\udc80-\udcff]")


def display_name(path: str) -> str:
    return STANDARD_INPUT if path == "-" else path


def uncompressed_name(path: str) -> str:
    name = os.path.basename(path)
    return name[: -len(".gz")] if name.lower().endswith(".gz") else name


class _Rewound(io.RawIOBase):
    """A stream whose first bytes were looked at. Pipes cannot seek, and `peek` may return too few."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self.head: bytes = stream.read(len(codecs.BOM_UTF32))
        self._unread = self.head

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread or self._stream.read1(len(buffer))
        data, self._unread = data[: len(buffer)], data[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)


def _encoding(head: bytes, name: str) -> str:
    for marks, encoding in _MARKS:
        if head.startswith(marks):
            return encoding
    if head.count(0) > 1:
        raise InputError(f"{name} is binary, or UTF-16 without a byte-order mark; save it as UTF-8 text")
    return "utf-8-sig"


def read_lines(path: str) -> Iterator[str]:
    """A file's lines with their ends untouched. Bytes that are not UTF-8 are left for `require_decoded`."""
    name = display_name(path)
    try:
        with ExitStack() as stack:
            if path == "-" and sys.stdin is None:
                raise InputError("standard input is closed; name a file to read")
            raw = _Rewound(sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb")))
            if raw.head.startswith(_GZIP_MAGIC):
                raw = _Rewound(gzip.GzipFile(fileobj=io.BufferedReader(raw)))
            encoding = _encoding(raw.head, name)
            errors = "surrogateescape" if encoding == "utf-8-sig" else "strict"
            yield from io.TextIOWrapper(io.BufferedReader(raw), encoding, errors, newline="")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{name} is a damaged or incomplete gzip file ({error})") from None
    except UnicodeError as error:
        raise InputError(f"{name} is not in the encoding that its byte-order mark names ({error})") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder; name the files in it") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from error


def require_decoded(source: Source) -> None:
    for offset, line in enumerate(source.lines):
        if not line.isascii() and (found := _UNDECODED.search(line)):
            byte = found[0].encode(errors="surrogateescape").hex()
            raise fault(source, offset, f"the byte 0x{byte} is not UTF-8; save the file as UTF-8")


@contextmanager
def open_output(path: str) -> Iterator[IO[bytes]]:
    """A file that appears whole or not at all, compressed if its name says so. "-" is standard output."""
    if path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with atomic_write(path) as stream:
        if path.lower().endswith(".gz"):
            # With no name or time in the header, equal content gives equal files.
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as compressed:
                yield cast(IO[bytes], compressed)
        else:
            yield stream
