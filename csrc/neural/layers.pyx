"""Layers of 8-bit weights: checked, and laid out for the chosen instruction set as they are read."""
from libc.string cimport memcpy

from .lanes cimport FRACTION_ONE, MAX_WIDTH, OUT_ONE, VALUE_ONE, lanes_for
from .neural cimport (
    ACTIVATION_ONE, ACTIVATION_ZERO, GENTLE_LIMIT, GROUP, INSTRUCTION_SET_NAMES, MAX_DEPTH, MULTIPLIER_ONE, SUM_ONE,
    WEIGHT_LIMIT, best_instruction_set, kernels_for,
)
from .transformer_loops cimport FINE_ONE, GAIN_ONE, GELU_ZERO, SOFTMAX_REACH

import os

import numpy as np

from fastcoref._util.arrays import damaged, require

INSTRUCTION_SETS = tuple([INSTRUCTION_SET_NAMES[number].decode() for number in range(best_instruction_set() + 1)])
MAX_BIAS = 1 << 28  # with MAX_DEPTH, it keeps every sum within 32 bits
# The integers that stand for 1.0, the largest weight, and the rest of what rounding a network must know.
FIXED_POINT = {
    "sum": SUM_ONE, "value": VALUE_ONE, "out": OUT_ONE, "multiplier": MULTIPLIER_ONE, "activation": ACTIVATION_ONE,
    "weight": WEIGHT_LIMIT, "fraction": FRACTION_ONE + 1, "fine": FINE_ONE, "gain": GAIN_ONE,
    "gelu_below": GELU_ZERO, "softmax_reach": SOFTMAX_REACH,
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
    processor.instruction_set = number
    processor.kernels, processor.lanes = kernels_for(number), lanes_for(number)
    return processor


cdef Py_ssize_t n_columns_of(arrays, str name) except -1:
    return len(require(arrays, f"{name}.bias", np.int32, (None,)))


cdef int checked_width(str what, Py_ssize_t width, int multiple, int most=MAX_WIDTH) except -1:
    if not 0 < width <= most or width % multiple:
        raise damaged(f"the width of {what} is {width}, not a multiple of {multiple} up to {most}")
    return width


cdef int count_of(arrays, name_of, int most) except -1:
    """Of some numbered layers. The first is taken for granted, since loading it will say if it is missing."""
    cdef int count = 1
    while name_of(count) in arrays:
        count += 1
    if count > most:
        raise damaged(f"it has {count} layers like {name_of(0)!r}, and the limit is {most}")
    return count


cdef int load_values(Aligned[int16_t]& values, arrays, str name, shape) except -1:
    cdef const int16_t[::1] stored = require(arrays, name, np.int16, shape).ravel()
    values.allot(len(stored))
    memcpy(values.data(), &stored[0], len(stored) * sizeof(int16_t))
    return 0


def column_loads(matrix, int groups=2):
    """How much of its range each column of weights uses. Up to 1, AVX2 can sum so many groups in 16 bits."""
    cdef const int8_t[:, ::1] weights = np.ascontiguousarray(matrix)
    cdef int16_t[:, ::1] totals = np.zeros((3, weights.shape[1]), np.int16)
    cdef Py_ssize_t first, lane, row, n = weights.shape[1]
    for first in range(0, weights.shape[0] - groups * GROUP + 1, groups * GROUP):
        for lane in range(0, GROUP, 2):
            for row in range(2 * groups):
                add_by_sign(&weights[first + row // 2 * GROUP + lane + row % 2, 0], n, &totals[0, 0], &totals[1, 0])
            keep_heaviest(&totals[0, 0], n, &totals[2, 0])
            keep_heaviest(&totals[1, 0], n, &totals[2, 0])
    largest = np.maximum(matrix.max(axis=0), -matrix.min(axis=0).astype(np.int16))
    return np.maximum(totals.base[2] / GENTLE_LIMIT, largest / WEIGHT_LIMIT)


cdef void add_by_sign(const int8_t* row, Py_ssize_t n, int16_t* positive, int16_t* negative) noexcept nogil:
    cdef Py_ssize_t column
    cdef int16_t weight, above
    for column in range(n):
        weight = row[column]
        above = weight if weight > 0 else 0
        positive[column] += above
        negative[column] += above - weight


cdef void keep_heaviest(int16_t* totals, Py_ssize_t n, int16_t* heaviest) noexcept nogil:
    """The totals then start again."""
    cdef Py_ssize_t column
    for column in range(n):
        heaviest[column], totals[column] = max(heaviest[column], totals[column]), 0


cdef int pack_weights(Kernels* kernels, matrix, Aligned[int8_t]& packed) except -1:
    cdef int depth = len(matrix), n_columns = whole_panels(matrix.shape[1])
    cdef int8_t[:, ::1] rows = np.zeros((depth, n_columns), np.int8)
    rows.base[:, :matrix.shape[1]] = matrix
    packed.allot(n_columns * depth * kernels.weight_size)
    kernels.pack_rows(&rows[0, 0], n_columns, depth, n_columns, packed.data())
    return 0


cdef int load_layer(
    Kernels* kernels, Layer* layer, arrays, str name, int depth, int state_width, int n_columns
) except -1:
    checked_width(f"the input of {name!r}", depth, PANEL, MAX_DEPTH)
    checked_width(f"the input and state of {name!r}", depth + state_width, PANEL, MAX_DEPTH)
    weights = require(arrays, f"{name}.weights", np.int8, (depth + state_width, n_columns))
    bias = require(arrays, f"{name}.bias", np.int32, (n_columns,))
    cdef const int32_t[::1] multipliers = require(arrays, f"{name}.multipliers", np.int32, (n_columns,))
    for values, limit in ((weights, WEIGHT_LIMIT), (bias, MAX_BIAS)):
        if values.min() < -limit or values.max() > limit:
            raise damaged(f"the layer {name!r} has values out of range")
    cdef const int32_t[::1] start = bias - ACTIVATION_ZERO * weights.sum(axis=0, dtype=np.int32)
    layer.depth, layer.n_columns = depth, whole_panels(n_columns)
    layer.gentle_groups = 4
    while layer.gentle_groups > 1 and column_loads(weights, layer.gentle_groups).max() > 1:
        layer.gentle_groups //= 2
    layer.bias.reset(layer.n_columns)
    layer.multipliers.reset(layer.n_columns)
    memcpy(layer.bias.data(), &start[0], n_columns * sizeof(int32_t))
    memcpy(layer.multipliers.data(), &multipliers[0], n_columns * sizeof(int32_t))
    pack_weights(kernels, weights[:depth], layer.weights)
    if state_width:
        pack_weights(kernels, weights[depth:], layer.state_weights)
    return 0
