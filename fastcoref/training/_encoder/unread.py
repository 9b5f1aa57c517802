"""Judges an encoder's replacements by a teacher's labels, for documents that it did not read."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fastcoref._core.base.doc import norm_hash
from fastcoref._engine.model import Model
from fastcoref._engine.stages import run_stages
from fastcoref._util.arrays import Array
from fastcoref.training._calibration.replacements import labelled_options
from fastcoref.training._encoder.corpus import SENTENCE, Corpus

JUDGE = "gum"  # the scheme that labels every entity
SHORT_TEXTS = (2, 1, 3)  # sentences, in turn
_PERSONAL = np.array([norm_hash(own) for own in "he him his she her they them their its".split()], np.uint64)  # noqa: SIM905


def _entities(corpus: Corpus) -> Array:
    """For each token that heads a mention, the first head of its cluster. Otherwise -1."""
    back = corpus.labels[JUDGE]["back"]
    return np.where(back < 0, -1, np.arange(len(back)) - back)


def _in_pieces(corpus: Corpus) -> Corpus:
    firsts = np.flatnonzero(corpus.flags & SENTENCE)
    chosen = np.cumsum(np.resize(SHORT_TEXTS, len(firsts)))
    return replace(corpus, bounds=np.union1d(firsts[chosen[chosen < len(firsts)]], corpus.bounds))


def options_of(model: Model, corpus: Corpus) -> Iterator[Array]:
    """Of each document, and of short pieces like most first tries, where no entity opens with a pronoun."""
    entities = _entities(corpus)
    for texts in (corpus, _in_pieces(corpus)):
        for (start, end), doc in zip(pairwise(texts.bounds.tolist()), texts.docs(), strict=True):
            own = entities[start:end]
            numbers, firsts = np.unique(own, return_index=True)
            if (
                texts is corpus
                or not np.isin(doc.token_array()["norm"][firsts[numbers >= 0]], _PERSONAL).any()
            ):
                model.front_end.lexicon.look_up(doc)
                outcome = run_stages(model.scorer.read(doc), model.decoder, model.calibrator)
                yield labelled_options(outcome, own[outcome.scored.candidates.array()["anchor"]].tolist())
