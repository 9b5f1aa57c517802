"""Fits the confidence of a replacement, on output for documents that the scorers did not learn from."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit

from fastcoref._answers.rewriting.evidence import survey_of
from fastcoref._engine.scoring import notes_of
from fastcoref._layout import Layout
from fastcoref._mentions import clusters_in
from fastcoref._store.settings import N_PANEL_FEATURES, N_REPLACEMENT_FEATURES
from fastcoref._util.arrays import Array
from fastcoref.training._calibration.confidence import Output

RIDGE = 2.0
NEWTON_STEPS = 12


def labelled_options(output: Output, *, lacks_trees: bool) -> list[tuple[float, ...]]:
    """Each option's features, and then whether its two heads are those of one annotated entity."""
    array, doc, candidates = (
        output.outcome.rows,
        output.example.analysis.doc,
        output.outcome.scored.candidates,
    )
    layout = Layout(doc.text, *doc.token_offsets(), doc.sentence_array(), False, syntax=doc.syntax_array())
    layout.notes = notes_of(candidates)
    survey = survey_of(layout, array, clusters_in(layout, array), lacks_trees=lacks_trees, nominals=True)
    matches = output.example.match_anchors(candidates.array()["anchor"].tolist())
    entities = [(gold := matches[candidate]) and gold.entity for candidate in array["candidate"].tolist()]
    return [
        (*own.features, *own.opinions, entities[own.mention] == entities[own.source] is not None)
        for own in (survey.options if survey else ())
    ]


def train_replacements(outputs: Iterable[Output], *, lacks_trees: bool = False) -> Array:
    """Logistic regression, by Newton's method. The outputs' links must have confidences."""
    weights = np.zeros(N_REPLACEMENT_FEATURES + N_PANEL_FEATURES * lacks_trees)
    options = [option for output in outputs for option in labelled_options(output, lacks_trees=lacks_trees)]
    features, right = np.hsplit(np.array(options, np.float64).reshape(-1, len(weights) + 1), [len(weights)])
    for _ in range(NEWTON_STEPS):
        chances = expit(features @ weights)
        curvature = (features.T * chances * (1 - chances)) @ features + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, features.T @ (chances - right[:, 0]) + RIDGE * weights)
    return weights.round(4)
