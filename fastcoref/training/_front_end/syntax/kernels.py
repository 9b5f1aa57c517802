"""The loops of the parser's training that NumPy cannot express as a few large operations."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from fastcoref._util.arrays import Array

Function = TypeVar("Function", bound=Callable[..., Any])

# Python's own floats would promote the arithmetic to double precision.
ZERO, QUARTER, HALF, ONE, TWO = (np.float32(value) for value in (0, 0.25, 0.5, 1, 2))


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function))


@compiled
def squash(x: Any) -> Any:
    """Two parabolas shaped like tanh, which integers compute in a few instructions."""
    x = min(max(x, -TWO), TWO)
    return x - x * abs(x) * QUARTER


@compiled
def squash_slope(x: Any) -> Any:
    return max(ONE - abs(x) * HALF, ZERO)


@compiled
def gate(x: Any) -> Any:
    return HALF + HALF * squash(x * HALF)


@compiled
def gate_slope(x: Any) -> Any:
    return QUARTER * squash_slope(x * HALF)


@compiled
def sum_rows(table: Array, rows: Array, sums: Array) -> None:
    """Add to each sum the table's rows that are listed for it. Row 0 stands for no row."""
    for item in range(len(rows)):
        for row in rows[item]:
            if row:
                for unit in range(table.shape[1]):
                    sums[item, unit] += table[row, unit]


@compiled
def spread_rows(d_table: Array, rows: Array, d_sums: Array) -> None:
    """The gradient of `sum_rows`."""
    for item in range(len(rows)):
        for row in rows[item]:
            if row:
                for unit in range(d_table.shape[1]):
                    d_table[row, unit] += d_sums[item, unit]


@compiled
def lstm_step(gates: Array, recurrent: Array, old_cells: Array, cells: Array, states: Array) -> None:
    """Advance some sentences by a token. A row of gates is: input, forget, output, candidate."""
    width = cells.shape[1]
    for row in range(len(gates)):
        sums = gates[row]
        for unit in range(4 * width):
            sums[unit] += recurrent[row, unit]
        admit, keep, show, candidate = sums, sums[width:], sums[2 * width :], sums[3 * width :]
        for unit in range(width):
            cells[row, unit] = gate(keep[unit]) * old_cells[row, unit] + gate(admit[unit]) * squash(
                candidate[unit]
            )
        for unit in range(width):
            states[row, unit] = gate(show[unit]) * squash(cells[row, unit])


@compiled
def lstm_step_back(gates: Array, old_cells: Array, cells: Array, d_states: Array, d_cells: Array) -> None:
    """Replace `gates` by their gradient, and take `d_cells` back by one token."""
    width = cells.shape[1]
    for row in range(len(gates)):
        sums = gates[row]
        admit, keep, show, candidate = sums, sums[width:], sums[2 * width :], sums[3 * width :]
        for unit in range(width):
            d_cells[row, unit] += d_states[row, unit] * gate(show[unit]) * squash_slope(cells[row, unit])
        for unit in range(width):
            show[unit] = d_states[row, unit] * squash(cells[row, unit]) * gate_slope(show[unit])
        for unit in range(width):
            admitted, value = admit[unit], candidate[unit]
            admit[unit] = d_cells[row, unit] * squash(value) * gate_slope(admitted)
            candidate[unit] = d_cells[row, unit] * gate(admitted) * squash_slope(value)
        for unit in range(width):
            kept = keep[unit]
            keep[unit] = d_cells[row, unit] * old_cells[row, unit] * gate_slope(kept)
            d_cells[row, unit] *= gate(kept)


@compiled
def head_softmax(scores: Array, heads: Array, buckets: Array, biases: Array, d_biases: Array) -> float:
    """The loss of one sentence's heads. Replaces `scores[dependent, head]` by their gradient.

    `biases[token]` holds what the token adds to an arc of each bucket: as its dependent, then as its head.
    """
    n_buckets = biases.shape[1] // 2
    loss = 0.0
    for dependent in range(len(scores)):
        row = scores[dependent]
        best = np.float32(-1e30)
        for head in range(len(row)):
            bucket = buckets[dependent, head]
            row[head] += biases[dependent, bucket] + biases[head, n_buckets + bucket]
            best = max(best, row[head])
        loss += best - row[heads[dependent]]
        total = ZERO
        for head in range(len(row)):
            # The floor keeps slow denormal numbers out of the gradients.
            row[head] = np.exp(max(row[head] - best, np.float32(-25)))
            total += row[head]
        loss += np.log(total)
        row[heads[dependent]] -= total
        for head in range(len(row)):
            bucket = buckets[dependent, head]
            row[head] /= total
            d_biases[dependent, bucket] += row[head]
            d_biases[head, n_buckets + bucket] += row[head]
    return loss


@compiled
def adam_rows(
    weights: Array, gradient: Array, mean: Array, square: Array, rows: Array, settings: tuple[Any, ...]
) -> None:
    """An Adam step on the given rows, whose gradient it then clears."""
    rate, shrink, mean_rate, square_rate = settings
    for row in rows:
        for unit in range(weights.shape[1]):
            slope = gradient[row, unit]
            mean[row, unit] += mean_rate * (slope - mean[row, unit])
            square[row, unit] += square_rate * (slope * slope - square[row, unit])
            step = rate * mean[row, unit] / (np.sqrt(square[row, unit]) + np.float32(1e-6))
            weights[row, unit] = shrink * weights[row, unit] - step
            gradient[row, unit] = ZERO
