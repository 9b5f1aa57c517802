"""Fits the calibrators of link confidence, on output for documents that the scorers did not learn from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.mentions.antecedents import Antecedents
from fastcoref._core.sparse.linker import Linker
from fastcoref._engine.copa import Copa
from fastcoref._engine.decoding import Linked, Scored
from fastcoref._store.settings import Decoding
from fastcoref._util.arrays import Array
from fastcoref.evaluation._examples import Example, GoldMention, token_offsets
from fastcoref.training._linear.kernels import Rows, empty_table, logistic_steps, quantised
from fastcoref.training._sparse.copa import labelled
from fastcoref.training._sparse.tuning import HeldOut

N_BITS = 13
EPOCHS = 8
RATE = 0.1
DAMPING = 1.0
DECAY = 0.0


class Output(NamedTuple):
    example: Example
    matches: Sequence[GoldMention | None]
    scored: Scored
    linked: Linked
    starts: Array
    ends: Array
    margins: Array

    def right_links(self, anaphors: Array) -> list[bool]:
        """Whether each link joins two mentions of one annotated cluster, with exactly their spans."""
        entities = {span: entity for entity, cluster in enumerate(self.example.key) for span in cluster}
        starts, ends = token_offsets(self.example.text)
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        own = [entities.get((starts[start], ends[end - 1])) for start, end in spans]
        return [own[one] is not None and own[one] == own[self.linked.antecedents[one]] for one in anaphors]


def decoded(folds: Sequence[HeldOut], method: str, decoding: Decoding) -> Iterator[Output]:
    for fold in folds:
        for document, scored, linked in zip(
            fold.documents, fold.scored, fold.link(method, decoding), strict=True
        ):
            extents = fold.boundaries.extents(scored.shortlists.found, linked.clusters)
            yield Output(document.example, document.matches, scored, linked, *extents)


def partitioned(folds: Sequence[HeldOut], method: str, copa: Copa) -> Iterator[Output]:
    for fold in folds:
        linker = Linker(fold.arrays, fold.design.groups)
        own = replace(copa, boundaries=fold.boundaries)
        for example, vertices, matches in labelled(method, fold):
            shortlists, linked = Antecedents(vertices.found), own.link(vertices)
            scored = Scored(shortlists, *linker.scores(shortlists))
            yield Output(example, matches, scored, linked, *own.extents(vertices.found, linked))


def train_calibrator(outputs: Iterable[Output], seed: int) -> Array:
    table, rows, labels = empty_table(N_BITS, 1, DAMPING), FeatureRows(), []
    blank = Calibrator({"weights": quantised(table.weights)}, "weights")
    for output in outputs:
        labels += output.right_links(blank.training_rows(output.scored, output.linked, output.margins, rows))
    random, features, right = np.random.default_rng(seed), Rows(*rows.arrays()), np.array(labels, np.float64)
    total = np.zeros_like(table.weights)
    for _ in range(EPOCHS):
        logistic_steps(table, features, right, random.permutation(len(right)), RATE, DECAY)
        total += table.weights
    return quantised(total / EPOCHS)
