"""Cuts what a reader sees of a document into passages. Places count its words, which are kept in arrays."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np

from fastcoref._answers.passages import Draft, Outline
from fastcoref._answers.rewriting.plan import paragraph_starts
from fastcoref._passages import Passage
from fastcoref._reading.markup.page import Cut
from fastcoref._util.arguments import is_integer
from fastcoref._util.arrays import Array
from fastcoref.errors import UsageError

Length = Callable[[str], float]

_IS_SPACE = np.array([chr(code).isspace() for code in range(ord("\u3000") + 2)])  # that is the last space
_FIRST_REACH = 16  # words


def check_sizes(size: Any, overlap: Any, length: Any = None) -> None:
    if not is_integer(size) or size < 1:
        raise UsageError(f"The size of a passage must be a whole number from 1, not {size!r:.80}.")
    if not is_integer(overlap) or not 0 <= overlap < size:
        raise UsageError(f"The overlap must be a whole number from 0, below the size, not {overlap!r:.80}.")
    if length is not None and not callable(length):
        raise UsageError(f"length must be a function that measures a string, not {type(length).__name__}.")


class _Words:
    """Where each lies in the page, as `str.split` finds them, and the kind of cut before each."""

    def __init__(self, outline: Outline) -> None:
        self._layout, self._page = layout, page = outline.layout, outline.page
        codes = np.frombuffer(f" {page.shown.text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
        is_space = _IS_SPACE.take(codes, mode="clip")
        self.starts, self.ends = np.flatnonzero(is_space[1:] != is_space[:-1]).reshape(-1, 2).T.copy()
        self.cuts = cuts = np.full(len(self.starts) + 1, Cut.WORD, np.int8)

        sentences, breaks = self._opening(layout.sentence_bounds), np.flatnonzero(codes[1:] == ord("\n"))
        opens_line = breaks.searchsorted(self.starts[sentences]) > breaks.searchsorted(
            self.ends[sentences - 1]
        )
        cuts[sentences] = np.where(opens_line, int(Cut.LINE), int(Cut.SENTENCE))
        has_blocks = outline.language in ("markdown", "html")
        paragraphs = [start for start, _ in layout.labels] if has_blocks else paragraph_starts(layout)
        cuts[self._opening(paragraphs)] = Cut.PARAGRAPH
        if layout.labels:
            cuts[self._opening([end for _, end in layout.labels])] = Cut.AFTER_HEADING
        if page.cuts:
            places, kinds = np.array(page.cuts).T
            np.maximum.at(cuts, self.starts.searchsorted(places), kinds.astype(np.int8))
        for number, (start, end, *_) in enumerate(page.headings):
            first, after = self.starts.searchsorted([start, end])
            if cuts[first] < Cut.HEADING and not outline.opens_with_subheading(number - 1):
                cuts[first] = Cut.HEADING
            if cuts[after] < Cut.HEADING:
                cuts[after] = Cut.AFTER_HEADING
        cuts[-1] = Cut.HEADING

    def _opening(self, tokens: Sequence[int] | Array) -> Array:
        """The first word after the token before each of these, where the two are not in one word."""
        layout, (_, starts, ends) = self._layout, self._page.shown
        inner = np.asarray(tokens, np.intp)
        inner = inner[(inner > 0) & (inner < len(layout.token_starts))]
        before, after = layout.token_ends[inner - 1], layout.token_starts[inner]
        if starts is not None and ends is not None:
            before, after = starts.searchsorted(before), ends.searchsorted(after, "right")
        words = self.starts.searchsorted(before)
        return words[words < self.starts.searchsorted(after, "right")]


class Cutter:
    def __init__(self, outline: Outline, size: int, overlap: int, length: Length | None) -> None:
        self._outline, self._size, self._overlap, self._length = outline, size, overlap, length
        words = _Words(outline)
        self._starts, self._ends, self._cuts = words.starts, words.ends, words.cuts

    def passages(self) -> Iterator[Passage]:
        sections = np.flatnonzero(self._cuts >= Cut.HEADING).tolist()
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
