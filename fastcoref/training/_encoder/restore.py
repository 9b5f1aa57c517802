"""A student in floats from a model's integer arrays: the inverse of export.py."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from fastcoref._core.encoder.spellings import Field
from fastcoref._core.neural.layers import FIXED_POINT
from fastcoref._util.arrays import Array, Arrays, section
from fastcoref.training._encoder.export import HALVED_GATES, query_factors
from fastcoref.training._encoder.linker import REACHES, Linker
from fastcoref.training._encoder.student import Student
from fastcoref.training._encoder.vocabulary import N_FIELDS, Spelled, Vocabulary
from fastcoref.training._quantised import restored_layer


def _set(weights: Tensor, values: Array) -> None:
    weights.data.copy_(torch.tensor(values).view_as(weights))


def _set_layer(linear: nn.Linear, arrays: Arrays, name: str, factors: Array | float = 1.0) -> None:
    matrix, bias = restored_layer(section(arrays, name), FIXED_POINT["value"])
    _set(linear.weight, (matrix / factors).T)
    if linear.bias is not None:
        _set(linear.bias, bias / factors)


def _set_score(out: nn.Linear, arrays: Arrays, name: str) -> None:
    _set(out.weight, arrays[f"{name}.out"] / FIXED_POINT["out"])
    _set(out.bias, arrays[f"{name}.out_bias"] / FIXED_POINT["sum"])


def _set_linker(linker: Linker, arrays: Arrays) -> None:
    for side, offsets in enumerate(np.split(arrays["edge_offsets"], REACHES[:1])):
        _set(linker.edge_offsets[side], offsets / FIXED_POINT["value"])
        _set(linker.edge_out[side].weight, arrays["edge_outs"][side] / FIXED_POINT["out"])
    for name in ("head", "edge_query", "edge_key", "mention", "key"):
        _set_layer(getattr(linker, name), arrays, name)
    _set_layer(linker.query, arrays, "query", query_factors(linker))
    _set_score(linker.head_out, arrays, "head")
    for number, own in enumerate(linker.rounds):
        _set_layer(own.sides, arrays, f"round{number}.sides")
        _set_layer(own.product, arrays, f"round{number}.product")
        _set_score(own.out, arrays, f"round{number}")
        _set(own.facts.weight, arrays[f"round{number}.facts"].T / FIXED_POINT["value"])
    for number, gate in enumerate(linker.gates, 1):
        _set_layer(gate, arrays, f"round{number}.gate", HALVED_GATES[0])


def restored(size: str, models: Mapping[str, Arrays], spelled: Spelled) -> Student:
    """The models, by scheme, share an encoder. The words `spelled` are parted from their affixes."""
    arrays = section(next(iter(models.values())), "encoder")
    rows = np.unique(
        Vocabulary(arrays["keys"], np.empty(0)).rows(spelled.keys)[:, : Field.FIELD_SHAPE], axis=0
    )
    rows = rows[np.unique(rows[:, Field.FIELD_WORD], return_index=True)[1]]
    rows = rows[rows[:, Field.FIELD_WORD] >= N_FIELDS]
    student = Student(size, Vocabulary(arrays["keys"], rows), tuple(models))
    table = arrays["table"] * (arrays["table_scale"] / FIXED_POINT["value"])
    table[rows[:, Field.FIELD_WORD]] -= table[rows[:, Field.FIELD_PREFIX :]].sum(axis=1)
    _set(student.table, table)
    _set(student.facts.weight, arrays["facts"][:-1].T / FIXED_POINT["value"])
    _set(student.facts.bias, arrays["facts"][-1] / FIXED_POINT["value"])
    halved = np.repeat(HALVED_GATES, student.lstm.hidden_size)
    for number, (by_input, by_state, *biases) in enumerate(student.lstm.all_weights):
        matrix, bias = restored_layer(section(arrays, f"lstm{number}"), FIXED_POINT["value"])
        for weights, part in zip((by_input, by_state), np.split(matrix, by_input.shape[1:]), strict=True):
            _set(weights, (part / halved).T)
        for weights in biases:
            _set(weights, bias / halved / len(biases))
    for name in ("tags", "types", "relations"):
        _set_layer(getattr(student, name), arrays, name)
    for scheme, model in models.items():
        _set_linker(student.linkers[scheme], section(model, "linker"))
    return student
