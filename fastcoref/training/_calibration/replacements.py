"""Fits the confidence of a replacement, on output for documents that the scorers did not learn from."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit

from fastcoref._engine.trees import Excerpt
from fastcoref._layout import Layout
from fastcoref._rewriting import may_take_part, options_in
from fastcoref._rewriting.sources import Features
from fastcoref._rewriting.words import Words, read_rows
from fastcoref._store.settings import N_REPLACEMENT_FEATURES
from fastcoref._util.arrays import Array
from fastcoref.training._calibration.confidence import Output

RIDGE = 2.0
NEWTON_STEPS = 12


def labelled_options(output: Output, *, lacks_trees: bool) -> list[tuple[Features, bool]]:
    """An option is right if its two heads are those of one annotated entity."""
    array, doc, opinion = output.outcome.rows, output.example.analysis.doc, None
    layout = Layout(doc.text, *doc.token_offsets(), doc.sentence_array(), False, syntax=doc.syntax_array())
    if lacks_trees:
        excerpt = Excerpt(layout, array, may_take_part(array, nominals=True))
        (layout, array), opinion = excerpt.with_trees(), excerpt.second_opinion()
    matches = output.example.match_anchors(output.outcome.scored.candidates.array()["anchor"].tolist())
    entities = [(gold := matches[candidate]) and gold.entity for candidate in array["candidate"].tolist()]
    return [
        (own.features, entities[own.mention] is not None and entities[own.mention] == entities[own.source])
        for own in options_in(read_rows(array), Words(layout), opinion, nominals=True)
    ]


def _examples(outputs: Iterable[Output], *, lacks_trees: bool) -> tuple[Array, Array]:
    options = [option for output in outputs for option in labelled_options(output, lacks_trees=lacks_trees)]
    features = np.array([features for features, _ in options], np.float64).reshape(-1, len(Features._fields))
    return features, np.array([right for _, right in options], np.float64)


def _regression(features: Array, right: Array) -> Array:
    """Logistic, by Newton's method."""
    weights = np.zeros(features.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = expit(features @ weights)
        curvature = (features.T * chances * (1 - chances)) @ features + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, features.T @ (chances - right) + RIDGE * weights)
    return weights


def train_replacements(outputs: Iterable[Output]) -> Array:
    """For a sparse model. The outputs' links must have confidences."""
    features, right = _examples(outputs, lacks_trees=False)
    return _regression(features[:, :N_REPLACEMENT_FEATURES], right).round(4)


def train_encoder_replacements(unseen: Iterable[Output], dev: Iterable[Output]) -> Array:
    """The sparse model has learned the `unseen` documents, so only `dev` tells its opinion's worth."""
    features, right = _examples(unseen, lacks_trees=True)
    weights = _regression(features[:, :N_REPLACEMENT_FEATURES], right)
    features, right = _examples(dev, lacks_trees=True)
    own, column = features[:, :N_REPLACEMENT_FEATURES] @ weights, Features(*features.T)
    scale, pronoun, nominal, disputed = _regression(
        np.stack([own, 1 - column.nominal, column.nominal, column.disputed], axis=1), right
    )
    scaled = Features._make([*scale * weights, disputed])
    return np.round(
        scaled._replace(bias=scaled.bias + pronoun, nominal=scaled.nominal + nominal - pronoun), 4
    )
