"""Brings a model of an earlier format up to date as it is read. No other code knows that those exist."""

from collections.abc import Callable
from typing import Any

from fastcoref._util.arrays import Array, damaged
from fastcoref.errors import ModelError

Content = tuple[dict[str, Array], dict[str, Any]]  # a model's arrays and its metadata


def _name_the_scorer(arrays: dict[str, Array], metadata: dict[str, Any]) -> Content:
    return arrays, metadata | {"scorer": "sparse"}


# From each format to the next. Whoever adds a setting or changes an array adds a step that supplies it.
MIGRATIONS: dict[int, Callable[[dict[str, Array], dict[str, Any]], Content]] = {1: _name_the_scorer}
FORMAT_VERSION = max(MIGRATIONS) + 1


def require_readable(version: object, what: object) -> None:
    if type(version) is not int or version < min(MIGRATIONS):
        raise damaged(f"its format is {version!r:.80}")
    if version > FORMAT_VERSION:
        raise ModelError(
            f"{what} has the newer format {version}, and this release reads format {FORMAT_VERSION}. "
            "Upgrade fastcoref-native."
        )


def migrated(arrays: dict[str, Array], metadata: dict[str, Any], version: int, what: object) -> Content:
    require_readable(version, what)
    for step in range(version, FORMAT_VERSION):
        arrays, metadata = MIGRATIONS[step](arrays, metadata)
    return arrays, metadata
