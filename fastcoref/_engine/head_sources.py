"""Proposes the heads that the resolver chooses among."""

from fastcoref._core.mentions.candidates import SCORE_ONE, Source
from fastcoref._core.mentions.heads import Heads
from fastcoref._core.sparse.head_lists import HeadLists
from fastcoref._core.sparse.head_tagger import HeadTagger
from fastcoref._core.text.analysis import Analysis
from fastcoref._store.settings import SparseSettings
from fastcoref._util.arrays import Arrays, damaged, section

LISTS = Source.FROM_TITLES | Source.FROM_KNOWN_HEADS


class HeadSources:
    def __init__(self, arrays: Arrays, sparse: SparseSettings) -> None:
        if not (0 <= sparse.alpha <= 1 and 0 <= sparse.beta <= 1):
            raise damaged("its alpha or beta is not from 0 to 1")
        self.sparse = sparse
        self.tagger = HeadTagger(arrays, "tagger", sparse.groups, round(sparse.tagger_offset * SCORE_ONE))
        self.lists = HeadLists(section(arrays, "lists"))

    def propose(self, analysis: Analysis) -> Heads:
        sparse, heads = self.sparse, Heads(analysis)
        if sparse.sources & Source.FROM_TAGGER:
            heads.add_tagged(self.tagger)
        if sparse.sources & Source.FROM_TREES:
            heads.add_noun_phrases()
        if sparse.sources & Source.FROM_NAMES:
            heads.add_named_entities()
        if sparse.sources & LISTS:
            self.lists.propose(heads, sparse.alpha, sparse.beta, sparse.sources)
        return heads


def noun_phrases(analysis: Analysis) -> Heads:
    """The candidates of COPA as published, which learns nothing about mentions."""
    heads = Heads(analysis)
    heads.add_noun_phrases()
    heads.add_named_entities()
    return heads
