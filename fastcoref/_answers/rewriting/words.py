"""A result's tokens and mentions as plain Python values."""

from typing import NamedTuple

import numpy as np

from fastcoref._core.base.symbols import Tag
from fastcoref._core.clusters.output import KINDS
from fastcoref._layout import Layout
from fastcoref._util.arrays import Array

NAME, NOMINAL, PRONOUN = map(KINDS.index, ("name", "nominal", "pronoun"))
PROPER_TAGS = (Tag.TAG_NNP, Tag.TAG_NNPS)


class Row(NamedTuple):
    """The fields of MENTION_DTYPE that rewriting reads."""

    cluster: int
    start: int
    end: int
    token_start: int
    token_end: int
    head_token_start: int
    head_token_end: int
    root: int
    sentence: int
    kind: int
    entity_type: int
    form: int
    role: int
    number: int
    gender: int
    sure_of_gender: int
    opens_commonly: int
    antecedent: int
    confidence: int
    speaker_start: int
    speaker_end: int


def read_rows(rows: Array) -> list[Row]:
    return list(map(Row._make, rows[list(Row._fields)].tolist()))


def _padded(values: Array, blank: int) -> memoryview:
    """A memory view gives plain integers, several times as fast as an array gives its own."""
    return np.concatenate([values, [blank, blank]], dtype=np.int32).data


class Words:
    """Beyond either end of the document there is an empty word with no tag."""

    def __init__(self, layout: Layout) -> None:
        assert layout.syntax is not None
        self.layout, (self.text, starts, ends) = layout, layout.as_read
        self.starts, self.ends = _padded(starts, len(self.text)), _padded(ends, len(self.text))
        self._apostrophe = "’" if self.text.count("’") > self.text.count("'") else "'"
        self.tags, self.labels = _padded(layout.syntax["tag"], 0), _padded(layout.syntax["label"], 0)
        self.heads = _padded(layout.syntax["head"], -1)

    def written(self, token: int) -> str:
        return self.text[self.starts[token] : self.ends[token]]

    def lower(self, token: int) -> str:
        return self.written(token).lower().replace("’", "'")

    def touches_previous(self, token: int) -> bool:
        return self.starts[token] == self.ends[token - 1]

    def possessive_ending(self, *, is_plural: bool) -> str:
        return " " * self.layout.counts_tokens + self._apostrophe + ("" if is_plural else "s")

    def is_punctuation(self, token: int) -> bool:
        return self.tags[token] >= Tag.TAG_STOP
