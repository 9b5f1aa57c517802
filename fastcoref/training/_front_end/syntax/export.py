"""Rounds the trained network to the integer arrays that the compiled parser reads."""

import numpy as np

from fastcoref._core.neural.layers import FIXED_POINT
from fastcoref._core.text.parser import EMBEDDING_SCALE
from fastcoref._util.arrays import Array, prefixed
from fastcoref.training._front_end.syntax import kernels
from fastcoref.training._front_end.syntax.network import DIRECTIONS, N_LAYERS, Weights
from fastcoref.training._front_end.syntax.vocabulary import SHAPE, Vocabulary
from fastcoref.training._quantised import quantised_layer, rounded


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
        "embeddings": rounded(embedding_rows(weights, vocabulary) * EMBEDDING_SCALE, np.int8),
        "label.distance": rounded(weights["label.distance"] * FIXED_POINT["sum"], np.int16),
    }
    for name in (f"{direction}{layer}" for layer in range(N_LAYERS) for direction in DIRECTIONS):
        matrix = np.vstack([weights[f"{name}.input"], weights[f"{name}.state"]])
        arrays |= prefixed(name, quantised_layer(matrix, weights[f"{name}.bias"][0], FIXED_POINT["sum"]))
    for name in ("output", "label"):
        arrays |= prefixed(
            name, quantised_layer(weights[f"{name}.input"], weights[f"{name}.bias"][0], FIXED_POINT["sum"])
        )
    return arrays
