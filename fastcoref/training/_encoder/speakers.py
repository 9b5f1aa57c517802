"""Fits the ranker that chooses a quotation's speaker."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack

from fastcoref._core.base.doc import Doc
from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.rules.rules import Rules
from fastcoref._document import Span
from fastcoref._engine.encoder import ALL_RULES, EncoderScorer
from fastcoref._util.arrays import Array
from fastcoref.training._linear.kernels import quantised

N_SLOTS = 1 << 13
N_ROUNDS = 3  # an option's features depend on the speakers chosen before it, so each round lists them anew
RIDGE = 4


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


def train_speakers(scorer: EncoderScorer, conversations: Sequence[Conversation]) -> Array:
    weights = blank_speakers()
    for _ in range(N_ROUNDS):
        ranking = scorer._replace(rules=Rules(weights, ALL_RULES))
        weights = _fitted([own for text in conversations for own in _choices(ranking, text)])
    return weights
