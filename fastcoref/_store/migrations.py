"""Brings a model of an earlier format up to date as it is read. No other code knows that those exist."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from fastcoref._core.rules.rules import RULES
from fastcoref._util.arrays import Array, damaged
from fastcoref.errors import ModelError

Content = tuple[dict[str, Array], dict[str, Any]]  # a model's arrays and its metadata

SPARSE_FEATURES = 27  # of a replacement, up to format 2
SPARSE_MIN_CONFIDENCE, ENCODER_MIN_CONFIDENCE, FOLLOW_UP_MIN_CONFIDENCE = 0.75, 0.83, 0.4


def _name_the_scorer(arrays: dict[str, Array], metadata: dict[str, Any]) -> Content:
    return arrays, metadata | {"scorer": "sparse"}


@cache
def default_weights() -> dict[str, Array]:
    """For a model that did not learn its own. They were fitted to the encoders of format 2."""
    return load_file(Path(__file__).with_name("defaults.safetensors"))


def own_rewriting(weights: Array) -> tuple[Array, float]:
    """Weights that rest on no other model, for those of format 1 or 2, and the threshold that suits them."""
    fitted = default_weights()["replacements"]
    if weights.shape == (SPARSE_FEATURES,):
        return np.pad(weights, (0, len(fitted) - SPARSE_FEATURES)), SPARSE_MIN_CONFIDENCE
    return fitted, ENCODER_MIN_CONFIDENCE


def rewriting_at(least: float) -> dict[str, float]:
    """For a model that has learned nothing of follow-up questions."""
    return {"min_confidence": least, "of_follow_ups": FOLLOW_UP_MIN_CONFIDENCE}


def _make_it_self_contained(arrays: dict[str, Array], metadata: dict[str, Any]) -> Content:
    if "replacements" not in arrays:  # a teacher, or a part of a model
        return arrays, metadata
    weights, least = own_rewriting(arrays["replacements"])
    arrays = arrays | {"replacements": weights, "follow_ups": weights}
    metadata = metadata | {"rewriting": rewriting_at(least)}
    if metadata.get("scorer") == "sparse":
        return arrays | {"speakers": default_weights()["speakers"]}, metadata
    blank = {name: own for name, own in default_weights().items() if name.startswith("encoder.relations")}
    rules = dict.fromkeys(RULES, True) | {"cues": False}  # its ranker of speakers has no weights for them
    return blank | arrays, metadata | {"rules": rules}


# From each format to the next. Whoever adds a setting or changes an array adds a step that supplies it.
MIGRATIONS: dict[int, Callable[[dict[str, Array], dict[str, Any]], Content]] = {
    1: _name_the_scorer,
    2: _make_it_self_contained,
}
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
