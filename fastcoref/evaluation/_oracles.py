"""Stages that know the annotation, to swap in for a model's own."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastcoref._core.mentions.candidates import Described, Source
from fastcoref._core.text.lexicon import Gender
from fastcoref._document import Span
from fastcoref._engine.linking import MASKED, Decoder, Demands, Linked
from fastcoref._engine.revision import roots
from fastcoref._engine.scoring import Heads, Reading, Scored
from fastcoref._util.arrays import Array
from fastcoref.evaluation._examples import Example, GoldMention


def _matches(example: Example, scored: Scored) -> list[GoldMention | None]:
    return example.match_anchors(scored.candidates.array()["anchor"].tolist())


class GoldHeads(NamedTuple):
    """A reading that proposes every true head too, and perhaps knows their boundaries."""

    reading: Reading
    example: Example
    knows_extents: bool = False

    def set_gender(self, name: Span, gender: Gender) -> None:
        self.reading.set_gender(name, gender)

    def heads(self) -> Heads:
        heads = self.reading.heads()
        heads.add_spans([mention.head for mention in self.example.mentions], Source.FROM_TREES)
        return heads

    def heads_of(self, mentions: Iterable[Span]) -> list[Span]:
        return self.reading.heads_of(mentions)

    def score(self, heads: Heads) -> Scored:
        return self.reading.score(heads)

    def ruled(self, scored: Scored) -> Scored:
        return self.reading.ruled(scored)

    def describe(self, scored: Scored, clusters: Array) -> Described:
        described = self.reading.describe(scored, clusters)
        if not self.knows_extents:
            return described
        appearances = described.array().copy()
        for appearance, gold in zip(appearances, _matches(self.example, scored), strict=True):
            if gold is not None:
                appearance["start"], appearance["end"] = gold.extent
        return Described.from_array(scored.candidates, appearances)


class TrueMentionsOnly(NamedTuple):
    """Given a decoder that keeps every candidate, it hides the false ones."""

    decoder: Decoder
    example: Example

    def link(self, scored: Scored, demands: Demands) -> Linked:
        true = np.array([gold is not None for gold in _matches(self.example, scored)], np.bool_)
        usable = np.repeat(true, np.diff(scored.bounds)) & true[scored.antecedents]
        link_scores = np.where(usable, scored.link_scores, np.int32(MASKED))
        linked = self.decoder.link(scored._replace(link_scores=link_scores), demands)
        return linked._replace(clusters=np.where(true, linked.clusters, np.int32(-1)))


class GoldLinks(NamedTuple):
    """Each candidate of one kind links to the last one of its entity, and a false one to nothing."""

    decoder: Decoder
    example: Example
    kind: int

    def link(self, scored: Scored, demands: Demands) -> Linked:
        linked = self.decoder.link(scored, demands)
        kept, last = linked.clusters >= 0, dict[int, int]()
        points_ahead = linked.antecedents > np.arange(len(kept))  # and so could close a cycle
        antecedents = np.where(points_ahead, np.int32(-1), linked.antecedents)
        kinds = scored.candidates.array()["kind"].tolist()
        for number, (gold, kind) in enumerate(zip(_matches(self.example, scored), kinds, strict=True)):
            if kind == self.kind:
                antecedents[number] = -1 if gold is None else last.get(gold.entity, -1)
                kept[number] = gold is not None
            if gold is not None:
                last[gold.entity] = number
        kept[antecedents[antecedents >= 0]] = True
        clusters = np.where(kept, roots(antecedents), np.int32(-1))
        return linked._replace(clusters=clusters, antecedents=antecedents)
