"""Numba kernels for linear models over rows of hashed features."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numba
import numpy as np

from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._util.arrays import Array

_Function = TypeVar("_Function", bound=Callable[..., object])

ADAGRAD_FLOOR = 1e-6


def kernel(function: _Function) -> _Function:
    compiled: _Function = numba.njit(cache=True, nogil=True)(function)
    return compiled


class Rows(NamedTuple):
    """Row r has the features `slots[bounds[r]:bounds[r + 1]]`."""

    bounds: Array
    slots: Array


class Table(NamedTuple):
    """Weights by slot and column, and the sums of their squared gradients."""

    weights: Array
    squares: Array


def empty_table(n_bits: int, width: int, damping: float = ADAGRAD_FLOOR) -> Table:
    """A larger `damping` makes the first steps of each weight shorter, which holds back rare features."""
    shape = (1 << n_bits, width)
    return Table(np.zeros(shape, np.float32), np.full(shape, damping, np.float32))


def quantised(weights: Array) -> Array:
    limits = np.iinfo(np.int16)
    return np.asarray(np.clip(np.rint(weights * SCORE_ONE), limits.min, limits.max), np.int16)


@kernel
def row_score(weights: Array, rows: Rows, row: int, column: int) -> float:
    score = 0.0
    for index in range(rows.bounds[row], rows.bounds[row + 1]):
        score += weights[rows.slots[index], column]
    return score


@kernel
def descend(
    table: Table, rows: Rows, row: int, column: int, gradient: float, rate: float, decay: float
) -> None:
    """One AdaGrad step. Only the row's own weights decay, so a step costs no more than the row is long."""
    for index in range(rows.bounds[row], rows.bounds[row + 1]):
        slot = rows.slots[index]
        step = gradient + decay * table.weights[slot, column]
        table.squares[slot, column] += step * step
        table.weights[slot, column] -= rate * step / np.sqrt(table.squares[slot, column])


@kernel
def logistic_steps(table: Table, rows: Rows, labels: Array, order: Array, rate: float, decay: float) -> None:
    for row in order:
        gradient = sigmoid(row_score(table.weights, rows, row, 0)) - labels[row]
        descend(table, rows, row, 0, gradient, rate, decay)


@kernel
def softmax(scores: Array) -> None:
    scores -= scores.max()
    np.exp(scores, scores)
    scores /= scores.sum()


@kernel
def sigmoid(score: float) -> float:
    return float(1 / (1 + np.exp(-min(max(score, -30.0), 30.0))))
