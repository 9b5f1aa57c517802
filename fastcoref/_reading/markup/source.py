"""A document as HTML in which each stretch of text bears a number.

The parser's tree says where elements lie in its input, but not where text does. The numbers do that.
"""

import html
import re
from bisect import bisect_right
from itertools import accumulate

from fastcoref._document import Span
from fastcoref._reading.prose import Piece
from fastcoref._util.caching import lazy_attribute
from fastcoref.errors import InputError

DEEPEST_NESTING = 500  # a little further on, the parser takes an element's text for its parent's
NUMBER_MARK = "¤"  # stands on both sides of a number

# Text can only begin after a ">". A number that falls into a comment or an attribute does no harm.
_MAY_BE_TEXT = re.compile(r">(?![ \t\n\r\f]*(?:<[A-Za-z/!?]|\Z))[^>]*")
_MARKUP = re.compile(r"<[A-Za-z/!?]")
_REFERENCE = re.compile(r"&#?\w{1,32};?", re.ASCII)
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def too_deep() -> InputError:
    return InputError(
        f"The markup nests more than {DEEPEST_NESTING} elements deep. Flatten it, or give plain text."
    )


def encodable(text: str) -> str:
    """Of the same length. The parsers take no lone surrogates."""
    is_whole = text.isascii() or len(text.encode(errors="ignore").decode()) == len(text)
    return text if is_whole else _SURROGATE.sub("\ufffd", text)


def decoded(start: int, written: str) -> list[Piece]:
    """Each character reference is a piece of its own."""
    pieces, done = [], 0
    for found in _REFERENCE.finditer(written):
        if (string := html.unescape(found[0])) != found[0]:
            pieces.append((start + done, start + found.start(), written[done : found.start()]))
            pieces.append((start + found.start(), start + found.end(), string))
            done = found.end()
    return [*pieces, (start + done, start + len(written), written[done:])]


class Source:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.stretches: list[tuple[int, int, str, bool]] = []  # a piece, and whether it is still HTML
        self._places: list[Span] = []  # of the parts, in the caller's text

    def add_tag(self, tag: str, start: int, end: int) -> None:
        self.parts.append(tag.replace(NUMBER_MARK, "?"))
        self._places.append((start, end))

    def add_text(self, start: int, end: int, string: str) -> None:
        self.parts.append(f"{NUMBER_MARK}{len(self.stretches)}{NUMBER_MARK}")
        self._places.append((start, start))
        self.stretches.append((start, end, string, False))

    def add_html(self, start: int, written: str) -> None:
        parts, places, stretches, done = self.parts, self._places, self.stretches, 0
        copy = written.replace(NUMBER_MARK, "?")
        for found in _MAY_BE_TEXT.finditer(">" + written):
            first, last = found.span()
            markup = _MARKUP.search(written, first, last)
            string = written[first : markup.start() if markup else last]
            parts += copy[done:first], f"{NUMBER_MARK}{len(stretches)}{NUMBER_MARK}"
            places += (start + done, place := start + first), (place, place)
            stretches.append((place, place + len(string), string, True))
            done = first
        self.add_tag(copy[done:], start + done, start + len(copy))

    def written(self) -> str:
        """The parser would count a CR and LF as one character."""
        return encodable("".join(self.parts)).replace("\r\n", "\f\n")

    def restored(self, data: str) -> str:
        """The tree's text without its numbers, on one line."""
        parts = data.split(NUMBER_MARK)
        parts[1::2] = ["" if own[3] else own[2] for own in (self.stretches[int(own)] for own in parts[1::2])]
        return " ".join("".join(parts).split())

    @lazy_attribute
    def _offsets(self) -> list[int]:
        return [0, *accumulate(map(len, self.parts))]

    def place(self, offset: int, *, is_end: bool) -> int:
        """In the caller's text, for the edge of a tag in `written`."""
        number = bisect_right(self._offsets, offset - is_end) - 1
        start, end = self._places[number]
        return (
            end if offset == self._offsets[number + 1] else min(start + offset - self._offsets[number], end)
        )
