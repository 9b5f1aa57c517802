"""Intervals for scores and for differences between systems, by resampling documents."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fastcoref._util.arrays import Array
from fastcoref.evaluation._metrics import Counts, Tally

N_SAMPLES = 1000
PERCENTILES = (2.5, 97.5)


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def total_of(table: Array) -> Counts:
    """From a sum of counts that were made arrays."""
    return Counts(*map(Tally._make, table.tolist()))


def table_of(system: Sequence[Counts]) -> Array:
    """The documents are its last axis, so `table @ times` counts each so many times."""
    return np.moveaxis(np.array(system, np.float64), 0, -1).copy()


def resampled(*systems: Sequence[Counts], seed: int = 0) -> list[list[Counts]]:
    """Each system's total, and then its totals in resamples that all the systems share."""
    n_documents = len(systems[0])
    if not n_documents or any(len(system) != n_documents for system in systems):
        raise ValueError("Every system must have counts for the same documents, and at least one.")
    random, chances = np.random.default_rng(seed), np.full(n_documents, 1 / n_documents)
    tables, totals = [*map(table_of, systems)], [[sum(system, Counts())] for system in systems]
    for _ in range(N_SAMPLES):
        times_drawn = random.multinomial(n_documents, chances)
        for own, table in zip(totals, tables, strict=True):
            own.append(total_of(table @ times_drawn))
    return totals


def bootstrap(statistic: Callable[..., float], *systems: Sequence[Counts], seed: int = 0) -> Estimate:
    """`statistic` takes each system's total. Differences are paired."""
    observed, *values = map(statistic, *resampled(*systems, seed=seed))
    low, high = np.percentile(values, PERCENTILES)
    return Estimate(observed, float(low), float(high))
