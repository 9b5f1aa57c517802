"""The arrays of a model's parts, and the check that each passes before a kernel sees it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fastcoref.errors import ModelError

Array = NDArray[Any]
Arrays = Mapping[str, Array]


def damaged(problem: str) -> ModelError:
    return ModelError(f"The model is damaged: {problem}. Copy the file again, or train it anew.")


def require(arrays: Arrays, name: str, dtype: DTypeLike, shape: tuple[int | None, ...]) -> Array:
    """Return the named array, contiguous and aligned. `None` in `shape` allows any length."""
    if name not in arrays:
        raise damaged(f"the array {name!r} is missing")
    array = arrays[name]
    fits = array.ndim == len(shape) and all(
        wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
    )
    if array.dtype != np.dtype(dtype) or not fits:
        raise damaged(
            f"the array {name!r} is {array.dtype}{list(array.shape)}, not {np.dtype(dtype)}{list(shape)}"
        )
    return np.require(array, requirements=["C", "A"])


def section(arrays: Arrays, prefix: str) -> dict[str, Array]:
    """The arrays named `prefix.*`, without the prefix."""
    return {name[len(prefix) + 1 :]: array for name, array in arrays.items() if name.startswith(prefix + ".")}


def prefixed(prefix: str, arrays: Arrays) -> dict[str, Array]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}
