"""A loaded model: its kernels, run in order on one document."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._core.clusters.output import mention_rows
from fastcoref._core.marks.gazetteer import Gazetteer
from fastcoref._core.mentions.antecedents import Antecedents
from fastcoref._core.mentions.heads import Heads, find_heads
from fastcoref._core.mentions.mentions import Mentions
from fastcoref._core.sparse.boundaries import Boundaries
from fastcoref._core.sparse.linker import Linker
from fastcoref._document import Span
from fastcoref._engine.candidates import Candidates
from fastcoref._engine.copa import COPA_METHODS, Copa, Vertices, noun_phrases
from fastcoref._engine.decoding import DECODERS, Decoder, Linked, Scored, with_certain
from fastcoref._engine.revision import link_within, revised
from fastcoref._reading.front_end import FrontEnd
from fastcoref._reading.hints import NO_HINTS, Hints
from fastcoref._reading.link_hints import Ties
from fastcoref._rewriting.sources import N_FEATURES
from fastcoref._store.settings import LARGEST_SETTING, Decoding, Design, read_settings
from fastcoref._util.arrays import Array, Arrays, damaged, require, section

LINKING_METHODS = ("joint", "pipeline", *COPA_METHODS)
METHODS = (*LINKING_METHODS, "mentions")


class Found(NamedTuple):
    rows: Array  # of MENTION_DTYPE
    linked: Linked


class Model:
    """Read-only once built, so threads can share it."""

    def __init__(
        self, arrays: Arrays, metadata: Mapping[str, Any], gazetteer: Gazetteer | None = None
    ) -> None:
        self.arrays, self.metadata = arrays, metadata
        self.design = read_settings(Design, metadata.get("design"))
        self.decoders = {
            method: Decoder(method, arrays, self.design, read_settings(Decoding, metadata.get(method)))
            for method in DECODERS
        }
        self.front_end = FrontEnd(section(arrays, "front"), gazetteer)
        self.candidates = Candidates(arrays, self.design)
        self.linker = Linker(arrays, self.design.groups)
        self.boundaries = Boundaries(arrays, self.design.groups, self.design.ranked_boundaries)
        self.copas = {
            method: Copa.read(method, arrays, metadata, self.boundaries, self.design.singletons)
            for method in COPA_METHODS
        }
        self.calibrators = {method: Calibrator(arrays, f"{method}.confidence") for method in LINKING_METHODS}
        self.replacement_weights = require(arrays, "replacements", np.float64, (N_FEATURES,))
        if not (np.abs(self.replacement_weights) < LARGEST_SETTING).all():
            raise damaged("a weight of the replacements is out of range")

    def read_text(self, text: str) -> Doc:
        return self.front_end.read_text(text)

    def adopt(self, doc: Doc) -> None:
        """Look up the words of a document whose tokens and sentences are the caller's."""
        self.front_end.lexicon.look_up(doc)

    def parse(self, doc: Doc) -> None:
        self.front_end.parser.parse(doc)

    def resolve(
        self,
        doc: Doc,
        *,
        method: str,
        solver: str,
        hints: Hints = NO_HINTS,
        gold: bool = False,
        link_threshold: float = 0.0,
    ) -> Found:
        """If `gold`, all the mentions that the hints give are true ones."""
        found = Mentions(self._heads(doc, method, hints))
        shortlists = Antecedents(found)
        scored = Scored(shortlists, *self.linker.scores(shortlists))
        ties = None if hints.links is None else Ties(hints.links, found)
        linked = self._link(scored, method, solver, ties, given=hints.mentions is not None, gold=gold)
        if method in COPA_METHODS:
            starts, ends, margins = self.copas[method].extents(found, linked)
        else:
            starts, ends, margins = self.boundaries.extents(found, linked.clusters)
        confidences = None
        if method in LINKING_METHODS:
            confidences = self.calibrators[method].confidences(scored, linked, margins)
            if ties is not None or link_threshold:
                linked, confidences = revised(linked, confidences, link_threshold, ties)
        rows = mention_rows(
            found,
            linked.clusters,
            linked.antecedents,
            starts,
            ends,
            linked.singletons,
            confidences,
            linked.reasons,
        )
        return Found(rows if hints.mentions is None else hints.mentions.restore(rows), linked)

    def _heads(self, doc: Doc, method: str, hints: Hints) -> Heads:
        text = self.front_end.analyse(doc)
        for span, gender in hints.genders:
            text.set_gender(*span, gender)
        heads = noun_phrases(text) if method == "copa-paper" else self.candidates.propose(text)
        if hints.mentions is not None:
            return heads.replaced_by(hints.mentions.token_spans)
        if hints.links is not None:
            hints.links.propose(heads)
        return heads

    def _link(
        self, scored: Scored, method: str, solver: str, ties: Ties | None, *, given: bool, gold: bool
    ) -> Linked:
        required = None
        if given or ties is not None:
            required = np.full(len(scored.head_scores), given)
            required[[] if ties is None else ties.required()] = True
        if method in COPA_METHODS:
            by_rule = method == "copa-paper" and not given
            head_scores = None if by_rule else with_certain(scored.head_scores, required)
            return self.copas[method].link(Vertices(scored.shortlists.found, head_scores))
        decoder = self.decoders["gold" if gold and method != "mentions" else method]
        if ties is None:
            return decoder.link(scored, solver, required)
        return link_within(ties, scored, partial(decoder.link, solver=solver, required=required))

    def describe(self, doc: Doc, clusters: Mapping[Span, int]) -> Array:
        """A row for each of the caller's mentions, given as spans of tokens with their clusters' numbers."""
        found = Mentions(Heads(self.front_end.analyse(doc)).replaced_by(clusters))
        unlinked = np.full(len(found), -1, np.int32)
        starts, ends, _ = self.boundaries.extents(found, unlinked)
        numbers = [clusters[span] for span in zip(starts.tolist(), ends.tolist(), strict=True)]
        dense = np.unique(numbers, return_inverse=True)[1].astype(np.int32)
        return mention_rows(found, dense, unlinked, starts, ends, True)

    def find_heads(self, doc: Doc, token_spans: Sequence[Span]) -> list[Span]:
        return find_heads(self.front_end.analyse(doc), token_spans, conjunctions=False)
