"""How well probabilities match what happened."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fastcoref import Resolution
from fastcoref._document import Span

N_BINS = 10


class Calibration(NamedTuple):
    n_links: int
    base_rate: float
    expected_error: float  # over bins of equal width
    brier: float
    base_brier: float  # of always answering the base rate


def judged_links(result: Resolution, key: Sequence[Sequence[Span]]) -> list[tuple[float, bool]]:
    """Each link's confidence, and whether it joins two spans of one key cluster. Spans count characters."""
    entities = {span: entity for entity, cluster in enumerate(key) for span in cluster}
    rows = result.to_records()
    own = [entities.get((row["start"], row["end"])) for row in rows]
    return [
        (row["confidence"], entity is not None and entity == own[row["antecedent"]])
        for row, entity in zip(rows, own, strict=True)
        if row["confidence"] is not None
    ]


def calibration(links: Iterable[tuple[float, bool]]) -> Calibration:
    chances, outcomes = np.array(list(links), np.float64).T
    bins = np.minimum(chances * N_BINS, N_BINS - 1).astype(int)
    error = np.abs(np.bincount(bins, chances - outcomes)).sum() / len(chances)
    brier = np.mean((chances - outcomes) ** 2)
    return Calibration(
        len(chances), float(outcomes.mean()), float(error), float(brier), float(outcomes.var())
    )
