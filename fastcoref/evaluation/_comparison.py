"""Two responses against one key."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

import numpy as np

from fastcoref._util.arguments import is_integer
from fastcoref.errors import UsageError
from fastcoref.evaluation._bootstrap import N_SAMPLES, PERCENTILES, resampled, table_of, total_of
from fastcoref.evaluation._metrics import Counts
from fastcoref.evaluation._scorer import Documents, documents_in, scored

TOLERANCE = 1e-12  # sums in another order differ by less


def _f1s(counts: Counts) -> dict[str, float]:
    return {"conll": counts.conll} | {name: own["f1"] for name, own in counts.to_dict().items()}


def _swapped(a: list[Counts], b: list[Counts], seed: int) -> Iterator[tuple[Counts, Counts]]:
    """Both totals, with the responses exchanged in some documents. The first exchange is of none."""
    first, second = table_of(a), table_of(b)
    if 2 ** len(a) <= N_SAMPLES:
        swaps = np.array([*product((False, True), repeat=len(a))])
    else:
        swaps = np.random.default_rng(seed).integers(2, size=(N_SAMPLES + 1, len(a)), dtype=np.bool_)
        swaps[0] = False
    for swap in swaps:
        yield total_of(first @ ~swap + second @ swap), total_of(first @ swap + second @ ~swap)


def _differences(pairs: Iterable[tuple[Counts, Counts]]) -> dict[str, list[float]]:
    scores = [(_f1s(a), _f1s(b)) for a, b in pairs]
    return {name: [a[name] - b[name] for a, b in scores] for name in scores[0][0]}


def compare(
    key: Documents,
    a: Documents,
    b: Documents,
    *,
    match: str = "exact",
    singletons: bool = True,
    seed: int = 0,
    response_field: str | None = None,
) -> dict[str, Any]:
    """Compare two responses document by document. The arguments are as for `score`.

    Returns CoNLL F1 from 0 to 1 under "a" and "b", "difference" (a less b), its 95% "interval" by a paired
    bootstrap, and the two-sided "p" of a paired permutation test. Each other metric has these under its name.
    """
    if not is_integer(seed) or seed < 0:
        raise UsageError(f"The seed must be a whole number from 0, not {seed!r:.80}.")
    keys = documents_in(key)
    first, second = (scored(keys, own, match, singletons, response_field)[0].counted() for own in (a, b))
    drawn = _differences(zip(*resampled(first, second, seed=seed), strict=True))
    swapped = _differences(_swapped(first, second, seed))
    of_a, of_b = (_f1s(sum(own, Counts())) for own in (first, second))
    metrics = {
        name: {
            "a": of_a[name],
            "b": of_b[name],
            "difference": observed,
            "interval": np.percentile(others, PERCENTILES).tolist(),
            "p": float(np.mean(np.abs(swapped[name]) >= abs(observed) - TOLERANCE)),
        }
        for name, (observed, *others) in drawn.items()
    }
    settings = {
        "match": match,
        "singletons": singletons,
        "documents": len(keys),
        "seed": seed,
        "samples": N_SAMPLES,
    }
    return {**metrics.pop("conll"), **metrics, "settings": settings}
