"""COPA's weights, counted on train, and its settings, tuned on dev."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fastcoref._engine.copa import BY_RULE, TABLE_SHAPE, Copa
from fastcoref._engine.head_sources import noun_phrases
from fastcoref._engine.linking import Demands
from fastcoref._store.settings import CopaSettings
from fastcoref._util.arrays import Array
from fastcoref.evaluation._metrics import Counts
from fastcoref.training._calibration.tuning import coordinate_search
from fastcoref.training._sparse.held_out import HeldOut
from fastcoref.training._sparse.links import Prepared

PRIOR_PAIRS = 10  # a context's precision starts from its relation's, as if seen in so many pairs
ALPHAS = (0.001, 0.003, 0.01, 0.02, 0.04, 0.06, 0.1, 0.15, 0.2, 0.3, 0.5)
BETAS = (0.0, 0.03, 0.1, 0.15, 0.2, 0.3, 0.4)
EITHER = (False, True)


class Recipe(NamedTuple):
    start: CopaSettings
    grid: Mapping[str, Sequence[float]]
    by_context: bool


RECIPES = {
    "copa": Recipe(
        CopaSettings(
            alpha=0.01,
            beta=0.1,
            head_offset=1.0,
            distance_decay=0.1,
            indefinite_anaphors=False,
            one_antecedent=True,
            weak_edges=False,
            learned_boundaries=True,
        ),
        {
            "head_offset": (-0.5, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0),
            "alpha": ALPHAS,
            "beta": BETAS,
            "distance_decay": (0.0, 0.1, 1.0),
            "indefinite_anaphors": EITHER,
            "bare_anaphors": EITHER,
            "weak_edges": EITHER,
        },
        by_context=True,
    ),
    "copa-paper": Recipe(CopaSettings(), {"alpha": ALPHAS, "beta": BETAS}, by_context=False),
}


def vertices_for(method: str, held_out: HeldOut) -> HeldOut:
    """The documents with the candidates that the method starts from."""
    if not BY_RULE[method]:
        return held_out
    examples = [document.example for document in held_out.documents]
    documents = [Prepared.of(example, noun_phrases(example.analysis)) for example in examples]
    return HeldOut(documents, held_out.arrays, held_out.sparse)


def count_weights(copa: Copa, train: HeldOut, *, by_context: bool) -> Array:
    """The share of each relation's pairs that corefer. A hyperedge's pairs are its successive members."""
    every_edge = replace(copa, settings=replace(copa.settings, one_antecedent=False, weak_edges=True))
    pairs, correct = np.zeros(TABLE_SHAPE), np.zeros(TABLE_SHAPE)
    for document, reading in zip(train.documents, train.readings, strict=True):
        edges, contexts = every_edge.edges(document.shortlists.found, copa.kept(reading.scored, Demands()))
        entities = np.array([-1 if gold is None else gold.entity for gold in document.matches], np.int32)
        places = np.flatnonzero(contexts >= 0)
        earlier, later = entities[edges.members[places - 1]], entities[edges.members[places]]
        cells = np.repeat(edges.relations, np.diff(edges.bounds))[places], contexts[places]
        np.add.at(pairs, cells, 1)
        np.add.at(correct, cells, (earlier == later) & (later >= 0))
    overall = (correct.sum(axis=1, keepdims=True) + 1) / (pairs.sum(axis=1, keepdims=True) + 2)
    table: Array = (correct + PRIOR_PAIRS * overall) / (pairs + PRIOR_PAIRS)
    return table if by_context else np.repeat(overall, TABLE_SHAPE[1], axis=1)


def tune(copa: Copa, grid: Mapping[str, Sequence[float]], dev: HeldOut) -> Copa:
    def conll(settings: CopaSettings) -> float:
        return sum(dev.counts(replace(copa, settings=settings)), Counts()).conll

    return replace(copa, settings=coordinate_search(copa.settings, grid, conll))


def fit_copa(method: str, train: HeldOut, dev: HeldOut) -> Copa:
    recipe = RECIPES[method]
    copa = Copa(np.ones(TABLE_SHAPE), recipe.start, dev.sparse.singletons, BY_RULE[method])
    table = count_weights(copa, vertices_for(method, train), by_context=recipe.by_context)
    return tune(replace(copa, table=table), recipe.grid, vertices_for(method, dev))
