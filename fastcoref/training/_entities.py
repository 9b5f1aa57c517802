"""Trains the entity ranker on the clusters that the resolver itself builds, errors and all."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fastcoref._arrays import Array
from fastcoref._core.linker import SCORE_ONE
from fastcoref._core.ranker import Trace
from fastcoref._decoding import Decoder
from fastcoref._settings import Decoding

from ._links import INVALID
from ._sparse import Rows, Table, descend, empty_table, kernel, quantised, row_score, softmax
from ._tuning import HeldOut

N_BITS = 14
EPOCHS = 4
RATE = 0.05
DAMPING = 2.0
DECAY = 0.001
NEGLIGIBLE = 1e-3


class Decisions(NamedTuple):
    """Decision d has the options bounds[d]:bounds[d + 1], besides that of starting a new entity."""

    bounds: Array
    rows: Rows
    masses: Array
    right: Array


def collect_decisions(fold: HeldOut, decoding: Decoding) -> Decisions:
    """An option is right if its best link is."""
    decoder, trace = Decoder("joint", fold.arrays, fold.design, decoding), Trace()
    ends = []
    for scored in fold.scored:
        decoder.link(scored, trace=trace)
        ends.append(len(trace.rows))
    offers, sizes = trace.offers(), [len(document.matches) for document in fold.documents]
    entities = np.array(
        [gold.entity if gold else INVALID for own in fold.documents for gold in own.matches], int
    )
    first = np.repeat(np.cumsum(sizes) - sizes, np.diff(ends, prepend=0))
    anaphors, antecedents = first + offers["anaphor"], first + offers["antecedent"]
    return Decisions(
        np.r_[np.flatnonzero(np.diff(anaphors, prepend=-1)), len(offers)],
        Rows(*trace.rows.arrays()),
        offers["mass"] / SCORE_ONE,
        (entities[anaphors] == entities[antecedents]) & (entities[anaphors] != INVALID),
    )


@kernel
def rank_options(table: Table, decisions: Decisions, order: Array, rate: float, decay: float) -> None:
    for decision in order:
        first, count = decisions.bounds[decision], decisions.bounds[decision + 1] - decisions.bounds[decision]
        guessed, true = np.zeros(count + 1), np.full(count + 1, -np.inf)
        for place in range(count):
            row = first + place
            guessed[place] = decisions.masses[row] + row_score(table.weights, decisions.rows, row, 0)
            if decisions.right[row]:
                true[place] = guessed[place]
        if not decisions.right[first : first + count].any():
            true[count] = 0
        softmax(guessed)
        softmax(true)
        for place in range(count):
            if abs(guessed[place] - true[place]) > NEGLIGIBLE:
                descend(table, decisions.rows, first + place, 0, guessed[place] - true[place], rate, decay)


def _train(parts: Sequence[Decisions], seed: int) -> Array:
    table, random = empty_table(N_BITS, 1, DAMPING), np.random.default_rng(seed)
    total = np.zeros_like(table.weights)
    for _ in range(EPOCHS):
        for part in parts:
            rank_options(table, part, random.permutation(len(part.bounds) - 1), RATE, DECAY)
            total += table.weights
    return quantised(total / max(EPOCHS * len(parts), 1))


def train_ranker(folds: Sequence[HeldOut], decoding: Decoding, seed: int) -> Array:
    """Return the ranker's weights, and give each fold a ranker that learned from the other folds."""
    for fold in folds:
        fold.design = replace(fold.design, ranked_entities=True)
        fold.arrays["entities"] = _train([], seed)
    parts = [collect_decisions(fold, decoding) for fold in folds]
    for number, fold in enumerate(folds):
        fold.arrays["entities"] = _train([*parts[:number], *parts[number + 1 :]], seed)
    return _train(parts, seed)
