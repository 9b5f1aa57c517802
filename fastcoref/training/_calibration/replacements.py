"""Fits the confidence of a replacement, on output for documents that the scorers did not learn from."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import expit

from fastcoref._answers.rewriting.sources import survey
from fastcoref._core.clusters.notes import take_notes
from fastcoref._core.clusters.sources import FEATURES
from fastcoref._engine.stages import Outcome
from fastcoref._layout import Layout, Notes
from fastcoref._mentions import clusters_in
from fastcoref._util.arrays import Array
from fastcoref.training._calibration.confidence import Output

N_FEATURES = len(FEATURES)
RIDGE = 2.0
NEWTON_STEPS = 12


def labelled_options(outcome: Outcome, entities: Sequence[int]) -> Array:
    """Each option's features, then whether it is right. `entities` has each candidate's true one, or -1."""
    rows, doc = outcome.rows, outcome.scored.candidates.doc
    layout = Layout(doc.text, *doc.token_offsets(), doc.sentence_array(), counts_tokens=False)
    layout.notes = Notes(*take_notes(outcome.scored, outcome.described, rows, None))
    options, features = survey(layout, rows, clusters_in(layout, rows), nominals=True, short_names=True)
    own, source = np.array(entities, np.int64)[rows["candidate"][options[:, :2].T]]
    return np.column_stack([features, (own == source) & (own >= 0)])


def judged(output: Output) -> Array:
    """By its document's annotation."""
    matches = output.example.match_anchors(output.outcome.scored.candidates.array()["anchor"].tolist())
    return labelled_options(output.outcome, [-1 if gold is None else gold.entity for gold in matches])


def train_replacements(options: Iterable[Array], prior: Array | None = None) -> Array:
    """Logistic regression by Newton's method, drawn towards `prior`. The links must have confidences."""
    prior = np.zeros(N_FEATURES) if prior is None else prior
    weights = np.zeros(N_FEATURES)
    features, right = np.hsplit(np.vstack([np.empty((0, N_FEATURES + 1)), *options]), [N_FEATURES])
    for _ in range(NEWTON_STEPS):
        chances = expit(features @ weights)
        curvature = (features.T * chances * (1 - chances)) @ features + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(
            curvature, features.T @ (chances - right[:, 0]) + RIDGE * (weights - prior)
        )
    return weights.round(4)
