"""What the order of the stages asks of a scorer. Spans count tokens."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from fastcoref._core.base.doc import Doc
from fastcoref._core.mentions.candidates import Candidates, Described, Source
from fastcoref._core.text.lexicon import Gender
from fastcoref._document import Span
from fastcoref._util.arrays import Array


class Scored(NamedTuple):
    """Scores are integer log odds. Candidate v has the links `bounds[v]:bounds[v + 1]`, nearest first."""

    candidates: Candidates
    bounds: Array
    antecedents: Array
    head_scores: Array  # g
    link_scores: Array  # f, against having no antecedent


class Heads(Protocol):
    """The heads that will be a document's candidates."""

    def add_spans(self, spans: Iterable[Span], source: Source) -> None:
        """Add these heads, where they overlap no others."""

    def with_mentions(self, spans: Iterable[Span]) -> "Heads":
        """Each of these whole mentions takes the place of any candidate on the same head."""

    def replaced_by(self, spans: Iterable[Span]) -> "Heads":
        """These whole mentions, and no others."""


class Reading(Protocol):
    """One document."""

    def set_gender(self, name: Span, gender: Gender) -> None:
        """Settle the gender of any mention whose head holds one of these tokens."""

    def heads(self) -> Heads: ...

    def heads_of(self, mentions: Iterable[Span]) -> list[Span]: ...

    def score(self, heads: Heads) -> Scored:
        """Takes only its own kind of heads."""

    def ruled(self, scored: Scored) -> Scored:
        """After the rules, which may change the scores and settle who a candidate is. They run only once."""

    def describe(self, scored: Scored, clusters: Array) -> Described:
        """A candidate whose cluster is -1 keeps its provisional extent."""


class Scorer(Protocol):
    """Read-only, so threads can share it."""

    def read(self, doc: Doc) -> Reading:
        """The document has tokens, lexemes and sentences, and trees only if the caller gave them."""


class ScoredOnce:
    """A reading whose candidates are settled and scored, so that many decoders can try it."""

    def __init__(self, reading: Reading, heads: Heads, scored: Scored) -> None:
        self._reading, self._heads, self.scored = reading, heads, scored
        self._ruled: Scored | None = None
        self.set_gender, self.heads_of, self.describe = reading.set_gender, reading.heads_of, reading.describe

    def heads(self) -> Heads:
        return self._heads

    def score(self, heads: Heads) -> Scored:
        return self.scored

    def ruled(self, scored: Scored) -> Scored:
        self._ruled = self._ruled or self._reading.ruled(scored)
        return self._ruled
