"""Rounds a student to the integer arrays that the compiled encoder reads."""

import numpy as np
import torch

from fastcoref._core.encoder.spellings import Field
from fastcoref._util.arrays import Array, prefixed
from fastcoref.training._encoder.layout import (
    VALUE,
    Layer,
    Layout,
    Values,
    array_of,
    encoder_layout,
    linker_layout,
    state_scale,
)
from fastcoref.training._encoder.student import Student
from fastcoref.training._quantised import quantised_layer, rounded

UNCLIPPED = 99.999  # the percentile of the word table's entries that its bytes must reach


def _rounded_layer(layer: Layer) -> dict[str, Array]:
    matrix, (centre, reach, usual) = array_of(torch.hstack(list(layer.weights))).T, layer.given
    bias = sum(map(array_of, layer.biases)) + centre @ matrix - layer.shift
    matrix, bias = matrix * reach[:, None] * layer.factors, bias * layer.factors
    return quantised_layer(matrix, bias, VALUE, (usual - centre) / reach, layer.groups)


def _arrays(layout: Layout) -> dict[str, Array]:
    arrays = dict[str, Array]()
    for name, own in layout.items():
        if isinstance(own, Layer):
            arrays |= prefixed(name, _rounded_layer(own))
        elif isinstance(own, Values):
            rows = [*array_of(torch.cat(list(own.rows))) * own.one, *own.derived]
            arrays[name] = rounded(np.array(rows), np.int16)
        else:
            arrays[name] = own
    return arrays


def network_arrays(student: Student, scheme: str, speakers: Array) -> dict[str, Array]:
    """`speakers` are the weights of the ranker for quotations, which is trained apart."""
    linker = linker_arrays(student, scheme) | {"speakers": speakers}
    return prefixed("encoder", encoder_arrays(student)) | prefixed("linker", linker)


def linker_arrays(student: Student, scheme: str) -> dict[str, Array]:
    return _arrays(linker_layout(student.linkers[scheme], state_scale(student)))


def encoder_arrays(student: Student) -> dict[str, Array]:
    """What the schemes share. A transformer's `ranges` are read only to restore it."""
    table, word_rows = array_of(student.table) * VALUE, student.vocabulary.word_rows
    table[word_rows[:, Field.FIELD_WORD]] = sum(table[rows] for rows in word_rows.T)
    scale = np.ceil(np.percentile(np.abs(table), UNCLIPPED) / np.iinfo(np.int8).max)
    arrays = {
        "keys": student.vocabulary.keys,
        "table": rounded(table / scale, np.int8),
        "table_scale": np.array([scale], np.int16),
    }
    if ranges := list(student.buffers()):
        if not all(own.any() for own in ranges):
            raise ValueError("The student has not been calibrated.")
        arrays["ranges"] = torch.hstack(ranges).cpu().numpy()
    return arrays | _arrays(encoder_layout(student))
