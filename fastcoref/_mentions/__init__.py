"""Mentions and clusters: views of the rows that the kernels wrote."""

from bisect import bisect_left
from collections import Counter
from itertools import pairwise, takewhile
from typing import Any, TypeVar

import numpy as np

from fastcoref._core.clusters.output import ENTITY_TYPES, FULL_CONFIDENCE, KINDS, MENTION_DTYPE
from fastcoref._core.marks.aliases import RARE_NAME
from fastcoref._core.mentions.candidates import Form
from fastcoref._document import Span
from fastcoref._layout import Layout, Speaker
from fastcoref._mentions.naming import Naming, names_in
from fastcoref._util.arrays import Array
from fastcoref._util.caching import lazy_attribute

# What follows one of these describes a name and is no part of it.
_AFTER_NAME = frozenset([",", "(", "[", ":", ";", "–", "—", "--", "who", "whom", "whose", "which", "that"])

_Value = TypeVar("_Value")


def as_probability(confidence: int) -> float | None:
    return None if confidence < 0 else confidence / FULL_CONFIDENCE


def speaker_of(layout: Layout, token: int, quoted_start: int, quoted_end: int) -> Speaker | None:
    speaker = layout.speaker_of(token)
    return (layout.text[quoted_start:quoted_end] or None) if speaker is None else speaker


