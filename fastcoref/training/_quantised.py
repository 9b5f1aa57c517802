"""Rounds a trained layer to the integers that the kernels read."""

import numpy as np

from fastcoref._core.neural.layers import FIXED_POINT, column_loads
from fastcoref._util.arrays import Array, Arrays


def rounded(values: Array, dtype: type[np.signedinteger]) -> Array:
    limit = np.iinfo(dtype).max
    integers: Array = np.clip(np.rint(values), -limit, limit).astype(dtype)
    return integers


def quantised_layer(
    matrix: Array, bias: Array, one: int, usual: Array | None = None, groups: int = 2
) -> dict[str, Array]:
    """Each column gets the smallest multiplier with which its weights fit their range.

    The matrix is [input, column], and `one` is the integer that is to stand for an output of 1.0.
    At the `usual` input, the bias makes up for the rounding of the weights. More `groups`, as `column_loads`
    counts them, make AVX2 faster and the weights coarser.
    """
    step = FIXED_POINT["activation"] / (one * FIXED_POINT["multiplier"])
    largest = np.maximum(np.abs(matrix).max(axis=0), 1e-2)
    multipliers = np.ceil(largest.astype(np.float64) / (FIXED_POINT["weight"] * step))
    while (
        excess := column_loads(weights := rounded(matrix / (multipliers * step), np.int8), groups) > 1
    ).any():
        multipliers += excess
    if usual is not None:
        bias = bias + usual @ (matrix - weights * multipliers * step)
    return {
        "weights": weights,
        "bias": rounded(bias * FIXED_POINT["activation"] / (multipliers * step), np.int32),
        "multipliers": rounded(multipliers, np.int32),
    }


def restored_layer(arrays: Arrays, one: int) -> tuple[Array, Array]:
    """The matrix and the bias that a quantised layer stands for."""
    steps = arrays["multipliers"] / (one * FIXED_POINT["multiplier"])
    return arrays["weights"] * steps * FIXED_POINT["activation"], arrays["bias"] * steps
