"""The distilled network as a scorer. It reads only tokens and sentences."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._core.driver.compiled import Driver
from fastcoref._core.encoder.links import LinkScorer
from fastcoref._core.encoder.spans import SpanScorer, TokenHeads
from fastcoref._core.encoder.states import Encoder, States
from fastcoref._core.encoder.traits import TokenCandidates
from fastcoref._core.mentions.candidates import SCORE_ONE, Described, Source
from fastcoref._core.mentions.ranking import Ranking
from fastcoref._core.rules.rules import RULES, Rules, Ruling
from fastcoref._core.text.lexicon import Gender
from fastcoref._document import Span
from fastcoref._engine.decoding import Joining
from fastcoref._engine.ilp import NODES_PER_CANDIDATE
from fastcoref._engine.scoring import Heads, Scored
from fastcoref._reading.front_end import FrontEnd
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._store.settings import Decoding
from fastcoref._util.arrays import Array, Arrays, require, section

ALL_RULES, NO_RULES = (dict.fromkeys(RULES, is_on) for is_on in (True, False))


def encoder_joining(settings: EncoderSettings) -> Joining:
    return Joining(settings.singletons, rank=lambda scored, offset: Ranking(offset))


class EncoderScorer(NamedTuple):
    front_end: FrontEnd
    encoder: Encoder
    spans: SpanScorer
    links: LinkScorer
    rules: Rules

    @classmethod
    def of(
        cls,
        arrays: Arrays,
        settings: EncoderSettings,
        front_end: FrontEnd,
        instruction_set: str | None = None,
        switches: object = ALL_RULES,
    ) -> "EncoderScorer":
        encoder, linker = (
            Encoder(section(arrays, "encoder"), front_end.lexicon, instruction_set),
            section(arrays, "linker"),
        )
        spans = SpanScorer(linker, encoder, round(settings.least_head_score * SCORE_ONE))
        return cls(
            front_end,
            encoder,
            spans,
            LinkScorer(linker, encoder, round(settings.least_link_score * SCORE_ONE)),
            Rules(require(linker, "speakers", np.int16, (None, 1)), switches),
        )

    def read(self, doc: Doc) -> "EncoderReading":
        return EncoderReading(self, doc)

    def driver(self, decoding: Decoding, joining: Joining, calibrator: Calibrator) -> Driver:
        """For the joint program, with no hints."""
        settings = {name: round(value * SCORE_ONE) for name, value in vars(decoding).items()}
        settings.update(nodes_per_candidate=NODES_PER_CANDIDATE, singletons=joining.singletons)
        return Driver(self.front_end, self, settings, calibrator)


class EncoderReading:
    """The network runs only once its heads are used, since hinted genders are among its inputs."""

    ruling: Ruling

    def __init__(self, scorer: EncoderScorer, doc: Doc) -> None:
        self._scorer, self._doc = scorer, doc
        self._genders: list[tuple[Span, Gender]] = []
        self._heads: TokenHeads | None = None

    def set_gender(self, name: Span, gender: Gender) -> None:
        self._genders.append((name, gender))
        self._heads = None

    def heads(self) -> TokenHeads:
        scorer = self._scorer
        states = self._heads.states if self._heads else States(scorer.encoder, self._doc, self._genders)
        self._heads = heads = TokenHeads(states, scorer.spans)
        self.ruling = Ruling(scorer.rules, heads)
        self.ruling.nominate()
        if titles := scorer.front_end.own_titles(self._doc):
            heads.add_spans(titles, Source.FROM_TITLES)
        if self._genders:  # the caller knows these to be names, though the network may not
            heads.add_spans([name for name, _ in self._genders], Source.FROM_NAMES)
        return heads

    def heads_of(self, mentions: Iterable[Span]) -> list[Span]:
        return [(anchor, anchor + 1) for anchor in (self._heads or self.heads()).anchors_of(mentions)]

    def score(self, heads: Heads) -> Scored:
        assert isinstance(heads, TokenHeads)
        return Scored(*self._scorer.links.score(heads))

    def ruled(self, scored: Scored) -> Scored:
        return scored._replace(link_scores=self.ruling.apply(scored))

    def describe(self, scored: Scored, clusters: Array) -> Described:
        assert isinstance(scored.candidates, TokenCandidates)
        return scored.candidates.described()
