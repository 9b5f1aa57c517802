"""Rounds the trained network to the integer arrays that the compiled parser reads."""

from itertools import product

import numpy as np
import torch

from fastcoref._core.neural.layers import FIXED_POINT
from fastcoref._core.text.parser import EMBEDDING_SCALE
from fastcoref._util.arrays import Array, prefixed
from fastcoref.training._front_end.syntax.network import N_LAYERS, Network
from fastcoref.training._front_end.syntax.vocabulary import SHAPE, Vocabulary
from fastcoref.training._quantised import quantised_layer, rounded

DIRECTIONS = {"forward": "", "backward": "_reverse"}  # the kernels' names, and PyTorch's endings
GATES = [0, 1, 3, 2]  # the kernels have the output gate before the candidates


def _embedding_rows(network: Network, vocabulary: Vocabulary) -> Array:
    """A row for each word, which sums all that its norm decides; then a row for each spelling feature."""
    features = torch.from_numpy(vocabulary.features(vocabulary.words))
    features[:, SHAPE] = 0
    words = network.embeddings(features) + network.projection(torch.from_numpy(vocabulary.vectors[:-1]))
    return np.vstack([words.numpy(), network.embeddings.weight[1 : 1 + len(vocabulary.spellings)].numpy()])


def export(network: Network, vocabulary: Vocabulary) -> dict[str, Array]:
    network.requires_grad_(False)
    weights = {name: own.numpy() for name, own in network.state_dict().items()}
    arrays = {
        "keys": np.concatenate([vocabulary.words["norm"], vocabulary.spellings]),
        "embeddings": rounded(_embedding_rows(network, vocabulary) * EMBEDDING_SCALE, np.int8),
        "label.distance": rounded(weights["label_distance.weight"] * FIXED_POINT["sum"], np.int16),
    }
    layers = {name: (weights[f"{name}.weight"], weights[f"{name}.bias"]) for name in ("output", "label")}
    units = np.arange(len(GATES) * network.size.width).reshape(len(GATES), -1)[GATES].ravel()
    for layer, (direction, ending) in product(range(N_LAYERS), DIRECTIONS.items()):
        of_input, of_state, input_bias, state_bias = (
            weights[f"lstm.{name}_l{layer}{ending}"][units]
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        layers[f"{direction}{layer}"] = np.hstack([of_input, of_state]), input_bias + state_bias
    for name, (matrix, bias) in layers.items():
        arrays |= prefixed(name, quantised_layer(matrix.T.copy(), bias, FIXED_POINT["sum"]))
    return arrays
