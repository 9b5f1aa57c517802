"""Chooses the offsets and the scale of the scores on held-out documents."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._core.sparse.ranker import Trace
from fastcoref._engine.decoding import DECODERS
from fastcoref._engine.linking import Decoder
from fastcoref._engine.scoring import Heads, Scored
from fastcoref._engine.sparse import SparseReading, Tables, sparse_joining
from fastcoref._engine.stages import Outcome, run_stages
from fastcoref._store.settings import CopaSettings, Decoding, SparseSettings
from fastcoref._util.arrays import Arrays
from fastcoref.evaluation._examples import clusters_of
from fastcoref.evaluation._metrics import Counts, count_document
from fastcoref.training._sparse.links import Prepared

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


class ScoredOnce(SparseReading):
    """A reading whose candidates are settled, to be decoded in many ways."""

    def __init__(self, document: Prepared, tables: Tables) -> None:
        super().__init__(document.example.analysis, lambda analysis: document.heads, tables)
        self.scored = tables.score(document.shortlists)

    def score(self, heads: Heads) -> Scored:
        return self.scored


class HeldOut:
    """Documents, scored by weights that did not learn from them."""

    def __init__(self, documents: Sequence[Prepared], arrays: Arrays, sparse: SparseSettings) -> None:
        self.documents, self.arrays, self.sparse = documents, dict(arrays), sparse
        tables = Tables.read(arrays, sparse)
        self.readings = [ScoredOnce(document, tables) for document in documents]

    def decoder(self, name: str, decoding: Decoding, trace: Trace | None = None) -> Decoder:
        return DECODERS[name](decoding, sparse_joining(self.arrays, self.sparse, trace))

    def resolve(self, decoder: Decoder, calibrator: Calibrator | None = None) -> list[Outcome]:
        return [run_stages(reading, decoder, calibrator) for reading in self.readings]

    def counts(self, decoder: Decoder, *, conll_only: bool = True) -> list[Counts]:
        return [
            count_document(document.example.key, clusters_of(outcome.rows), conll_only=conll_only)
            for document, outcome in zip(self.documents, self.resolve(decoder), strict=True)
        ]

    def merit(self, decoder: str, decoding: Decoding) -> float:
        """CoNLL F1, or the mentions' F1 for the decoder that links nothing."""
        total = sum(self.counts(self.decoder(decoder, decoding)), Counts())
        return total.mentions.f1 if decoder == "mentions" else total.conll

    def tune(self, decoder: str, start: Decoding, fields: Sequence[str] | None = None) -> Decoding:
        tuned = TUNED_WITH_RANKER if self.sparse.ranked_entities else TUNED
        grid = {name: GRID[name] for name in fields or tuned[decoder]}
        return coordinate_search(start, grid, lambda decoding: self.merit(decoder, decoding))
