"""Which encoding a file has: that of its byte-order mark, else the one asked for, else UTF-8.

Bytes that cannot be decoded become surrogate escapes, and fail their record.
"""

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


def as_declared(page: str) -> str:
    """HTML that failed as UTF-8, in the encoding that its `<meta>` names, if it names one."""
    import turbohtml.detect  # it has the codecs of browsers, which differ from Python's

    content = page.encode("utf-8", "surrogateescape")
    tree = turbohtml.parse(content)
    if tree.encoding_confidence != "certain" or tree.encoding in ("UTF-8", "replacement"):
        return page
    return content.decode(f"whatwg-{tree.encoding}")


def choose_encoding(head: bytes, asked: str | None, name: str) -> str:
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
    if sample.count(0) > max(1, len(sample) // 4) or sample[:4].count(0) > 1:  # zeros would pass for UTF-8
        raise InputError(
            f"{name} is binary, or in an encoding that it does not name; give that, as in --encoding utf-16"
        )
    return "utf-8"