class Mention:
    """A phrase that refers to something. Every end is exclusive."""

    __slots__ = ("_layout", "_row", "_rows")

    def __init__(self, layout: Layout, rows: Array, row: int) -> None:
        self._layout = layout
        self._rows = rows
        self._row = row

    def _field(self, name: str) -> int:
        value: int = self._rows[name].item(self._row)
        return value

    @property
    def start(self) -> int:
        return self._field("start")

    @property
    def end(self) -> int:
        return self._field("end")

    @property
    def text(self) -> str:
        return self._layout.text[self.start : self.end]

    @property
    def token_start(self) -> int:
        """Counted over the document."""
        return self._field("token_start")

    @property
    def token_end(self) -> int:
        return self._field("token_end")

    @property
    def head(self) -> Span:
        """The characters of the head word, or of the name that serves as one."""
        return self._field("head_start"), self._field("head_end")

    @property
    def kind(self) -> str:
        """One of "name", "nominal" and "pronoun"."""
        return KINDS[self._field("kind")]

    @property
    def sentence(self) -> int:
        """An index into `Resolution.sentences`."""
        return self._layout.sentence_of(self._field("head_token_start"))

    @property
    def speaker(self) -> Speaker | None:
        """From the hint or the transcript's label, or else the subject that reports its quotation."""
        return speaker_of(
            self._layout, *map(self._field, ("head_token_start", "speaker_start", "speaker_end"))
        )

    @property
    def antecedent(self) -> "Mention | None":
        """The mention that this one was linked to."""
        row = self._field("antecedent")
        return None if row < 0 else Mention(self._layout, self._rows, row)

    @property
    def confidence(self) -> float | None:
        """The probability that the link to `antecedent` is right."""
        return as_probability(self._field("confidence"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mention) and self._rows is other._rows and self._row == other._row

    def __hash__(self) -> int:
        return hash((id(self._rows), self._row))

    def __reduce__(self) -> tuple[object, ...]:
        return Mention, (self._layout, self._rows, self._row)

    def __repr__(self) -> str:
        return f"Mention({self.text!r}, start={self.start}, end={self.end})"


class Cluster:
    """The mentions of one entity."""

    def __init__(self, number: int, mentions: list[Mention]) -> None:
        self.id = number
        self.mentions = mentions

    @lazy_attribute
    def main(self) -> Mention:
        """The most informative mention: the fullest name, else the first nominal, else the first pronoun."""
        names = [mention for mention in self.mentions if mention.kind == "name"]
        if names:
            # In a book, a name that is seldom used is more often a stray than the entity's own.
            uses = Counter(map(_head_words, names))
            usual = max(uses.values()) / RARE_NAME
            return max((name for name in names if uses[_head_words(name)] >= usual), key=_fullness)
        return next((mention for mention in self.mentions if mention.kind == "nominal"), self.mentions[0])

    @property
    def name(self) -> str | None:
        """Its usual bare name, such as "Ann Berg", or a speaker's label. None if it has neither."""
        return self._naming.name

    @property
    def aliases(self) -> dict[str, int]:
        """How often each of its names is used, the commonest first."""
        return dict(self._naming.aliases)

    @lazy_attribute
    def _naming(self) -> Naming:
        layout, rows, first = self.mentions[0]._layout, self.mentions[0]._rows, self.mentions[0]._row
        return names_in(layout, rows).of_cluster(layout, rows, first, first + len(self.mentions))

    @property
    def entity_type(self) -> str | None:
        """Such as "person" or "place", by a vote of the mentions."""
        return ENTITY_TYPES[self.mentions[0]._field("entity_type")]

    def __reduce__(self) -> tuple[object, ...]:
        return Cluster, (self.id, self.mentions)

    def __repr__(self) -> str:
        return f"Cluster(id={self.id}, main={self.main.text!r}, mentions={len(self.mentions)})"


def loose_mention(layout: Layout, tokens: Span, head: Span, kind: int) -> Mention:
    """One that is in no cluster."""
    row = np.zeros(1, MENTION_DTYPE)
    for prefix, span in (("", tokens), ("head_", head)):
        row[f"{prefix}token_start"], row[f"{prefix}token_end"] = span
        row[f"{prefix}start"], row[f"{prefix}end"] = layout.to_characters(span)
    row["cluster"] = row["antecedent"] = row["confidence"] = -1
    row["kind"], row["form"], row["root"] = kind, Form.FORM_OTHER, head[1] - 1
    return Mention(layout, row, 0)


def spans_in(rows: Array, prefix: str = "") -> list[Span]:
    """Each row's characters, or with a prefix such as "token_" or "head_", that pair of columns."""
    return list(zip(rows[f"{prefix}start"].tolist(), rows[f"{prefix}end"].tolist(), strict=True))


def by_cluster(rows: Array, values: list[_Value]) -> list[list[_Value]]:
    """Group a value for each row."""
    clusters = rows["cluster"].tolist()
    bounds = [bisect_left(clusters, own) for own in range(clusters[-1] + 2 if clusters else 0)]
    return [values[start:end] for start, end in pairwise(bounds)]


def clusters_in(layout: Layout, rows: Array) -> list[Cluster]:
    mentions = [Mention(layout, rows, row) for row in range(len(rows))]
    return [Cluster(number, own) for number, own in enumerate(by_cluster(rows, mentions))]


def mention_records(layout: Layout, rows: Array) -> list[dict[str, Any]]:
    labels = [(cluster.name, cluster.main.text) for cluster in clusters_in(layout, rows)]
    names = rows.dtype.names or ()
    named = (dict(zip(names, values, strict=True)) for values in rows.tolist())
    return [
        {
            "cluster": row["cluster"],
            "name": labels[row["cluster"]][0],
            "main": labels[row["cluster"]][1],
            "text": layout.text[row["start"] : row["end"]],
            "start": row["start"],
            "end": row["end"],
            "token_start": row["token_start"],
            "token_end": row["token_end"],
            "head_start": row["head_start"],
            "head_end": row["head_end"],
            "kind": KINDS[row["kind"]],
            "entity_type": ENTITY_TYPES[row["entity_type"]],
            "sentence": layout.sentence_of(row["head_token_start"]),
            "speaker": speaker_of(layout, row["head_token_start"], row["speaker_start"], row["speaker_end"]),
            "antecedent": None if row["antecedent"] < 0 else row["antecedent"],
            "confidence": as_probability(row["confidence"]),
        }
        for row in named
    ]


def _head_words(name: Mention) -> tuple[str, ...]:
    return tuple(name._layout.text[slice(*name.head)].split())


def _fullness(name: Mention) -> tuple[int, int]:
    """More capitalised words are better, and then fewer other words."""
    words = name._layout.words(name.token_start, name.token_end)
    own_words = takewhile(lambda word: word not in _AFTER_NAME, words)
    return sum(word[0].isupper() for word in own_words), -len(words)
