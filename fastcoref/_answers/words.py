"""A result's tokens and mentions as plain Python values."""

from typing import NamedTuple

import numpy as np

from fastcoref._core.base.symbols import Tag
from fastcoref._core.clusters.output import KINDS
from fastcoref._layout import Layout
from fastcoref._util.arrays import Array
from fastcoref._util.caching import lazy_attribute

NAME, NOMINAL, PRONOUN = map(KINDS.index, ("name", "nominal", "pronoun"))
PROPER_TAGS = (Tag.TAG_NNP, Tag.TAG_NNPS)
NOUN_TAGS = (Tag.TAG_NN, Tag.TAG_NNS, *PROPER_TAGS)
FINITE_TAGS = (Tag.TAG_VBD, Tag.TAG_VBP, Tag.TAG_VBZ, Tag.TAG_MD)
VERB_TAGS = (Tag.TAG_VB, Tag.TAG_VBG, Tag.TAG_VBN, *FINITE_TAGS)


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


class Row(NamedTuple):
    """The fields of MENTION_DTYPE."""

    cluster: int
    start: int
    end: int
    token_start: int
    token_end: int
    head_start: int
    head_end: int
    head_token_start: int
    head_token_end: int
    sentence: int
    kind: int
    entity_type: int
    antecedent: int
    confidence: int
    reason: int
    candidate: int
    root: int
    form: int
    role: int
    number: int
    gender: int
    sure_of_gender: int
    opens_commonly: int
    speaker_start: int
    speaker_end: int


def read_rows(rows: Array) -> list[Row]:
    return list(map(Row._make, rows.tolist()))


def _padded(values: Array, blank: int) -> memoryview:
    """A memory view gives plain integers, several times as fast as an array gives its own."""
    return np.concatenate([values, [blank] * 4], dtype=np.int32).data


class Words:
    """Beyond either end of the document there is an empty word with no tag."""

    def __init__(self, layout: Layout) -> None:
        self.layout, (self.text, starts, ends) = layout, layout.as_read
        self.starts, self.ends = _padded(starts, len(self.text)), _padded(ends, len(self.text))
        self.tags, self.n_tokens = layout.notes.column("tag"), len(starts)

    @lazy_attribute
    def _apostrophe(self) -> str:
        return "’" if self.text.count("’") > self.text.count("'") else "'"

    def opens_sentence(self, token: int) -> bool:
        return bool(token == self.layout.sentence_bounds[self.layout.sentence_of(token)])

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
