"""A student in floats from a model's integer arrays: the inverse of export.py."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from fastcoref._core.encoder.spellings import Field
from fastcoref._util.arrays import Array, Arrays, require, section
from fastcoref.training._encoder.layout import (
    VALUE,
    Layer,
    Layout,
    Values,
    encoder_layout,
    linker_layout,
    state_scale,
)
from fastcoref.training._encoder.student import Student
from fastcoref.training._encoder.vocabulary import N_FIELDS, Spelled, Vocabulary
from fastcoref.training._quantised import restored_layer


def _share_out(values: Array, parts: Sequence[Tensor], axis: int = 0) -> None:
    pieces = torch.tensor(values).split([part.shape[axis] for part in parts], axis)
    for part, piece in zip(parts, pieces, strict=True):
        part.detach().copy_(piece)


def _set_layer(layer: Layer, arrays: Arrays) -> None:
    matrix, bias = (own / layer.factors for own in restored_layer(arrays, VALUE))
    matrix /= layer.given.reach[:, None]
    _share_out(matrix.T, layer.weights, axis=1)
    for part in layer.biases:
        _share_out((bias + layer.shift - layer.given.centre @ matrix) / len(layer.biases), [part])


def _set(layout: Layout, arrays: Arrays) -> None:
    for name, own in layout.items():
        if isinstance(own, Layer):
            _set_layer(own, section(arrays, name))
        elif isinstance(own, Values):
            _share_out(arrays[name][: sum(map(len, own.rows))] / own.one, own.rows)


def restored(size: str, models: Mapping[str, Arrays], spelled: Spelled) -> Student:
    """The models, by scheme, share an encoder. The words `spelled` are parted from their affixes."""
    arrays = section(next(iter(models.values())), "encoder")
    rows = Vocabulary(arrays["keys"], np.empty(0)).rows(spelled.keys)[:, : Field.FIELD_SHAPE]
    rows = np.unique(rows, axis=0)
    rows = rows[np.unique(rows[:, Field.FIELD_WORD], return_index=True)[1]]
    rows = rows[rows[:, Field.FIELD_WORD] >= N_FIELDS]
    student = Student(size, Vocabulary(arrays["keys"], rows), tuple(models))
    table = arrays["table"] * (arrays["table_scale"] / VALUE)
    table[rows[:, Field.FIELD_WORD]] -= table[rows[:, Field.FIELD_PREFIX :]].sum(axis=1)
    _share_out(table, [student.table])
    if ranges := list(student.buffers()):
        _share_out(require(arrays, "ranges", np.float32, tuple(torch.hstack(ranges).shape)), ranges, axis=1)
    _set(encoder_layout(student), arrays)
    for scheme, model in models.items():
        _set(linker_layout(student.linkers[scheme], state_scale(student)), section(model, "linker"))
    return student
