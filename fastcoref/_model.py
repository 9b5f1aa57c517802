"""A loaded model: its kernels, run in order on one document."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fastcoref._arrays import Arrays, section
from fastcoref._candidates import Candidates
from fastcoref._copa import COPA_METHODS, Copa, Vertices, noun_phrases
from fastcoref._core.antecedents import Antecedents
from fastcoref._core.boundaries import Boundaries
from fastcoref._core.doc import Doc
from fastcoref._core.gazetteer import Gazetteer
from fastcoref._core.heads import find_heads
from fastcoref._core.linker import SCORE_ONE, Linker
from fastcoref._core.mentions import Mentions
from fastcoref._decoding import DECODERS, Found, Scored, link, widen
from fastcoref._document import Span
from fastcoref._front_end import FrontEnd
from fastcoref._settings import Decoding, Design, read_settings

__all__ = ["METHODS", "Found", "Model"]

METHODS = ("joint", "pipeline", *COPA_METHODS, "mentions")
CERTAIN = 100 * SCORE_ONE  # the head score of a given mention


class Model:
    """Read-only once built, so threads can share it."""

    def __init__(
        self, arrays: Arrays, metadata: Mapping[str, Any], gazetteer: Gazetteer | None = None
    ) -> None:
        self.arrays, self.metadata = arrays, metadata
        self.design = read_settings(Design, metadata.get("design"))
        self.decodings = {method: read_settings(Decoding, metadata.get(method)) for method in DECODERS}
        self.front_end = FrontEnd(section(arrays, "front"), gazetteer)
        self.candidates = Candidates(arrays, self.design)
        self.linker = Linker(arrays, self.design.groups)
        self.boundaries = Boundaries(arrays, self.design.groups, self.design.ranked_boundaries)
        self.copas = {
            method: Copa.read(method, arrays, metadata, self.boundaries, self.design.singletons)
            for method in COPA_METHODS
        }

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
        mentions: Sequence[Span] | None = None,
        gold: bool = False,
    ) -> Found:
        """`mentions` are spans of tokens to use instead of candidates. If `gold`, all of them are true."""
        text, given = self.front_end.analyse(doc), mentions is not None
        heads = noun_phrases(text) if method == "copa-paper" else self.candidates.propose(text)
        found = Mentions(heads if mentions is None else heads.replaced_by(mentions))
        if method in COPA_METHODS and (given or method == "copa-paper"):
            return self.copas[method].resolve(Vertices(found, given=given))
        shortlists = Antecedents(found)
        scored = Scored(shortlists, *self.linker.scores(shortlists))
        if method in COPA_METHODS:
            return self.copas[method].resolve(Vertices(found, scored.head_scores))
        if given:
            scored = scored._replace(head_scores=np.full_like(scored.head_scores, CERTAIN))
        decoder = "gold" if given and gold and method != "mentions" else method
        linked = link(scored, self.design, self.decodings[decoder], decoder, solver)
        return widen(shortlists, linked, self.boundaries)

    def find_heads(self, doc: Doc, token_spans: Sequence[Span]) -> list[Span]:
        return find_heads(self.front_end.analyse(doc), token_spans, conjunctions=False)
