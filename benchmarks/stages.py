"""Each stage's share of the time, by stopwatches on the calls that `resolve` itself makes.

A profiler would not do: it misses the kernels that run in constructors, and slows only the Python.
"""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

from tables import print_table

import fastcoref
from fastcoref._engine import sparse, stages

STAGES = (
    *("Tokens", "Sentences", "Parser", "Analysis and marks", "Candidates", "Antecedents", "Scores"),
    *("ILP and clusters", "Boundaries", "Confidences", "Output", "Python between the stages"),
)


class Stopwatch:
    """Charges CPU time to the innermost stage that is running."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self._running: list[str] = []

    def timed(self, stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            self._running.append(stage)
            start = time.process_time()
            result = function(*arguments, **keywords)
            elapsed = time.process_time() - start
            self.seconds[self._running.pop()] += elapsed
            if self._running:
                self.seconds[self._running[-1]] -= elapsed
            return result

        return call


class StandIn:
    """A kernel's object whose methods can be replaced, as a compiled one's cannot."""

    def __init__(self, kernel: object) -> None:
        self._kernel = kernel

    def __getattr__(self, name: str) -> Any:
        return getattr(self._kernel, name)


def calls_of(resolver: Any) -> list[tuple[str, object, str]]:
    """Each stage's calls, as (stage, owner, attribute). This changes the resolver."""
    model = resolver._model
    front_end = model.front_end
    front_end.splitter = StandIn(front_end.splitter)
    decoder, calibrator = StandIn(model.decoder), StandIn(model.calibrator)
    resolver._model = model._replace(decoder=decoder, calibrator=calibrator)
    front_end.parser = StandIn(front_end.parser)
    return [
        ("Tokens", front_end, "read_text"),
        ("Sentences", front_end.splitter, "split"),
        ("Parser", front_end.parser, "parse"),
        ("Analysis and marks", front_end, "analyse"),
        ("Candidates", sparse.SparseReading, "heads"),
        ("Candidates", sparse.SparseReading, "score"),
        ("Antecedents", sparse, "Antecedents"),
        ("Scores", sparse.Tables, "score"),
        ("ILP and clusters", decoder, "link"),
        ("Boundaries", sparse.SparseReading, "describe"),
        ("Confidences", calibrator, "confidences"),
        ("Output", stages, "mention_rows"),
        ("Output", fastcoref.Resolution, "spans"),
    ]


def stage_shares(texts: Sequence[str], model: str, method: str) -> dict[str, float]:
    resolver, stopwatch = fastcoref.load(model, method=method), Stopwatch()

    def resolve_all() -> list[object]:
        return [resolver.resolve(text).spans() for text in texts]

    expected = resolve_all()
    with ExitStack() as patches:
        for stage, owner, name in calls_of(resolver):
            patches.enter_context(patch.object(owner, name, stopwatch.timed(stage, getattr(owner, name))))
        found = stopwatch.timed(STAGES[-1], resolve_all)()
    if found != expected or not any(found):
        raise SystemExit("The timed run gave other clusters, or none: the timing means nothing.")
    if missed := [stage for stage in STAGES if stage not in stopwatch.seconds]:
        raise SystemExit(f"No call was timed for: {', '.join(missed)}. Update calls_of in {__file__}.")
    return {stage: stopwatch.seconds[stage] / stopwatch.seconds.total() for stage in STAGES}


def report_stages(texts: Sequence[str], model: str, methods: Sequence[str]) -> None:
    shares = [stage_shares(texts, model, method) for method in methods]
    print_table(
        f"% of the time on {len(texts):,} articles (only joint has an ILP; copa partitions a hypergraph)",
        " | ".join(["Stage", *methods]),
        ([stage, *(own[stage] for own in shares)] for stage in STAGES),
    )
