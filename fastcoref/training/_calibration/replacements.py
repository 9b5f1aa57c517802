"""Fits the confidence of a replacement, on output for documents that the scorers did not learn from."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit

from fastcoref._layout import Layout
from fastcoref._rewriting import options_in
from fastcoref._rewriting.sources import Features
from fastcoref._rewriting.words import Words, read_rows
from fastcoref._store.settings import N_REPLACEMENT_FEATURES
from fastcoref._util.arrays import Array
from fastcoref.training._calibration.confidence import Output

RIDGE = 2.0
NEWTON_STEPS = 12


def labelled_options(output: Output) -> list[tuple[Features, bool]]:
    """An option is right if its two heads are those of one annotated entity."""
    array, doc = output.outcome.rows, output.example.analysis.doc
    layout = Layout(doc.text, *doc.token_offsets(), doc.sentence_array(), False, syntax=doc.syntax_array())
    golds = (output.matches[candidate] for candidate in array["candidate"].tolist())
    entities = [gold and gold.entity for gold in golds]
    return [
        (own.features, entities[own.mention] is not None and entities[own.mention] == entities[own.source])
        for own in options_in(read_rows(array), Words(layout), nominals=True)
    ]


def train_replacements(outputs: Iterable[Output]) -> Array:
    """Logistic regression, by Newton's method. The outputs' links must have confidences."""
    options = [option for output in outputs for option in labelled_options(output)]
    features = np.array([features for features, _ in options], np.float64).reshape(-1, N_REPLACEMENT_FEATURES)
    right, weights = np.array([right for _, right in options], np.float64), np.zeros(N_REPLACEMENT_FEATURES)
    for _ in range(NEWTON_STEPS):
        chances = expit(features @ weights)
        curvature = (features.T * chances * (1 - chances)) @ features + RIDGE * np.eye(N_REPLACEMENT_FEATURES)
        weights -= np.linalg.solve(curvature, features.T @ (chances - right) + RIDGE * weights)
    return weights.round(4)
