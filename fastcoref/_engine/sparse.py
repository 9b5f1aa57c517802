"""The papers' scorer: heads from a tagger, trees and lists, and scores from hashed feature templates."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from fastcoref._core.base.doc import Doc
from fastcoref._core.linear.features import Weights
from fastcoref._core.mentions.antecedents import Antecedents
from fastcoref._core.mentions.candidates import Described
from fastcoref._core.mentions.heads import Heads, find_heads
from fastcoref._core.mentions.mentions import Mentions
from fastcoref._core.rules.rules import Rules, Ruling
from fastcoref._core.sparse.boundaries import Boundaries
from fastcoref._core.sparse.ranker import EntityRanking, Trace
from fastcoref._core.sparse.scores import FeatureScorer
from fastcoref._core.text.analysis import Analysis
from fastcoref._core.text.lexicon import Gender
from fastcoref._document import Span
from fastcoref._engine import scoring
from fastcoref._engine.decoding import Joining
from fastcoref._engine.scoring import Scored
from fastcoref._reading.front_end import FrontEnd
from fastcoref._store.settings import SparseSettings
from fastcoref._util.arrays import Array, Arrays

Proposer = Callable[[Analysis], Heads]


class Tables(NamedTuple):
    """The weights that read candidates, whichever sources proposed them."""

    features: FeatureScorer
    boundaries: Boundaries

    @classmethod
    def read(cls, arrays: Arrays, sparse: SparseSettings) -> "Tables":
        boundaries = Boundaries(arrays, sparse.groups, sparse.ranked_boundaries)
        return cls(FeatureScorer(arrays, sparse.groups), boundaries)

    def score(self, shortlists: Antecedents) -> Scored:
        return Scored(shortlists.found, *shortlists.arrays(), *self.features.scores(shortlists))


def sparse_joining(arrays: Arrays, sparse: SparseSettings, trace: Trace | None = None) -> Joining:
    if not sparse.ranked_entities:
        return Joining(sparse.singletons, sparse.constrained)
    rank = partial(EntityRanking, Weights(arrays, "entities", 1), trace=trace)
    return Joining(sparse.singletons, sparse.constrained, rank)


def mentions_of(scored: Scored) -> Mentions:
    """The candidates with what their trees tell."""
    assert isinstance(scored.candidates, Mentions)
    return scored.candidates


class SparseReading:
    def __init__(
        self, analysis: Analysis, propose: Proposer, tables: Tables, rules: Rules | None = None
    ) -> None:
        self._analysis, self._propose, self._tables, self._rules = analysis, propose, tables, rules

    def set_gender(self, name: Span, gender: Gender) -> None:
        self._analysis.set_gender(*name, gender)

    def heads(self) -> Heads:
        return self._propose(self._analysis)

    def heads_of(self, mentions: Iterable[Span]) -> list[Span]:
        return find_heads(self._analysis, mentions)

    def score(self, heads: scoring.Heads) -> Scored:
        assert isinstance(heads, Heads)
        return self._tables.score(Antecedents(Mentions(heads)))

    def ruled(self, scored: Scored) -> Scored:
        """Its own priors are among its features, so the rules only find who speaks."""
        if self._rules is not None:
            Ruling(self._rules).apply(scored)
        return scored

    def describe(self, scored: Scored, clusters: Array) -> Described:
        found = mentions_of(scored)
        return found.described(*self._tables.boundaries.extents(found, clusters))


class SparseScorer(NamedTuple):
    front_end: FrontEnd
    propose: Proposer
    tables: Tables
    rules: Rules | None = None

    def read(self, doc: Doc) -> SparseReading:
        return SparseReading(self.front_end.analyse(doc), self.propose, self.tables, self.rules)
