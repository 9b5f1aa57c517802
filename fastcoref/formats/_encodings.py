"""Which encoding a file has. Bytes that cannot be decoded become surrogate escapes, and fail their record."""

import codecs
import re

from fastcoref.errors import InputError, UsageError

ESCAPE = "fastcoref.escape"  # the name of an error handler
UNDECODED = re.compile(r"[\udc80-\udcff]")

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig"),
)
MARKED = tuple(name for _, name in _MARKS)

_BINARY = {
    b"PK\x03\x04": "a ZIP archive, such as an Excel or Word file; unpack it, or save it as CSV or text",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file; save it as CSV or text",
    b"%PDF-": "a PDF file; extract its text first",
    b"PAR1\x15": "a Parquet file; add --from parquet",
}
# What English text in Windows-1252 does not have, and other encodings read as Windows-1252 soon do.
_NOT_WINDOWS_1252 = re.compile(
    rb"[\x81\x8d\x8f\x90\x9d\xfe\xff]"  # unassigned, or far likelier as damage than as letters
    rb"|[\xc2-\xc5\xe2\xf0][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}[\xe0-\xef]"  # UTF-8
    rb"|[\xc0-\xff]{3}|[\xa1-\xff]{4}|[\x80-\xff]{2}[\x82\x83\x88-\x8c\x8e\x98\x9a-\x9f]"  # another script
    rb"|[a-z][\x82-\x84\x88\x8a\x8c\x8e\xc0-\xd6\xd8-\xde]|[\x8e\xd2\xd4][a-z]*[A-Z][a-z]"  # Mac Roman or DOS
    rb"|[a-z][\x80\x86\x87\x89\x98\x9f\xa1-\xa8\xaf\xb1\xb3\xb6\xb9\xbf][a-z]"  # a sign inside a word
)


def _escape(error: UnicodeError) -> tuple[str, int]:
    """Like "surrogateescape", which gives up on the bytes below 0x80 that UTF-16 can fail on."""
    assert isinstance(error, UnicodeDecodeError)
    escaped = error.object[error.start : error.end].decode("ascii", "surrogateescape")
    return escaped + ("\udcff" if escaped.isascii() else ""), error.end


codecs.register_error(ESCAPE, _escape)


def require_known(encoding: str) -> None:
    try:
        b"    ".decode(encoding, ESCAPE)
    except (LookupError, TypeError, ValueError):
        raise UsageError(f"unknown encoding {encoding!r}; try utf-8, cp1252, mac-roman or utf-16") from None


def choose_encoding(head: bytes, asked: str | None, name: str) -> str | None:
    """None leaves the choice between UTF-8 and Windows-1252 to `Western`."""
    for marks, encoding in _MARKS:
        if head.startswith(marks):
            return encoding
    for magic, kind in _BINARY.items():
        if head.startswith(magic):
            raise InputError(f"{name} is {kind}")
    if asked is not None:
        asked = codecs.lookup(asked).name
        if asked in ("utf-16", "utf-32"):  # these codecs insist on a mark
            return asked + ("-be" if head.startswith(b"\0") else "-le")
        return asked
    sample = head[:512]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, len(sample) // 3, 10 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    if sample[:4].count(0) > 1:
        raise InputError(
            f"{name} is binary, or in an encoding that it does not name; give that with --encoding"
        )
    return None


class Western:
    """Takes text that was decoded as UTF-8, and decodes it again if the file proves to be Windows-1252."""

    def __init__(self) -> None:
        self._is_utf8: bool | None = None  # settled by the first piece that is not ASCII

    def __call__(self, piece: str) -> str:
        if self._is_utf8 or piece.isascii():
            return piece
        if not UNDECODED.search(piece):
            if self._is_utf8 is None:
                self._is_utf8 = True
            return piece
        content = piece.encode(errors="surrogateescape")
        if _NOT_WINDOWS_1252.search(content):
            return piece
        self._is_utf8 = False
        return content.decode("cp1252")
