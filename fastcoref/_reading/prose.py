"""The text that is read in place of the caller's, and where each of its characters came from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastcoref._core.text.pieces import joined
from fastcoref._util.arrays import Array

Piece = tuple[int, int, str]  # the characters from start to end are read as this string


class Prose(NamedTuple):
    text: str
    starts: Array | None = None  # in the caller's text, for each character; None if this is that text
    ends: Array | None = None

    @classmethod
    def of(cls, pieces: list[Piece]) -> "Prose":
        return cls._make(joined(pieces))

    def edited(self, edits: Iterable[Piece]) -> "Prose":
        """The edits are in order. Only what they leave or put in is read."""
        pieces, position = [], 0
        for start, end, string in edits:
            pieces += [(position, start, self.text[position:start]), (start, end, string)]
            position = end
        if not pieces:
            return self
        text, starts, ends = self.of([*pieces, (position, len(self.text), self.text[position:])])
        assert starts is not None and ends is not None
        return Prose(text, *self.places(starts, ends))

    def places(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """In the caller's text, for spans that are not empty."""
        if self.starts is None or self.ends is None:
            return starts, ends
        return self.starts[starts], self.ends[ends - 1]

    def without(self, spans: Array) -> "Prose":
        """A space stands for each stretch that these spans of the caller's text touch. They are in order."""
        if self.starts is not None and self.ends is not None:
            spans = np.stack(
                [self.ends.searchsorted(spans[:, 0], "right"), self.starts.searchsorted(spans[:, 1])], 1
            )
        edits: list[Piece] = []
        for start, end in spans.tolist():
            if edits and start <= edits[-1][1]:
                start, end = edits[-1][0], max(end, edits.pop()[1])
            if start < end:
                edits.append((start, end, "\n\n" if "\n\n" in self.text[start:end] else " "))
        return self.edited(edits)
