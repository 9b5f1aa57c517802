"""Trains a two-layer BILOU tagger as two averaged sparse perceptrons."""

from collections.abc import Callable, Sequence

import numpy as np

from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.marks.chunker import Chunker
from fastcoref._core.text.analysis import Analysis
from fastcoref._util.arrays import Array
from fastcoref.training._linear.kernels import Rows, kernel, quantised

Chunks = Sequence[tuple[int, int, int]]

EPOCHS = 4
MARGIN = 2.0  # an update is made until the true label wins by this much
STEP = 0.03


@kernel
def perceptron(rows: Rows, labels: Array, order: Array, n_slots: int, n_labels: int) -> Array:
    """The averaged weights after one update for each row in `order`."""
    weights = np.zeros((n_slots, n_labels), np.float32)
    lags = np.zeros((n_slots, n_labels), np.float32)  # of the average behind the weights
    scores = np.empty(n_labels, np.float32)
    for time, row in enumerate(order):
        slots, true = rows.slots[rows.bounds[row] : rows.bounds[row + 1]], labels[row]
        scores[:] = 0
        for slot in slots:
            for label in range(n_labels):
                scores[label] += weights[slot, label]
        scores[true] -= MARGIN
        guess = scores.argmax()
        if guess != true:
            lag = STEP * time / len(order)
            for slot in slots:
                weights[slot, true] += STEP
                weights[slot, guess] -= STEP
                lags[slot, true] += lag
                lags[slot, guess] -= lag
    averaged: Array = weights - lags
    return averaged


def train_chunker(
    build: Callable[[Array], Chunker],
    shape: tuple[int, int],
    examples: Sequence[tuple[Analysis, Chunks]],
    seed: int,
) -> Array:
    """The table, of the given shape, for the tagger that `build` makes from one."""
    random = np.random.default_rng(seed)
    table = np.zeros(shape, np.int16)
    n_labels = shape[1] // 2
    for layer in range(2):
        chunker, rows = build(table.copy()), FeatureRows()
        labels = np.concatenate(
            [
                chunker.training_rows(
                    analysis, chunks, rows, chunker.first_layer(analysis) if layer else None
                )
                for analysis, chunks in examples
            ]
        )
        order = np.concatenate([random.permutation(len(labels)) for _ in range(EPOCHS)])
        weights = perceptron(Rows(*rows.arrays()), labels, order, shape[0], n_labels)
        table[:, layer * n_labels : (layer + 1) * n_labels] = quantised(weights)
    return table
