"""Two responses against one key."""

from typing import Any

import numpy as np

from fastcoref._util.arguments import is_integer
from fastcoref.errors import UsageError
from fastcoref.evaluation._bootstrap import N_SAMPLES, PERCENTILES, resampled
from fastcoref.evaluation._metrics import Counts
from fastcoref.evaluation._scorer import Documents, documents_in, scored

TOLERANCE = 1e-12  # sums in another order differ by less


def _f1s(counts: Counts) -> dict[str, float]:
    return {"conll": counts.conll} | {name: own["f1"] for name, own in counts.to_dict().items()}


def _compared(a: list[float], b: list[float]) -> dict[str, Any]:
    """Each has the observed score, and then those of the resamples."""
    observed, *differences = np.subtract(a, b).tolist()
    n_as_far = sum(abs(own - observed) >= abs(observed) - TOLERANCE for own in differences)
    return {
        "a": a[0],
        "b": b[0],
        "difference": observed,
        "interval": np.percentile(differences, PERCENTILES).tolist(),
        "p": (n_as_far + 1) / (N_SAMPLES + 1),
    }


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
    """Compare two responses by a paired bootstrap over documents. The arguments are as for `score`.

    Returns CoNLL F1 from 0 to 1 under "a" and "b", "difference" (a less b), its 95% "interval" and a
    two-sided "p". Each other metric has the same five under its name.
    """
    if not is_integer(seed) or seed < 0:
        raise UsageError(f"The seed must be a whole number from 0, not {seed!r:.80}.")
    keys = documents_in(key)
    systems = [scored(keys, own, match, singletons, response_field)[0].counted() for own in (a, b)]
    first, second = ([*map(_f1s, totals)] for totals in resampled(*systems, seed=seed))
    metrics = {
        name: _compared(*([own[name] for own in side] for side in (first, second))) for name in first[0]
    }
    if len(keys) == 1:  # one document shows no spread, and so proves nothing
        metrics = {name: own | {"p": 1.0} for name, own in metrics.items()}
    settings = {
        "match": match,
        "singletons": singletons,
        "documents": len(keys),
        "seed": seed,
        "samples": N_SAMPLES,
    }
    return {**metrics.pop("conll"), **metrics, "settings": settings}
