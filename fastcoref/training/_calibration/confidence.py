"""Fits the calibrators of link confidence, on output for documents that the scorers did not learn from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._core.linear.features import FeatureRows
from fastcoref._engine.stages import Outcome
from fastcoref._util.arrays import Array
from fastcoref.evaluation._examples import Example, token_offsets
from fastcoref.training._linear.kernels import Rows, empty_table, logistic_steps, quantised

N_BITS = 13
EPOCHS = 8
RATE = 0.1
DAMPING = 1.0
DECAY = 0.0


class Output(NamedTuple):
    """An annotated document, resolved."""

    example: Example
    outcome: Outcome

    def right_links(self, anaphors: Array) -> list[bool]:
        """Whether each link joins two mentions of one annotated cluster, with exactly their spans."""
        entities = {span: entity for entity, cluster in enumerate(self.example.key) for span in cluster}
        starts, ends = token_offsets(self.example.analysis)
        spans = self.outcome.described.array()[["start", "end"]].tolist()
        own = [entities.get((starts[start], ends[end - 1])) for start, end in spans]
        antecedents = self.outcome.linked.antecedents
        return [own[one] is not None and own[one] == own[antecedents[one]] for one in anaphors]


def train_calibrator(outputs: Iterable[Output], seed: int) -> Array:
    table, rows, labels = empty_table(N_BITS, 1, DAMPING, RATE, DECAY), FeatureRows(), []
    blank = Calibrator({"weights": quantised(table.weights)}, "weights")
    for output in outputs:
        own = output.outcome
        labels += output.right_links(blank.training_rows(own.scored, own.linked, own.described, rows))
    random, features, right = np.random.default_rng(seed), Rows(*rows.arrays()), np.array(labels, np.float64)
    total = np.zeros_like(table.weights)
    for _ in range(EPOCHS):
        logistic_steps(table, features, right, random.permutation(len(right)))
        total += table.weights
    return quantised(total / EPOCHS)
