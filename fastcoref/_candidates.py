"""Proposes the heads that the resolver chooses among."""

from fastcoref._arrays import Arrays
from fastcoref._core.analysis import Analysis
from fastcoref._core.head_tagger import HeadTagger
from fastcoref._core.heads import Heads, Source
from fastcoref._core.linker import SCORE_ONE
from fastcoref._settings import Design


class Candidates:
    def __init__(self, arrays: Arrays, design: Design) -> None:
        self.sources = design.sources
        self.tagger = HeadTagger(arrays, "tagger", design.groups, round(design.tagger_offset * SCORE_ONE))

    def propose(self, text: Analysis) -> Heads:
        heads = Heads(text)
        if self.sources & Source.FROM_TAGGER:
            heads.add_tagged(self.tagger)
        if self.sources & Source.FROM_TREES:
            heads.add_noun_phrases()
        return heads
