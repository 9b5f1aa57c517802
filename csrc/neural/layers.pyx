"""Layers of 8-bit weights: checked, and laid out for the chosen instruction set as they are read."""
from libc.string cimport memcpy

from .lanes cimport OUT_ONE, VALUE_ONE, lanes_for
from .neural cimport (
    ACTIVATION_ONE, ACTIVATION_ZERO, GENTLE_LIMIT, GROUP, INSTRUCTION_SET_NAMES, MULTIPLIER_ONE, SUM_ONE, WEIGHT_LIMIT,
    best_instruction_set, kernels_for,
)

import os

import numpy as np

from fastcoref._util.arrays import damaged, require

INSTRUCTION_SETS = tuple([INSTRUCTION_SET_NAMES[number].decode() for number in range(best_instruction_set() + 1)])
MAX_BIAS = 1 << 28  # with MAX_DEPTH, it keeps every sum within 32 bits
# The integers that stand for 1.0, and the largest weight.
FIXED_POINT = {
    "sum": SUM_ONE, "value": VALUE_ONE, "out": OUT_ONE, "multiplier": MULTIPLIER_ONE, "activation": ACTIVATION_ONE,
    "weight": WEIGHT_LIMIT,
}


def chosen_instruction_set(name=None):
    if name is None:
        return INSTRUCTION_SETS[0 if os.environ.get("FASTCOREF_PORTABLE") == "1" else len(INSTRUCTION_SETS) - 1]
    if name not in INSTRUCTION_SETS:
        raise ValueError(f"This processor cannot run {name!r}. Choose one of {INSTRUCTION_SETS}.")
    return name


cdef Processor processor_for(instruction_set) except *:
    cdef int number = INSTRUCTION_SETS.index(chosen_instruction_set(instruction_set))
    cdef Processor processor
    processor.kernels, processor.lanes = kernels_for(number), lanes_for(number)
    return processor


def column_loads(matrix):
    """How much of its range each column of weights uses. Up to 1, AVX2 takes its faster path."""
    lanes = matrix.reshape(-1, 2, GROUP // 2, 2, matrix.shape[1])  # as [step, group, lane, row, column]
    sums = [np.maximum(sign * lanes, 0).sum(axis=(1, 3)).max(axis=(0, 1)) for sign in (1, -1)]
    return np.maximum(np.maximum(*sums) / GENTLE_LIMIT, np.abs(matrix).max(axis=0) / WEIGHT_LIMIT)


cdef int pack_weights(Kernels* kernels, matrix, Aligned[int8_t]& packed) except -1:
    padded = np.zeros((whole_panels(matrix.shape[1]), len(matrix)), np.int8)
    padded[:matrix.shape[1]] = matrix.T
    cdef const int8_t[:, ::1] columns = padded
    cdef int column, n_columns = columns.shape[0], depth = columns.shape[1]
    packed.reset(n_columns * depth * kernels.weight_size)
    for column in range(n_columns):
        kernels.pack_column(&columns[column, 0], depth, column, packed.data())
    return 0


cdef int load_layer(
    Kernels* kernels, Layer* layer, arrays, str name, int depth, int state_width, int n_columns
) except -1:
    """`depth` and `state_width` are multiples of PANEL."""
    weights = require(arrays, f"{name}.weights", np.int8, (depth + state_width, n_columns))
    bias = require(arrays, f"{name}.bias", np.int32, (n_columns,))
    cdef const int32_t[::1] multipliers = require(arrays, f"{name}.multipliers", np.int32, (n_columns,))
    for values, limit in ((weights, WEIGHT_LIMIT), (bias, MAX_BIAS)):
        if values.min() < -limit or values.max() > limit:
            raise damaged(f"the layer {name!r} has values out of range")
    cdef const int32_t[::1] start = bias - ACTIVATION_ZERO * weights.sum(axis=0, dtype=np.int32)
    layer.depth, layer.n_columns = depth, whole_panels(n_columns)
    layer.gentle = column_loads(weights).max() <= 1
    layer.bias.reset(layer.n_columns)
    layer.multipliers.reset(layer.n_columns)
    memcpy(layer.bias.data(), &start[0], n_columns * sizeof(int32_t))
    memcpy(layer.multipliers.data(), &multipliers[0], n_columns * sizeof(int32_t))
    pack_weights(kernels, weights[:depth], layer.weights)
    if state_width:
        pack_weights(kernels, weights[depth:], layer.state_weights)
    return 0
