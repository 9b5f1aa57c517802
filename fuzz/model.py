"""Models with changed arrays and settings. One is refused with a `ModelError`, or else it resolves a text."""

import copy
import math
import random
from functools import cache
from itertools import product
from typing import Any

import numpy as np

import fastcoref
from fastcoref._engine.model import ENCODER_METHODS, METHODS
from fastcoref._resolver import _Options, _restore
from fastcoref._store.migrations import FORMAT_VERSION
from fastcoref._store.model_file import read_model, write_model
from fastcoref._util.arrays import Array
from fuzz._common import STORY, Choices, check_result, scratch_folder

MAX_CHANGES = 4
MODELS = [*product(["ontogum-sparse"], METHODS), *product(["ontogum", "gum-small"], ENCODER_METHODS)]
SETTINGS: list[Any] = [
    None,
    True,
    False,
    "",
    [],
    {},
    0,
    1,
    -1,
    31,
    2**40,
    0.0,
    1.0,
    -1.0,
    1e-300,
    1000.0,
    -1000.0,
    1e300,
]
REALS = [0.0, 1.0, -1.0, 5e-324, 1e-300, 1e-30, 1e30, math.inf, math.nan]
DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]


@cache
def _shipped(name: str) -> tuple[dict[str, Array], dict[str, Any]]:
    arrays, metadata = read_model(name)
    return {name: array.copy() for name, array in sorted(arrays.items())}, metadata


def _value(choices: Choices, dtype: np.dtype[Any]) -> Any:
    if dtype.kind not in "iu":
        return choices.pick(REALS)
    limits = np.iinfo(dtype)
    return choices.pick([0, 1, limits.min, limits.max, limits.max // 2, choices.below(128)])


def _fill(arrays: dict[str, Array], name: str, choices: Choices) -> None:
    """A text reads few rows of a table, so a change to one cell would go unseen."""
    array = arrays[name] = arrays[name].copy()
    step = choices.pick([1, 2, 3, 17])
    array.reshape(-1)[choices.below(step) :: step] = _value(choices, array.dtype)


def _scramble(arrays: dict[str, Array], name: str, choices: Choices) -> None:
    array, chance = arrays[name], np.random.default_rng(choices.below(256))
    if choices.below(2):
        arrays[name] = np.roll(array, int(chance.integers(array.size + 1)))  # keeps every value in range
    else:
        arrays[name] = np.frombuffer(chance.bytes(array.nbytes), array.dtype).reshape(array.shape).copy()


def _resize(arrays: dict[str, Array], name: str, choices: Choices) -> None:
    """Optionally with the other axes of that length in its part, which must agree with it."""
    if not arrays[name].ndim:
        return
    old = choices.pick(arrays[name].shape)
    new = choices.pick([0, 1, 2, 3, max(old - 1, 0), old + 1, old // 2, old + 16])
    part = ".".join(name.split(".")[: choices.pick([1, 2, 3, 4])])
    for other, array in arrays.items():
        if other.startswith(part) and old in array.shape:
            arrays[other] = np.resize(array, [new if size == old else size for size in array.shape]).copy()


def _retype(arrays: dict[str, Array], name: str, choices: Choices) -> None:
    array = arrays[name]
    shape = choices.pick([array.shape, array.shape[::-1], (array.size,), (*array.shape, 1), ()])
    arrays[name] = np.zeros(shape, choices.pick([array.dtype.str, *DTYPES]))


def _remove(arrays: dict[str, Array], name: str, choices: Choices) -> None:
    del arrays[name]


def _change_setting(metadata: dict[str, Any], choices: Choices) -> None:
    group = choices.pick(sorted(metadata))
    if not isinstance(metadata[group], dict) or not metadata[group] or not choices.below(16):
        metadata[group] = choices.pick(SETTINGS)
        return
    key = choices.pick(sorted(metadata[group]))
    alike = [value for value in SETTINGS if type(value) is type(metadata[group][key])]
    metadata[group][key] = copy.copy(choices.pick(alike * 4 + SETTINGS))


def check(data: bytes) -> None:
    choices = Choices(data)
    name, method = choices.pick(MODELS)
    arrays, metadata = _shipped(name)
    arrays, metadata = dict(arrays), copy.deepcopy(metadata)
    through_file = choices.below(8) == 0
    changes = [_fill, _fill, _fill, _scramble, _scramble, _resize, _resize, _retype, _remove, None, None]
    for _ in range(MAX_CHANGES):
        if not choices.rest:
            break
        if change := choices.pick(changes):
            change(arrays, choices.pick(list(arrays)), choices)
        else:
            _change_setting(metadata, choices)
    try:
        if through_file:
            with scratch_folder() as folder:
                write_model(folder / "model", arrays, metadata)  # with a checksum that fits
                resolver = fastcoref.load(folder / "model", method=method)
        else:
            # As unpickling does. A file's arrays share one block, in which the sanitizer sees no borders.
            resolver = _restore(arrays, metadata, None, _Options(method), FORMAT_VERSION)
    except fastcoref.ModelError:
        assert len(data) > 2, "the unchanged model was refused"
        return
    check_result(resolver.resolve(STORY))


def seeds() -> list[bytes]:
    chance = random.Random(0)
    return [bytes(2), *(chance.randbytes(chance.choice([6, 6, 12, 24])) for _ in range(200))]
