"""Scores each training document with weights that did not see it, for the stages that learn from errors."""

from collections.abc import Sequence

import numpy as np

from fastcoref._store.settings import SparseSettings
from fastcoref.training._sparse.boundaries import train_boundaries
from fastcoref.training._sparse.held_out import HeldOut
from fastcoref.training._sparse.links import Links, Prepared
from fastcoref.training._sparse.objectives import Objective, train_scorers

N_FOLDS = 4


def cross_validated(
    documents: Sequence[Prepared], links: Links, sparse: SparseSettings, objective: Objective, seed: int
) -> list[HeldOut]:
    """`links` are those of `documents`, and then of any related ones, which every fold learns from."""
    own_folds = [document.example.origin % N_FOLDS for document in documents]
    numbers = np.arange(len(links.documents) - 1)
    folds = []
    for fold in sorted(set(own_folds)):
        inside = [number for number, own in enumerate(own_folds) if own == fold]
        # A corpus of one document has nothing else to learn from.
        others = np.setdiff1d(numbers, inside) if len(inside) < len(documents) else numbers
        arrays = train_scorers(links, others, objective, seed)
        teachers = [documents[number] for number in others.tolist() if number < len(documents)]
        arrays["boundaries"] = train_boundaries(teachers, sparse, seed)
        folds.append(HeldOut([documents[number] for number in inside], arrays, sparse))
    return folds
