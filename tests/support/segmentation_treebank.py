"""A tiny treebank to train on. A bar parts tokens that have no space between them."""

import numpy as np

from fastcoref._core.text.lexicon import LEXEME_DTYPE, LexemeFlag
from fastcoref._document import Document
from fastcoref.training._front_end.word_lists import hashed

SENTENCES = [
    "The ferry left the pier at 5|pm|.",
    "Ida Roux saw a non-stop train near Oslo|.",
    "She did|nt wave|, and the well|-|known guard did|nt care|!",
    "Was it a non-event for Tom|?",
    "It weighed 3 cwt. and cost J. Roux a lot|.",
    'He said|, "|The boat is late|.|"',
    "They sold 9 cwt. of tea to the King by 6|pm|.",
    "We met Ida (|the pilot|) in Bergen|.",
]


def document(sentences):
    tokens, spacing = [], []
    for sentence in sentences:
        tokens.append(sentence.replace("|", " ").split())
        for run in sentence.split():
            spacing += [""] * run.count("|") + [" "]
    return Document(sentences=tokens, spacing=spacing)


def treebank():
    random = np.random.default_rng(0)
    return [document(random.permutation(SENTENCES).tolist()) for _ in range(60)]


def lexicon_arrays():
    """Knows two verbs of saying."""
    lexemes = np.zeros(2, dtype=LEXEME_DTYPE)
    lexemes["flags"] = LexemeFlag.SPEECH_VERB
    return {"keys": hashed(["asked", "said"])} | {name: lexemes[name].copy() for name in LEXEME_DTYPE.names}
