"""Cuts a resolved document into passages that each stand alone."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import Any

import numpy as np

from fastcoref._answers.rewriting.plan import Plan, Resolved, applied, paragraph_starts, placed
from fastcoref._document import Span
from fastcoref._layout import Layout, Markup
from fastcoref._passages import Passage
from fastcoref._util.arguments import is_integer
from fastcoref.errors import UsageError

Length = Callable[[str], float]


class _Cut(IntEnum):
    """What lies before a word. The greatest is the best place to cut."""

    AFTER_HEADING = 0
    WORD = 1
    SENTENCE = 2
    LINE = 3
    PARAGRAPH = 4
    HEADING = 5


def count_words(text: str) -> int:
    return len(text.split())


def check_sizes(size: Any, overlap: Any, length: Any = None) -> None:
    if not is_integer(size) or size < 1:
        raise UsageError(f"The size of a passage must be a whole number from 1, not {size!r:.80}.")
    if not is_integer(overlap) or not 0 <= overlap < size:
        raise UsageError(f"The overlap must be a whole number from 0, below the size, not {overlap!r:.80}.")
    if length is not None and not callable(length):
        raise UsageError(f"length must be a function that measures a string, not {type(length).__name__}.")


class Outline:
    """Makes the passage of any stretch."""

    def __init__(self, result: Resolved, plan: Plan) -> None:
        self.layout, self._result, self._plan = result.layout, result, plan
        self.headings: list[Span] = []  # in tokens
        self._paths: list[list[str]] = [[]]
        above: list[tuple[int, str]] = []
        for *span, level in (self.layout.markup or Markup()).headings:
            first, last = self.layout.tokens_at((span[0], span[1]))
            if first < last:
                above = [*(own for own in above if own[0] < level), (level, self.layout.spelled(first, last))]
                self.headings.append((first, last))
                self._paths.append([title for _, title in above])
        self._order = np.argsort(result.rows["token_start"], kind="stable")
        self._firsts = result.rows["token_start"][self._order]

    def passage(self, start: int, end: int, *, rewritten: bool = True) -> Passage:
        """It has the tokens that lie whole between these characters."""
        layout, result = self.layout, self._result
        first = int(layout.token_starts.searchsorted(np.int32(start)))
        last = max(first, int(layout.token_ends.searchsorted(np.int32(end), "right")))
        made = placed(self._plan.within(first, last), start) if rewritten else []
        rows = self._order[slice(*self._firsts.searchsorted(np.array([first, last], np.int32)))]
        number = bisect_right(self.headings, (first, len(layout.text)))
        while (
            0 < number < len(self.headings)
            and self.headings[number - 1][1] == self.headings[number][0] < last
        ):
            number += 1
        return Passage(
            start,
            end,
            layout.text[start:end],
            applied(layout.text, made, start, end),
            made,
            self._plan.unresolved(first, last, made),
            list(self._paths[number]),
            [result.clusters[own] for own in dict.fromkeys(result.rows["cluster"][rows].tolist())],
        )


def _words(layout: Layout, headings: list[Span]) -> tuple[list[int], list[int]]:
    """Each word's first token, and the kind of cut before it."""
    text, starts, ends = layout.as_read
    cuts = np.full(len(starts) + 1, -1, np.int8)
    cuts[1:-1][starts[1:] > ends[:-1]] = _Cut.WORD
    sentences = [own for own in layout.sentence_bounds[1:-1].tolist() if cuts[own] > 0]
    cuts[sentences] = _Cut.SENTENCE
    cuts[[own for own in sentences if "\n" in text[ends[own - 1] : starts[own]]]] = _Cut.LINE
    cuts[paragraph_starts(layout)] = _Cut.PARAGRAPH
    cuts[[first for first, _ in headings]] = _Cut.HEADING
    cuts[[last for _, last in (*headings, *layout.labels)]] = _Cut.AFTER_HEADING
    cuts[[0, -1]] = _Cut.HEADING
    firsts = np.flatnonzero(cuts >= 0)
    return firsts.tolist(), cuts[firsts].tolist()


class Cutter:
    """Places count words. A passage keeps the markup around its prose, as far as that fits."""

    def __init__(self, outline: Outline, size: int, overlap: int, length: Length | None) -> None:
        self._outline, self._size, self._overlap, self._length = outline, size, overlap, length or count_words
        layout = self._layout = outline.layout
        firsts, self._cuts = _words(layout, outline.headings)
        self._starts = layout.token_starts[firsts[:-1]].tolist()
        self._ends = [0, *layout.token_ends[np.array(firsts[1:], np.int32) - 1].tolist()]  # before each place
        self._sections = [place for place, cut in enumerate(self._cuts) if cut == _Cut.HEADING]
        self._openings: dict[int, list[int]] = {}
        self._closings: dict[int, list[int]] = {}
        for outer, inner in (layout.markup or Markup()).openings:
            self._openings.setdefault(inner, []).append(outer)
        for inner, outer in (layout.markup or Markup()).closings:
            self._closings.setdefault(inner, []).append(outer)

    def passages(self) -> Iterator[Passage]:
        start = covered = 0
        while covered < len(self._starts):
            limit = self._sections[bisect_right(self._sections, covered)]
            found = self._longest(start, covered, limit) or self._longest(start := covered, covered, limit)
            end, passage = found or (covered + 1, self._one_word(covered))
            yield passage
            start, covered = end if end == limit else self._overlapped(start, end), end

    def _fits(self, start: int, end: int, size: int) -> bool:
        return self._length(self._layout.text[start:end]) <= size

    def _longest(self, start: int, covered: int, limit: int) -> tuple[int, Passage] | None:
        """That reaches past `covered`, and fits both as it is and rewritten."""
        first, reach = self._starts[start], 16

        def is_over(end: int) -> bool:
            return not self._fits(first, self._ends[end], self._size)

        while covered + reach < limit and not is_over(covered + reach):
            reach *= 2
        ends = range(covered + 1, min(covered + reach, limit) + 1)
        furthest = covered + bisect_left(ends, True, key=is_over)
        while furthest > covered:
            end = max(range(furthest, covered, -1), key=self._cuts.__getitem__)
            for span in self._spans(start, end):
                passage = self._outline.passage(*span)
                if max(map(self._length, (passage.text, passage.resolved_text))) <= self._size:
                    return end, passage
            furthest = end - 1
        return None

    def _spans(self, start: int, end: int) -> list[Span]:
        """With all the markup around it, with the innermost, and with none."""
        first, last, text = self._starts[start], self._ends[end], self._layout.text
        before, after = self._openings.get(first, [first]), self._closings.get(last, [last])
        following = self._starts[end] if end < len(self._starts) else len(text)
        following = min(self._openings.get(following, [following]))
        spans = [
            (min(before), max(after)),
            (min(before), min(after)),
            (max(before), min(after)),
            (first, last),
        ]
        return list(dict.fromkeys((a, last + len(text[last : min(b, following)].rstrip())) for a, b in spans))

    def _one_word(self, place: int) -> Passage:
        return self._outline.passage(self._starts[place], self._ends[place + 1], rewritten=False)

    def _overlapped(self, start: int, end: int) -> int:
        """Whole sentences, if any fit."""
        if not self._overlap:
            return end
        places, last = range(start + 1, end), self._ends[end]
        earliest = bisect_left(
            places, True, key=lambda own: self._fits(self._starts[own], last, self._overlap)
        )
        fitting = places[earliest:]
        return next(
            (own for own in fitting if self._cuts[own] >= _Cut.SENTENCE), fitting[0] if fitting else end
        )
