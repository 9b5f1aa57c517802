"""Gathers a document's prose, and what rewriting and passages must know of its markup."""

import re
from typing import Any

from fastcoref._document import Span
from fastcoref._layout import Heading, Markup
from fastcoref._reading.prose import Piece, Prose
from fastcoref.errors import InputError

DEEPEST_NESTING = 500
PARAGRAPH = "\n\n"

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def encodable(text: str) -> str:
    """Of the same length. The parsers take no lone surrogates."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def require_depth(depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise InputError(
            f"The markup nests more than {DEEPEST_NESTING} elements deep. Flatten it, or give plain text."
        )


class Gathering:
    def __init__(self, language: str) -> None:
        self.language = language
        self.frozen: list[Span] = []
        self.raw_html: list[Span] = []
        self.code: list[int] = []
        self._pieces: list[Piece] = []
        self._headings: list[Heading] = []
        self._heading: tuple[int, int] | None = None  # the start and level of the open one
        self._openings: list[Span] = []
        self._closings: list[Span] = []
        self._opened: list[int] = []  # the elements that have no prose yet
        self._last_end: int | None = None  # of the prose so far

    def text(self, start: int, end: int, string: str) -> None:
        self._pieces.append((start, end, string))
        if visible := string.strip():
            if len(string) == end - start:
                start += len(string) - len(string.lstrip())
                end = start + len(visible)
            if self._opened:
                self._openings += [(opened, start) for opened in self._opened]
                self._opened.clear()
            self._last_end = end

    def gap(self, place: int, string: str = PARAGRAPH) -> None:
        if self._pieces and self._pieces[-1][2] != PARAGRAPH:
            place = max(place, self._pieces[-1][1])
            self._pieces.append((place, place, string))

    def open(self, start: int) -> None:
        self._opened.append(start)

    def close(self, end: int) -> None:
        if self._opened:
            self._opened.pop()
        if self._last_end is not None and not self._opened:
            self._closings.append((self._last_end, end))

    def leave_out(self, start: int, end: int) -> None:
        """It goes with the prose before it, or with that after it where it opens an element."""
        self.open(start)
        self.close(end)

    def open_heading(self, start: int, level: int) -> None:
        self._heading = start, level

    def close_heading(self, end: int) -> None:
        if self._heading is not None:
            self._headings.append(Heading(self._heading[0], end, self._heading[1]))
        self._heading = None

    def finished(self) -> tuple[Prose, Markup]:
        parts: list[list[Any]] = [
            self.frozen,
            self.raw_html,
            self.code,
            self._headings,
            self._openings,
            self._closings,
        ]
        return Prose.of(self._pieces), Markup._make([self.language, *map(tuple, parts)])
