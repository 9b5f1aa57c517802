"""Documents with trees written by hand, so that a test does not depend on the parser."""

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.base.symbols import label_id, tag_id
from fastcoref._core.mentions.candidates import TRAITS_DTYPE
from fastcoref._core.mentions.heads import Heads
from fastcoref._core.mentions.mentions import Mentions
from fastcoref._engine.scoring import Scored


def analysed(resolver, *sentences):
    """Each token is `word/tag/head/label`, with heads counted from 1 in the sentence and 0 for the root."""
    rows = [[token.split("/") for token in sentence.split()] for sentence in sentences]
    doc = Doc.from_sentences([[word for word, *_ in sentence] for sentence in rows])
    tags, heads, labels = [], [], []
    for sentence in rows:
        start = len(tags)
        for index, (_, tag, head, label) in enumerate(sentence):
            tags.append(tag_id(tag))
            heads.append(start + (int(head) - 1 if int(head) else index))
            labels.append(label_id(label))
    resolver._model.front_end.lexicon.look_up(doc)
    doc.set_syntax(tags, heads, labels)
    return resolver._model.front_end.analyse(doc)


def noun_phrases(text):
    heads = Heads(text)
    heads.add_noun_phrases()
    return Mentions(heads)


def words_of(text, span):
    return " ".join(text.doc.text.split(" ")[slice(*span)])


def records(found):
    """A dictionary for each candidate, with its head and extent as spans."""
    rows = (dict(zip(TRAITS_DTYPE.names, row, strict=True)) for row in found.array().tolist())
    return [
        row | {"head": (row["head_start"], row["head_end"]), "extent": (row["start"], row["end"])}
        for row in rows
    ]


def scored_with(shortlists, link_scores):
    return Scored(
        shortlists.found, *shortlists.arrays(), np.zeros(len(shortlists.found), np.int32), link_scores
    )
