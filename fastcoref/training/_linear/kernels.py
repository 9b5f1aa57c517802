"""Numba kernels for linear models over rows of hashed features."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numba
import numpy as np

from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._util.arrays import Array
from fastcoref.training._quantised import rounded

_Function = TypeVar("_Function", bound=Callable[..., object])


def kernel(function: _Function) -> _Function:
    compiled: _Function = numba.njit(cache=True, nogil=True)(function)
    return compiled


class Rows(NamedTuple):
    """Row r has the features `slots[bounds[r]:bounds[r + 1]]`."""

    bounds: Array
    slots: Array


class Table(NamedTuple):
    """Weights by slot and column, the sums of their squared gradients, and how AdaGrad moves them."""

    weights: Array
    squares: Array
    rate: float
    decay: float


def empty_table(n_bits: int, width: int, damping: float, rate: float, decay: float) -> Table:
    """A larger `damping` makes the first steps of each weight shorter, which holds back rare features."""
    shape = (1 << n_bits, width)
    return Table(np.zeros(shape, np.float32), np.full(shape, damping, np.float32), rate, decay)


def quantised(weights: Array) -> Array:
    return rounded(weights * SCORE_ONE, np.int16)


@kernel
def row_score(weights: Array, rows: Rows, row: int, column: int) -> float:
    score = 0.0
    for index in range(rows.bounds[row], rows.bounds[row + 1]):
        score += weights[rows.slots[index], column]
    return score


@kernel
def descend(table: Table, rows: Rows, row: int, column: int, gradient: float) -> None:
    """One AdaGrad step. Only the row's own weights decay, so a step costs no more than the row is long."""
    for index in range(rows.bounds[row], rows.bounds[row + 1]):
        slot = rows.slots[index]
        step = gradient + table.decay * table.weights[slot, column]
        table.squares[slot, column] += step * step
        table.weights[slot, column] -= table.rate * step / np.sqrt(table.squares[slot, column])


@kernel
def logistic_steps(table: Table, rows: Rows, labels: Array, order: Array) -> None:
    for row in order:
        gradient = sigmoid(row_score(table.weights, rows, row, 0)) - labels[row]
        descend(table, rows, row, 0, gradient)


@kernel
def softmax(scores: Array) -> None:
    scores -= scores.max()
    np.exp(scores, scores)
    scores /= scores.sum()


@kernel
def sigmoid(score: float) -> float:
    return float(1 / (1 + np.exp(-min(max(score, -30.0), 30.0))))
