"""The plain text that a reader sees of a document, code included, and where it may be cut.

Only passages need it, so the markup is read again for them, and resolving does not pay.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from fastcoref._core.answers.pages import Cut
from fastcoref._core.markup.runs import Gap, Kind
from fastcoref._document import Span
from fastcoref._reading.prose import Piece, Prose
from fastcoref._reading.spelling import plain_text
from fastcoref._reading.transcripts import NO_VOICE, VOICE

if TYPE_CHECKING:
    from fastcoref._core.markup.runs import Run
    from fastcoref._core.markup.tree import Walk


_GAPS: dict[int, tuple[str, Cut | None]] = {  # how each is written, and what kind of cut it is
    Gap.NONE: ("", None),
    Gap.SPACE: (" ", None),
    Gap.LINE: ("\n", Cut.LINE),
    Gap.BLOCK_IN_CELL: ("\n", Cut.LINE),
    Gap.CELL: ("", Cut.SENTENCE),
    Gap.ROW: ("\n", Cut.ROW),
    Gap.PARAGRAPH: ("\n\n", Cut.PARAGRAPH),
    Gap.FURNITURE: ("\n\n", Cut.FURNITURE),
}
_SINGLY_SPACED = re.compile(r"\S+(?: \S+)*")
_LINE_OF_CODE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LINE_END = re.compile(r"\r\n?")
_VOICE_MARKS = re.compile(f" ?\n{{0,3}}[{VOICE}{NO_VOICE}] *")
_LEFT_OF_LINK = re.compile(r"(?: ?(?:¶|\[ ?edit ?\]|\{ ?#[\w-]{1,100} ?\}))\Z")


@dataclass
class Page:
    """Its places count the characters of `shown.text`."""

    shown: Prose
    title: str = ""
    headings: list[tuple[int, int, int, str]] = field(default_factory=list)  # start, end, level, words
    cuts: list[tuple[int, Cut]] = field(default_factory=list)
    # Where the markup that opens at a place begins in the caller's text, and where that which closes ends.
    openings: dict[int, int] = field(default_factory=dict)
    closings: dict[int, int] = field(default_factory=dict)

    def span_of(self, start: int, end: int) -> Span:
        """What is shown of these characters of the caller's text."""
        text, starts, ends = self.shown
        if starts is None or ends is None:
            return start, end
        first, last = (
            int(ends.searchsorted(np.int32(start), "right")),
            int(starts.searchsorted(np.int32(end))),
        )
        last = first + len(text[first:last].rstrip())
        return last - len(text[first:last].lstrip()), last


def page_of(text: str, language: str) -> Page:
    if language == "none":
        return Page(Prose(text))
    if language in ("webvtt", "srt"):
        from fastcoref._reading.markup.subtitles import read

        prose = read(plain_text(text))
        return Page(prose.edited((*own.span(), "\n") for own in _VOICE_MARKS.finditer(prose.text)))
    from fastcoref._reading.markup.documents import walked

    return _Typesetting(walked(plain_text(text), language, for_passages=True)[0]).page


def _parts(run: "Run") -> Iterator[Piece]:
    """Its stretches of visible text, and the white space around them."""
    start, end, string, _, kind = run
    if kind == Kind.BARE_NOTE_MARK and string.strip():
        string = f"[{string.strip()}]"
    is_even, done = len(string) == end - start, 0
    for found in (_LINE_OF_CODE if kind == Kind.PREFORMATTED else _SINGLY_SPACED).finditer(string):
        yield start, start, string[done : found.start()]
        yield (start + found.start(), start + found.end(), found[0]) if is_even else (start, end, found[0])
        start, done = start if is_even else end, found.end()
    yield end, end, string[done:]


class _Typesetting:
    """White space is as a browser shows it, and a tab parts the cells of a row."""

    def __init__(self, walk: "Walk") -> None:
        self.page = page = Page(Prose(""), walk.title)
        self._pieces: list[Piece] = []
        self._length, self._gap, self._kept = 0, int(Gap.NONE), ""  # the last two come before the next piece
        previous: int = Kind.PROSE
        for run in walk.runs:
            start, end, _, gap, kind = run
            is_set_off = kind != previous and kind in (Kind.ASIDE, Kind.BARE_NOTE_MARK)
            self._widen(max(gap, Gap.SPACE) if is_set_off else gap)
            first, previous = self._set(run), kind
            if first is not None and start in walk.openings:
                page.openings[first] = walk.openings[start]
            if first is not None and end in walk.closings:
                page.closings[self._length] = walk.closings[end]
        page.shown = Prose.of(self._pieces)
        for start, end, level in walk.headings:
            first, last = page.span_of(start, end)
            if words := _LEFT_OF_LINK.sub("", " ".join(page.shown.text[first:last].split())):
                page.headings.append((first, last, level, words))

    def _widen(self, gap: int) -> None:
        if gap >= Gap.ROW:
            self._kept = ""
        self._gap = max(self._gap, gap)

    def _set(self, run: "Run") -> int | None:
        """Where its first visible character went."""
        first = None
        for start, end, string in _parts(run):
            if string.strip():
                self._space(is_code=run[4] == Kind.PREFORMATTED)
                first = self._length if first is None else first
                self._pieces.append((start, end, string))
                self._length += len(string)
            elif run[4] == Kind.PREFORMATTED:
                self._kept += string
            elif string and not (self._gap or self._kept):
                self._kept = "\n" if string == "\n" else " "
        return first

    def _space(self, *, is_code: bool) -> None:
        (string, cut), kept = _GAPS[self._gap], _LINE_END.sub("\n", self._kept)
        if self._gap > Gap.SPACE:
            string += kept.rpartition("\n")[2] if is_code else "\t" * kept.count("\t")
        elif kept:
            string, cut = kept, Cut.LINE if "\n" in kept and is_code else None
        self._gap, self._kept = Gap.NONE, ""
        if string and self._pieces:
            self._pieces.append((self._pieces[-1][1], self._pieces[-1][1], string))
            self._length += len(string)
            self.page.cuts += [] if cut is None else [(self._length, cut)]
