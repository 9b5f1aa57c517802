"""Analysed documents from tags alone, for the kernels that match words and need no model."""

import numpy as np

from fastcoref._core.base.doc import Doc, norm_hash
from fastcoref._core.base.symbols import label_id, tag_id
from fastcoref._core.text.analysis import Analysis
from fastcoref._core.text.lexicon import LEXEME_DTYPE, Lexicon

SINGULARS = {"boats": "boat", "ferries": "ferry", "mice": "mouse", "children": "child", "wolves": "wolf"}


def lexicon():
    blank = np.zeros(len(SINGULARS), LEXEME_DTYPE)
    arrays = {name: blank[name].copy() for name in LEXEME_DTYPE.names}
    arrays["keys"] = np.array([norm_hash(plural) for plural in SINGULARS], np.uint64)
    arrays["noun_lemma"][:] = [norm_hash(singular) % 2**32 for singular in SINGULARS.values()]
    return Lexicon(arrays)


LEXICON = lexicon()


def tagged(*sentences):
    """Each token is `word/tag`, or a bare noun. A leading `+` joins it to the token before."""
    text, spans, starts, tags = "", [], [], []
    for sentence in sentences:
        starts.append(len(spans))
        for token in sentence.split():
            word, _, tag = token.removeprefix("+").partition("/")
            text += word if token.startswith("+") else " " + word
            spans.append((len(text) - len(word), len(text)))
            tags.append(tag_id(tag or ("NNS" if word.lower() in SINGULARS else "NN")))
    doc = Doc.from_spans(text, spans, starts)
    LEXICON.look_up(doc)
    doc.set_syntax(tags, range(len(tags)), [label_id("root")] * len(tags))
    return Analysis(doc, LEXICON)
