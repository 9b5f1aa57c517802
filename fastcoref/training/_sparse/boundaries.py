"""Trains the classifier that widens heads to whole mentions."""

from collections.abc import Sequence

import numpy as np

from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.sparse.boundaries import Boundaries
from fastcoref._store.settings import SparseSettings
from fastcoref._util.arrays import Array
from fastcoref.training._linear.kernels import (
    Rows,
    Table,
    descend,
    empty_table,
    kernel,
    quantised,
    row_score,
    sigmoid,
    softmax,
)
from fastcoref.training._sparse.links import Prepared

N_BITS = 18
EPOCHS = 5
RATE = 0.15
DECAY = 0.001
DAMPING = 0.5
NEGLIGIBLE = 1e-3


@kernel
def rank_places(table: Table, rows: Rows, sides: Array) -> None:
    """A softmax over all the places where a side could stop."""
    for first, true, end in sides:
        chances = np.empty(end - first)
        for row in range(first, end):
            chances[row - first] = row_score(table.weights, rows, row, 0)
        softmax(chances)
        chances[true - first] -= 1
        for row in range(first, end):
            if abs(chances[row - first]) > NEGLIGIBLE:
                descend(table, rows, row, 0, chances[row - first])


@kernel
def classify_places(table: Table, rows: Rows, sides: Array) -> None:
    """The paper's examples: each token inside the mention, and the first one outside."""
    for first, true, _ in sides:
        for row in range(first, true + 1):
            gradient = sigmoid(row_score(table.weights, rows, row, 0)) - (row == true)
            descend(table, rows, row, 0, gradient)


def train_boundaries(documents: Sequence[Prepared], sparse: SparseSettings, seed: int) -> Array:
    table, rows = empty_table(N_BITS, 1, DAMPING, RATE, DECAY), FeatureRows()
    blank = Boundaries({"boundaries": quantised(table.weights)}, sparse.groups, sparse.ranked_boundaries)
    sides = []
    for document in documents:
        extents = [(index, *gold.extent) for index, gold in enumerate(document.matches) if gold]
        sides += blank.training_rows(document.shortlists.found, extents, rows)
    random, features = np.random.default_rng(seed), Rows(*rows.arrays())
    learn = rank_places if sparse.ranked_boundaries else classify_places
    for _ in range(EPOCHS):
        learn(table, features, random.permutation(np.array(sides, np.int64).reshape(-1, 3)))
    return quantised(table.weights)
