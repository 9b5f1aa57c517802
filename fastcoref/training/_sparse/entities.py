"""Trains the entity ranker toward the CoNLL score, on the clusters that the resolver itself builds."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._core.sparse.ranker import Trace
from fastcoref._engine.decoding import DECODERS, Joining
from fastcoref._engine.sparse import sparse_joining
from fastcoref._engine.stages import run_stages
from fastcoref._store.settings import Decoding
from fastcoref._util.arrays import Array
from fastcoref.training._linear.kernels import (
    Rows,
    Table,
    descend,
    empty_table,
    kernel,
    quantised,
    row_score,
    softmax,
)
from fastcoref.training._sparse.gains import Worth, gains
from fastcoref.training._sparse.held_out import HeldOut

N_BITS = 14
EPOCHS = 4
RATE = 0.05
DAMPING = 2.0
DECAY = 0.001
NEGLIGIBLE = 1e-3
TILT = 0.5  # log odds for each unit of gain
LARGEST_GAIN = 5.0


class Decisions(NamedTuple):
    """Decision d has the options bounds[d]:bounds[d + 1], besides that of starting a new entity."""

    bounds: Array
    rows: Rows
    masses: Array
    gains: Array


def _ranked(fold: HeldOut, weights: Array, trace: Trace | None = None) -> Joining:
    return sparse_joining({"entities": weights}, replace(fold.sparse, ranked_entities=True), trace)


def collect_decisions(fold: HeldOut, decoding: Decoding) -> Decisions:
    trace, antecedents, bounds = Trace(), [], [0]
    decoder = DECODERS["joint"](decoding, _ranked(fold, _train([], seed=0), trace))
    for reading in fold.readings:
        antecedents.append(run_stages(reading, decoder).linked.antecedents)
        bounds.append(len(trace.rows))
    offers, worth = trace.offers(), Worth.in_corpus(fold.documents, fold.sparse.singletons)
    all_gains = [
        gain
        for document, own, (start, end) in zip(fold.documents, antecedents, pairwise(bounds), strict=True)
        for gain in gains(document, own, offers[start:end], worth)
    ]
    return Decisions(
        np.union1d(np.flatnonzero(np.diff(offers["anaphor"])) + 1, bounds),
        Rows(*trace.rows.arrays()),
        offers["mass"] / SCORE_ONE + decoding.cluster_offset,
        np.clip(all_gains, -LARGEST_GAIN, LARGEST_GAIN),
    )


@kernel
def rank_options(table: Table, decisions: Decisions, order: Array) -> None:
    """Move each decision's probabilities toward what they would be if tilted by the gains."""
    for decision in order:
        first, count = decisions.bounds[decision], decisions.bounds[decision + 1] - decisions.bounds[decision]
        guessed, tilted = np.zeros(count + 1), np.zeros(count + 1)
        for place in range(count):
            row = first + place
            guessed[place] = decisions.masses[row] + row_score(table.weights, decisions.rows, row, 0)
            tilted[place] = guessed[place] + TILT * decisions.gains[row]
        softmax(guessed)
        softmax(tilted)
        for place in range(count):
            gradient = (guessed[place] - tilted[place]) / TILT
            if abs(gradient) > NEGLIGIBLE:
                descend(table, decisions.rows, first + place, 0, gradient)


def _train(parts: Sequence[Decisions], seed: int) -> Array:
    table, random = empty_table(N_BITS, 1, DAMPING, RATE, DECAY), np.random.default_rng(seed)
    total = np.zeros_like(table.weights)
    for _ in range(EPOCHS):
        for part in parts:
            rank_options(table, part, random.permutation(len(part.bounds) - 1))
            total += table.weights
    return quantised(total / max(EPOCHS * len(parts), 1))


def train_ranker(folds: Sequence[HeldOut], decoding: Decoding, seed: int) -> Array:
    """Return the ranker's weights, and give each fold a ranker that learned from the other folds."""
    parts = [collect_decisions(fold, decoding) for fold in folds]
    for number, fold in enumerate(folds):
        fold.joining = _ranked(fold, _train([*parts[:number], *parts[number + 1 :]], seed))
    return _train(parts, seed)
