"""Rounds the trained network to the integer arrays that the compiled parser reads."""

import numpy as np

from fastcoref._core.text.parser import FIXED_POINT, column_loads
from fastcoref._util.arrays import Array, prefixed
from fastcoref.training._front_end.syntax import kernels
from fastcoref.training._front_end.syntax.network import DIRECTIONS, N_LAYERS, Weights
from fastcoref.training._front_end.syntax.vocabulary import SHAPE, Vocabulary


def rounded(values: Array, dtype: type[np.signedinteger]) -> Array:
    limit = np.iinfo(dtype).max
    integers: Array = np.clip(np.rint(values), -limit, limit).astype(dtype)
    return integers


def quantised_layer(matrix: Array, bias: Array) -> dict[str, Array]:
    """Each column gets the smallest multiplier with which its weights fit their range."""
    step = FIXED_POINT["activation"] / (FIXED_POINT["sum"] * FIXED_POINT["multiplier"])
    largest = np.maximum(np.abs(matrix).max(axis=0), 1e-2)
    multipliers = np.ceil(largest.astype(np.float64) / (FIXED_POINT["weight"] * step))
    while (excess := column_loads(weights := rounded(matrix / (multipliers * step), np.int8)) > 1).any():
        multipliers += excess
    return {
        "weights": weights,
        "bias": rounded(bias[0] * FIXED_POINT["activation"] / (multipliers * step), np.int32),
        "multipliers": rounded(multipliers, np.int32),
    }


def embedding_rows(weights: Weights, vocabulary: Vocabulary) -> Array:
    """A row for each word, which sums all that its norm decides; then a row for each spelling feature."""
    features = vocabulary.features(vocabulary.words)
    features[:, SHAPE] = 0
    words = vocabulary.vectors[:-1] @ weights["projection"]
    kernels.sum_rows(weights["embeddings"], features, words)
    return np.vstack([words, weights["embeddings"][1 : 1 + len(vocabulary.spellings)]])


def export(weights: Weights, vocabulary: Vocabulary) -> dict[str, Array]:
    arrays = {
        "keys": np.concatenate([vocabulary.words["norm"], vocabulary.spellings]),
        "embeddings": rounded(embedding_rows(weights, vocabulary) * FIXED_POINT["embedding"], np.int8),
        "label.distance": rounded(weights["label.distance"] * FIXED_POINT["sum"], np.int16),
    }
    for name in (f"{direction}{layer}" for layer in range(N_LAYERS) for direction in DIRECTIONS):
        matrix = np.vstack([weights[f"{name}.input"], weights[f"{name}.state"]])
        arrays |= prefixed(name, quantised_layer(matrix, weights[f"{name}.bias"]))
    for name in ("output", "label"):
        arrays |= prefixed(name, quantised_layer(weights[f"{name}.input"], weights[f"{name}.bias"]))
    return arrays
