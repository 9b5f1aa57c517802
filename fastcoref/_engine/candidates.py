"""Proposes the heads that the resolver chooses among."""

from fastcoref._core.mentions.heads import Heads, Source
from fastcoref._core.sparse.head_lists import HeadLists
from fastcoref._core.sparse.head_tagger import HeadTagger
from fastcoref._core.sparse.linker import SCORE_ONE
from fastcoref._core.text.analysis import Analysis
from fastcoref._store.settings import Design
from fastcoref._util.arrays import Arrays, section

LISTS = Source.FROM_TITLES | Source.FROM_KNOWN_HEADS


class Candidates:
    def __init__(self, arrays: Arrays, design: Design) -> None:
        self.design = design
        self.tagger = HeadTagger(arrays, "tagger", design.groups, round(design.tagger_offset * SCORE_ONE))
        self.lists = HeadLists(section(arrays, "lists"))

    def propose(self, text: Analysis) -> Heads:
        design, heads = self.design, Heads(text)
        if design.sources & Source.FROM_TAGGER:
            heads.add_tagged(self.tagger)
        if design.sources & Source.FROM_TREES:
            heads.add_noun_phrases()
        if design.sources & Source.FROM_NAMES:
            heads.add_named_entities()
        if design.sources & LISTS:
            self.lists.propose(heads, design.alpha, design.beta, design.sources)
        return heads
