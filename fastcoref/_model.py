"""A loaded model: its kernels, run in order on one document."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastcoref._arrays import Arrays, section
from fastcoref._candidates import Candidates
from fastcoref._core.antecedents import Antecedents
from fastcoref._core.boundaries import Boundaries
from fastcoref._core.doc import Doc
from fastcoref._core.heads import find_heads
from fastcoref._core.linker import Linker
from fastcoref._core.mentions import Mentions
from fastcoref._decoding import Found, Scored, link, widen
from fastcoref._document import Span
from fastcoref._front_end import FrontEnd
from fastcoref._settings import Decoding, Design, read_settings

__all__ = ["METHODS", "Found", "Model"]

METHODS = ("joint",)


class Model:
    """Read-only once built, so threads can share it."""

    def __init__(self, arrays: Arrays, metadata: Mapping[str, Any]) -> None:
        self.arrays, self.metadata = arrays, metadata
        self.design = read_settings(Design, metadata.get("design"))
        self.decodings = {method: read_settings(Decoding, metadata.get(method)) for method in METHODS}
        self.front_end = FrontEnd(section(arrays, "front"))
        self.candidates = Candidates(arrays, self.design)
        self.linker = Linker(arrays, self.design.groups)
        self.boundaries = Boundaries(arrays, self.design.groups, self.design.ranked_boundaries)

    def read_text(self, text: str) -> Doc:
        return self.front_end.read_text(text)

    def adopt(self, doc: Doc) -> None:
        """Look up the words of a document whose tokens and sentences are the caller's."""
        self.front_end.lexicon.look_up(doc)

    def parse(self, doc: Doc) -> None:
        self.front_end.parser.parse(doc)

    def resolve(self, doc: Doc, *, method: str, solver: str) -> Found:
        shortlists = Antecedents(Mentions(self.candidates.propose(self.front_end.analyse(doc))))
        scored = Scored(shortlists, *self.linker.scores(shortlists))
        linked = link(scored, self.design, self.decodings[method], method, solver)
        return widen(shortlists, linked, self.boundaries, self.design.singletons)

    def find_heads(self, doc: Doc, token_spans: Sequence[Span]) -> list[Span]:
        return find_heads(self.front_end.analyse(doc), token_spans, conjunctions=False)
