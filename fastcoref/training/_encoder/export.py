"""Rounds a student to the integer arrays that the compiled encoder reads."""

import numpy as np
import torch
from torch import Tensor, nn

from fastcoref._core.encoder.spellings import Field
from fastcoref._core.neural.layers import FIXED_POINT
from fastcoref._util.arrays import Array, prefixed
from fastcoref.training._encoder.linker import Linker
from fastcoref.training._encoder.student import Student
from fastcoref.training._quantised import quantised_layer, rounded

UNCLIPPED = 99.999  # the percentile of the word table's entries that its bytes must reach
# The kernels get a logistic function from tanh. The third is the candidates.
HALVED_GATES = (0.5, 0.5, 1.0, 0.5)


def _array(weights: Tensor) -> Array:
    return np.asarray(weights.detach().cpu().numpy(), np.float64)


def _values(weights: Tensor, one: str = "value") -> Array:
    return rounded(_array(weights) * FIXED_POINT[one], np.int16)


def _layer(name: str, linear: nn.Linear, factors: Array | float = 1.0) -> dict[str, Array]:
    bias = np.zeros(linear.out_features) if linear.bias is None else _array(linear.bias)
    return prefixed(
        name, quantised_layer(_array(linear.weight).T * factors, bias * factors, FIXED_POINT["value"])
    )


def _score(name: str, out: nn.Linear) -> dict[str, Array]:
    return {f"{name}.out": _values(out.weight[0], "out"), f"{name}.out_bias": _values(out.bias, "sum")}


def network_arrays(student: Student, scheme: str, speakers: Array) -> dict[str, Array]:
    """`speakers` are the weights of the ranker for quotations, which is trained apart."""
    linker = linker_arrays(student.linkers[scheme]) | {"speakers": speakers}
    return prefixed("encoder", encoder_arrays(student)) | prefixed("linker", linker)


def encoder_arrays(student: Student) -> dict[str, Array]:
    """What the schemes share."""
    table, word_rows = _array(student.table), student.vocabulary.word_rows
    table[word_rows[:, Field.FIELD_WORD]] = table[word_rows].sum(axis=1)
    table *= FIXED_POINT["value"]
    scale = np.ceil(np.percentile(np.abs(table), UNCLIPPED) / np.iinfo(np.int8).max)
    arrays = {
        "keys": student.vocabulary.keys,
        "table": rounded(table / scale, np.int8),
        "table_scale": np.array([scale], np.int16),
        "facts": _values(torch.vstack([student.facts.weight.T, student.facts.bias])),
    }
    halved = np.repeat(HALVED_GATES, student.lstm.hidden_size)
    for number, direction in enumerate(student.lstm.all_weights):
        by_input, by_state, *biases = map(_array, direction)
        matrix = np.vstack([by_input.T, by_state.T]) * halved
        arrays |= prefixed(
            f"lstm{number}", quantised_layer(matrix, np.sum(biases, axis=0) * halved, FIXED_POINT["value"])
        )
    for name in ("tags", "types", "relations"):
        arrays |= _layer(name, getattr(student, name))
    return arrays


def query_factors(linker: Linker) -> Array:
    """The kernels do not scale the dot product."""
    return np.where(np.arange(linker.query.out_features) < linker.size.key, linker.size.key**-0.5, 1.0)


def linker_arrays(linker: Linker) -> dict[str, Array]:
    arrays = {
        "edge_offsets": _values(torch.vstack(list(linker.edge_offsets))),
        "edge_outs": _values(torch.vstack([out.weight for out in linker.edge_out]), "out"),
    }
    for name in ("head", "edge_query", "edge_key", "mention", "key"):
        arrays |= _layer(name, getattr(linker, name))
    arrays |= _layer("query", linker.query, query_factors(linker))
    for number, own in enumerate(linker.rounds):
        name = f"round{number}"
        arrays |= (
            _layer(f"{name}.sides", own.sides)
            | _layer(f"{name}.product", own.product)
            | _score(name, own.out)
        )
        arrays[f"{name}.facts"] = _values(own.facts.weight.T)
    for number, gate in enumerate(linker.gates, 1):
        arrays |= _layer(f"round{number}.gate", gate, HALVED_GATES[0])
    return arrays | _score("head", linker.head_out)
