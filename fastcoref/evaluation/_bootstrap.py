"""Intervals for scores and for differences between systems, by resampling documents."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fastcoref.evaluation._metrics import Counts

N_SAMPLES = 1000
PERCENTILES = (2.5, 97.5)


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def bootstrap(statistic: Callable[..., float], *systems: Sequence[Counts], seed: int = 0) -> Estimate:
    """`statistic` takes each system's total. The systems share resamples, so differences are paired."""
    n_documents = len(systems[0])
    if not n_documents or any(len(system) != n_documents for system in systems):
        raise ValueError("Every system must have counts for the same documents, and at least one.")
    times_drawn = np.random.default_rng(seed).multinomial(
        n_documents, [1 / n_documents] * n_documents, N_SAMPLES
    )
    weights = np.vstack([np.ones(n_documents), times_drawn])
    totals = [weights @ np.array([counts.to_vector() for counts in system]) for system in systems]
    observed, *resampled = (
        statistic(*map(Counts.from_vector, sample)) for sample in zip(*totals, strict=True)
    )
    low, high = np.percentile(resampled, PERCENTILES)
    return Estimate(observed, float(low), float(high))
