"""Each stage's share of the time, by stopwatches on the calls that `resolve` makes without the driver.

A profiler would not do: it misses the kernels that run in constructors, and slows only the Python.
"""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

from tables import print_table

import fastcoref
from fastcoref._engine.encoder import EncoderReading
from fastcoref._engine.sparse import SparseReading

STAGES = (
    *("Tokens and sentences", "Parser", "Analysis and marks", "Heads, shortlists and scores"),
    *("ILP and clusters", "Boundaries and confidences", "Output, and Python between the stages"),
)
TOKENS, PARSER, MARKS, SCORES, CLUSTERS, DESCRIPTION, REST = STAGES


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
    decoder, calibrator = StandIn(model.decoder), StandIn(model.calibrator)
    resolver._model = model.with_parts(model.scorer, decoder, calibrator)
    reading = SparseReading if model.reads_trees else EncoderReading
    calls = [
        (TOKENS, model.front_end, "read_text"),
        (SCORES, reading, "heads"),
        (SCORES, reading, "score"),
        (CLUSTERS, decoder, "link"),
        (DESCRIPTION, reading, "describe"),
        (DESCRIPTION, calibrator, "confidences"),
    ]
    if model.reads_trees:
        analyser = model.front_end.analyser()
        analyser.parser = StandIn(analyser.parser)
        calls += [(PARSER, analyser.parser, "parse"), (MARKS, analyser, "analyse")]
    return calls


def stage_shares(texts: Sequence[str], model: str, method: str) -> dict[str, float]:
    resolver, stopwatch = fastcoref.load(model, method=method), Stopwatch()

    def resolve_all() -> list[object]:
        return [resolver.resolve(text).spans() for text in texts]

    expected, calls = resolve_all(), calls_of(resolver)
    with ExitStack() as patches:
        for stage, owner, name in calls:
            patches.enter_context(patch.object(owner, name, stopwatch.timed(stage, getattr(owner, name))))
        found = stopwatch.timed(REST, resolve_all)()
    if found != expected or not any(found):
        raise SystemExit("The timed run gave other clusters, or none: the timing means nothing.")
    if missed := [stage for stage, _, _ in calls if stage not in stopwatch.seconds]:
        raise SystemExit(f"No call was timed for: {', '.join(missed)}. Update calls_of in {__file__}.")
    return {stage: stopwatch.seconds[stage] / stopwatch.seconds.total() for stage in STAGES}


def report_stages(texts: Sequence[str], systems: Mapping[str, tuple[str, str]]) -> None:
    shares = [stage_shares(texts, *system) for system in systems.values()]
    print_table(
        f"% of the time on {len(texts):,} articles",
        " | ".join(["Stage", *systems]),
        ([stage, *(own[stage] for own in shares)] for stage in STAGES),
    )
