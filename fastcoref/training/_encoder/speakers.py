"""Fits the ranker that chooses a quotation's speaker."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack

from fastcoref._core.base.doc import Doc
from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.rules.rules import Rules
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._document import Span
from fastcoref._engine.encoder import ALL_RULES, EncoderScorer
from fastcoref._util.arrays import Array
from fastcoref.training._linear.kernels import quantised

N_SLOTS = 1 << 13
# An option's features depend on the speakers chosen before it, so each round lists them anew. The last few
# lists are fitted together, since the fit to any one is unsteady.
N_ROUNDS, N_KEPT = 5, 3
RIDGE = 8


class Conversation(NamedTuple):
    """In tokens."""

    doc: Doc
    speakers: Mapping[Span, str]  # the entity that speaks each quotation
    heads: Mapping[int, str]  # the entity of the shortest mention around each token


class _Choice(NamedTuple):
    features: csr_array  # a row for each option
    right: Array


def blank_speakers() -> Array:
    return np.zeros((N_SLOTS, 1), np.int16)


def _choices(scorer: EncoderScorer, conversation: Conversation) -> Iterator[_Choice]:
    rows, reading = FeatureRows(), scorer.read(conversation.doc)
    scored = reading.score(reading.heads())
    candidates, options = scored.candidates, reading.ruling.speaker_rows(scored, rows)
    bounds, slots = rows.arrays()
    features = csr_array((np.ones(len(slots)), slots, bounds), (len(options), N_SLOTS))
    entities = np.array([conversation.heads.get(anchor, "") for anchor in candidates.array()["anchor"]])
    for start, end in np.unique(options[:, :2], axis=0).tolist():
        within = (own for span, own in conversation.speakers.items() if span[0] < end and start < span[1])
        own = np.flatnonzero(options[:, 0] == start)
        if (right := entities[options[own, 2]] == next(within, None)).any():
            yield _Choice(features[own], right)


def _fitted(choices: Sequence[_Choice]) -> Array:
    """By the likelihood of all the right options together."""
    features, right = vstack([own.features for own in choices]), np.hstack([own.right for own in choices])
    owners = np.repeat(np.arange(len(choices)), [len(own.right) for own in choices])

    def loss(weights: Array) -> tuple[float, Array]:
        odds = np.exp(features @ weights)
        total, of_right = np.bincount(owners, odds), np.bincount(owners, odds * right)
        slopes = odds / total[owners] - odds * right / of_right[owners]
        value = np.log(total / of_right).sum() + RIDGE * weights @ weights / 2
        return value, features.T @ slopes + RIDGE * weights

    return quantised(minimize(loss, np.zeros(N_SLOTS), jac=True, method="L-BFGS-B").x[:, None])


def _in_paragraphs(conversation: Conversation, lexicon: Lexicon) -> Conversation:
    """LitBank has lost its paragraphs. This puts one before each sentence that a new speaker opens."""
    doc, speeches = conversation.doc, sorted(conversation.speakers.items())
    firsts, turns = doc.sentence_array()[:-1].tolist(), pairwise(speeches)
    breaks = {start for (_, before), ((start, _), own) in turns if own != before}.intersection(firsts)
    text, spans = "", []
    for token, (start, end) in enumerate(zip(*doc.token_offsets(), strict=True)):
        text += ("\n\n" if token in breaks else " ") + doc.text[start:end]
        spans.append((len(text) - (end - start), len(text)))
    printed = Doc.from_spans(text, spans, firsts)
    lexicon.look_up(printed)
    return conversation._replace(doc=printed)


def train_speakers(scorer: EncoderScorer, conversations: Sequence[Conversation], lexicon: Lexicon) -> Array:
    texts = [*conversations, *(_in_paragraphs(own, lexicon) for own in conversations)]
    weights, lists = blank_speakers(), deque[list[_Choice]](maxlen=N_KEPT)
    for _ in range(N_ROUNDS):
        ranking = scorer._replace(rules=Rules(weights, ALL_RULES))
        lists.append([own for text in texts for own in _choices(ranking, text)])
        weights = _fitted([own for listed in lists for own in listed])
    return weights
