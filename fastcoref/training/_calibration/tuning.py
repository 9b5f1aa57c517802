"""Chooses the offsets and the scale of the scores on held-out documents."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._engine.decoding import DECODERS, Joining
from fastcoref._engine.linking import Decoder
from fastcoref._engine.scoring import ScoredOnce
from fastcoref._engine.stages import Outcome, run_stages
from fastcoref._resolver import load
from fastcoref._store.model_file import PathLike
from fastcoref._store.settings import CopaSettings, Decoding, SparseSettings
from fastcoref.evaluation._examples import Example, clusters_of
from fastcoref.evaluation._metrics import Counts, count_document
from fastcoref.training._calibration.confidence import Output

_Settings = TypeVar("_Settings", bound=CopaSettings | Decoding | SparseSettings)

N_SWEEPS = 2
GRID = {
    "link_offset": (-1.0, -0.5, 0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0),
    "head_offset": (-1.0, -0.5, -0.4, -0.3, -0.2, -0.1, 0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0),
    "head_scale": (0.01, 0.1, 0.25, 0.5, 1.0, 2.0),
    "cluster_offset": (-0.5, -0.25, 0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0),
}
# Only the joint program weighs g against f. The others look at the sign of g, or not at all.
TUNED = {
    "joint": ("link_offset", "head_offset", "head_scale"),
    "pipeline": ("head_offset", "link_offset"),
    "mentions": ("head_offset",),
    "gold": ("link_offset",),
}
TUNED_WITH_RANKER = {
    "joint": ("cluster_offset", *TUNED["joint"]),
    "pipeline": ("head_offset", "cluster_offset"),
    "mentions": TUNED["mentions"],
    "gold": ("cluster_offset",),
}


def coordinate_search(
    start: _Settings, grid: Mapping[str, Sequence[float]], merit: Callable[[_Settings], float]
) -> _Settings:
    """Set one field at a time to its best value. A tie keeps the present one."""
    best, remembered = start, cache(merit)
    for _ in range(N_SWEEPS):
        for name, values in grid.items():
            changes: list[dict[str, Any]] = [{}, *({name: value} for value in values)]
            best = max([replace(best, **change) for change in changes], key=remembered)
    return best


def conll_of(model: PathLike, examples: Sequence[Example]) -> float:
    """A stored model's, from raw text, as a new model is scored."""
    results = load(model).resolve_many(example.analysis.doc.text for example in examples)
    counts = (
        count_document(example.key, result.spans(), conll_only=True)
        for example, result in zip(examples, results, strict=True)
    )
    return sum(counts, Counts()).conll


class Tuner:
    """Annotated documents, scored by weights that did not learn from them."""

    def __init__(self, examples: Sequence[Example], readings: Sequence[ScoredOnce], joining: Joining) -> None:
        self.examples, self.readings, self.joining = examples, readings, joining

    def decoder(self, name: str, decoding: Decoding) -> Decoder:
        return DECODERS[name](decoding, self.joining)

    def resolve(self, decoder: Decoder, calibrator: Calibrator | None = None) -> list[Outcome]:
        return [run_stages(reading, decoder, calibrator) for reading in self.readings]

    def outputs(self, decoder: Decoder, calibrator: Calibrator | None = None) -> Iterator[Output]:
        return map(Output, self.examples, self.resolve(decoder, calibrator))

    def counts(self, decoder: Decoder, *, conll_only: bool = True) -> list[Counts]:
        return [
            count_document(example.key, clusters_of(outcome.rows), conll_only=conll_only)
            for example, outcome in self.outputs(decoder)
        ]

    def merit(self, decoder: str, decoding: Decoding) -> float:
        """CoNLL F1, or the mentions' F1 for the decoder that links nothing."""
        total = sum(self.counts(self.decoder(decoder, decoding)), Counts())
        return total.mentions.f1 if decoder == "mentions" else total.conll

    def tune(self, decoder: str, start: Decoding, fields: Sequence[str] | None = None) -> Decoding:
        tuned = TUNED if self.joining.rank is None else TUNED_WITH_RANKER
        grid = {name: GRID[name] for name in fields or tuned[decoder]}
        return coordinate_search(start, grid, lambda decoding: self.merit(decoder, decoding))
