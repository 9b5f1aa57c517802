"""Cuts what a reader sees of a document into passages. Places count its words, which are kept in arrays."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np

from fastcoref._answers.passages import Draft, Outline
from fastcoref._answers.rewriting.plan import paragraph_starts
from fastcoref._core.answers.pages import Cut, PageWords
from fastcoref._passages import Passage
from fastcoref._util.arguments import is_integer
from fastcoref.errors import UsageError

Length = Callable[[str], float]

_FIRST_REACH = 16  # words


def check_sizes(size: Any, overlap: Any, length: Any = None) -> None:
    if not is_integer(size) or size < 1:
        raise UsageError(f"The size of a passage must be a whole number from 1, not {size!r:.80}.")
    if not is_integer(overlap) or not 0 <= overlap < size:
        raise UsageError(f"The overlap must be a whole number from 0, below the size, not {overlap!r:.80}.")
    if length is not None and not callable(length):
        raise UsageError(f"length must be a function that measures a string, not {type(length).__name__}.")


def _words_of(outline: Outline) -> PageWords:
    layout, page = outline.layout, outline.page
    words, has_blocks = PageWords(page.shown, layout), outline.language in ("markdown", "html")
    words.cut_at_tokens(layout.sentence_bounds.tolist(), Cut.SENTENCE)
    paragraphs = [start for start, _ in layout.labels] if has_blocks else paragraph_starts(layout)
    words.cut_at_tokens(paragraphs, Cut.PARAGRAPH)
    words.cut_at_tokens([end for _, end in layout.labels], Cut.AFTER_HEADING)
    for place, kind in page.cuts:
        words.raise_cut(place, kind)
    for number, (start, end, *_) in enumerate(page.headings):
        if not outline.opens_with_subheading(number - 1):
            words.raise_cut(start, Cut.HEADING)
        words.join_to_heading(end)
    return words


def passages_in(outline: Outline, size: int, overlap: int, length: Length | None) -> list[Passage]:
    """A short plain text that fits needs no search for its cuts."""
    text = outline.layout.text
    if (
        outline.language == "none"
        and length is None
        and 0 < len(text.split(maxsplit=min(size, len(text)))) <= size
    ):
        whole = len(text) - len(text.lstrip()), len(text.rstrip())
        if len((draft := outline.draft(whole, whole)).plain_text.split()) <= size:
            return [outline.finished(draft)]
    return list(_Cutter(outline, size, overlap, length).passages())


class _Cutter:
    def __init__(self, outline: Outline, size: int, overlap: int, length: Length | None) -> None:
        self._outline, self._size, self._overlap, self._length = outline, size, overlap, length
        self._starts, self._ends, self._cuts = _words_of(outline).arrays()

    def passages(self) -> Iterator[Passage]:
        sections = (self._cuts >= int(Cut.HEADING)).nonzero()[0].tolist()
        start = covered = 0
        while covered < len(self._starts):
            limit = sections[bisect_right(sections, covered)]
            found = self._longest(start, covered, limit) or self._longest(start := covered, covered, limit)
            end, draft = found or (covered + 1, self._draft(covered, covered + 1, rewritten=False))
            yield self._outline.finished(draft)
            start, covered = end if end == limit else self._overlapped(start, end), end

    def _measure(self, start: int, end: int) -> float:
        if self._length is None:
            return end - start
        return self._length(self._outline.page.shown.text[self._starts[start] : self._ends[end - 1]])

    def _furthest(self, start: int, covered: int, limit: int, size: float) -> int:
        """The last place up to which the words fit as they are."""
        if self._length is None:
            return min(start + int(size), limit)
        reach = _FIRST_REACH
        while covered + reach < limit and self._measure(start, covered + reach) <= size:
            reach *= 2
        ends = range(covered + 1, min(covered + reach, limit) + 1)
        return covered + bisect_left(ends, True, key=lambda end: self._measure(start, end) > size)

    def _longest(self, start: int, covered: int, limit: int) -> tuple[int, Draft] | None:
        """That reaches past `covered`, and fits both as it is and rewritten."""
        furthest = self._furthest(start, covered, limit, self._size)
        for attempt in count(1):
            if furthest <= covered:
                break
            end = furthest - int(self._cuts[furthest:covered:-1].argmax())
            draft = self._draft(start, end)
            if not draft.replacements:
                return end, draft
            length = self._length(draft.plain_text) if self._length else len(draft.plain_text.split())
            if length <= self._size:
                return end, draft
            # Step back by what rewriting adds, and further each time, so that there are few attempts.
            size = self._measure(start, end) * (self._size / length) ** attempt
            furthest = max(self._furthest(start, covered, end - 1, size), min(covered + 1, end - 1))
        return None

    def _draft(self, start: int, end: int, *, rewritten: bool = True) -> Draft:
        shown = self._starts.item(start), self._ends.item(end - 1)
        page, text = self._outline.page, self._outline.layout.text
        _, starts, ends = page.shown
        if starts is None or ends is None:
            return self._outline.draft(shown, shown, rewritten=rewritten)
        first, last = starts.item(shown[0]), ends.item(shown[1] - 1)
        closing = page.closings.get(shown[1], last)
        if end < len(self._starts):
            following = self._starts.item(end)
            closing = min(closing, page.openings.get(following, starts.item(following)))
        characters = min(page.openings.get(shown[0], first), first), last + len(text[last:closing].rstrip())
        return self._outline.draft(characters, shown, rewritten=rewritten)

    def _overlapped(self, start: int, end: int) -> int:
        """Whole sentences, if any fit."""
        if not self._overlap:
            return end
        places = range(start + 1, end)
        earliest = (
            start + 1 + bisect_left(places, True, key=lambda own: self._measure(own, end) <= self._overlap)
        )
        sentences = np.flatnonzero(self._cuts[earliest:end] >= Cut.SENTENCE)
        return earliest + (int(sentences[0]) if len(sentences) else 0)
