"""The kinds of mentions, and the groups of tags, that the answers test for."""

from fastcoref._core.base.symbols import Tag
from fastcoref._core.clusters.output import KINDS

NAME, NOMINAL, PRONOUN = map(KINDS.index, ("name", "nominal", "pronoun"))
PROPER_TAGS = (Tag.TAG_NNP, Tag.TAG_NNPS)
NOUN_TAGS = (Tag.TAG_NN, Tag.TAG_NNS, *PROPER_TAGS)
FINITE_TAGS = (Tag.TAG_VBD, Tag.TAG_VBP, Tag.TAG_VBZ, Tag.TAG_MD)
VERB_TAGS = (Tag.TAG_VB, Tag.TAG_VBG, Tag.TAG_VBN, *FINITE_TAGS)


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())
