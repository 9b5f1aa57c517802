"""Muon (orthogonalised momentum) for the large matrices, and Adam for embeddings and small arrays."""

import numpy as np

from fastcoref._util.arrays import Array
from fastcoref.training._front_end.syntax import kernels
from fastcoref.training._front_end.syntax.network import Weights

ADAM_RATE = 0.004
EMBEDDING_RATE = 0.008
MUON_RATE = 0.0036  # the root mean square of a step
ADAM_DECAY = 0.05
MUON_DECAY = 1 / 6
MEAN_RATE = 0.1
SQUARE_RATE = 0.02
MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # a quintic that drives singular values towards 1
NEWTON_SCHULZ_STEPS = 4


def orthogonalised(matrix: Array) -> Array:
    """Roughly the nearest matrix with orthonormal rows. It must be no taller than it is wide."""
    linear, cubic, quintic = NEWTON_SCHULZ
    for step in range(NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        if step == 0:
            bound = float(np.linalg.norm(gram)) + 1e-12  # of the largest squared singular value
            matrix, gram = matrix * bound**-0.5, gram / bound
        factor = cubic * gram + quintic * (gram @ gram.T)
        factor.flat[:: len(factor) + 1] += linear
        matrix = factor @ matrix
    return matrix


class Optimiser:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.gradients, self.means, self.squares = (
            {name: np.zeros_like(array) for name, array in weights.items()} for _ in range(3)
        )

    def step(self, features: Array, pace: float) -> None:
        """Follow the gradients, at `pace` times the full rates. Only the batch's `features` move."""
        for name, weights in self.weights.items():
            if name == "embeddings":
                self._adam(name, np.flatnonzero(np.bincount(features.ravel())), pace * EMBEDDING_RATE)
            elif name.endswith((".input", ".state")) and name != "label.input":
                self._muon(name, pace * MUON_RATE)
            else:
                self._adam(name, np.arange(len(weights)), pace * ADAM_RATE)

    def _adam(self, name: str, rows: Array, rate: float) -> None:
        settings = tuple(map(np.float32, (rate, 1 - rate * ADAM_DECAY, MEAN_RATE, SQUARE_RATE)))
        arrays = self.weights[name], self.gradients[name], self.means[name], self.squares[name]
        kernels.adam_rows(*arrays, rows, settings)

    def _muon(self, name: str, rate: float) -> None:
        weights, gradient, mean = self.weights[name], self.gradients[name], self.means[name]
        mean *= MOMENTUM
        mean += gradient
        weights *= 1 - rate * MUON_DECAY
        weights -= orthogonalised(gradient + MOMENTUM * mean) * (rate * weights.shape[1] ** 0.5)
