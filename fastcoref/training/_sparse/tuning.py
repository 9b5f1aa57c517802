"""Chooses the offsets and the scale of the scores on held-out documents."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from fastcoref._core.sparse.boundaries import Boundaries
from fastcoref._core.sparse.linker import Linker
from fastcoref._engine.decoding import Decoder, Linked, Scored, widen
from fastcoref._store.settings import CopaSettings, Decoding, Design
from fastcoref._util.arrays import Array, Arrays
from fastcoref.evaluation._examples import clusters_of
from fastcoref.evaluation._metrics import Counts, count_document
from fastcoref.training._sparse.links import Prepared

_Settings = TypeVar("_Settings", bound=CopaSettings | Decoding | Design)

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


class HeldOut:
    """Documents scored once by trained weights, to be decoded in many ways."""

    def __init__(self, documents: Sequence[Prepared], arrays: Arrays, design: Design) -> None:
        linker = Linker(arrays, design.groups)
        self.documents, self.arrays, self.design = documents, dict(arrays), design
        self.boundaries = Boundaries(arrays, design.groups, design.ranked_boundaries)
        self.scored = [
            Scored(document.shortlists, *linker.scores(document.shortlists)) for document in documents
        ]

    def link(self, decoder: str, decoding: Decoding) -> list[Linked]:
        return list(map(Decoder(decoder, self.arrays, self.design, decoding).link, self.scored))

    def rows(self, links: Sequence[Linked]) -> list[Array]:
        return [
            widen(scored.shortlists, linked, self.boundaries)
            for scored, linked in zip(self.scored, links, strict=True)
        ]

    def counts(self, rows: Sequence[Array]) -> list[Counts]:
        return [
            count_document(document.example.key, clusters_of(own), conll_only=True)
            for document, own in zip(self.documents, rows, strict=True)
        ]

    def merit(self, decoder: str, decoding: Decoding) -> float:
        """CoNLL F1, or the mentions' F1 for the decoder that links nothing."""
        total = sum(self.counts(self.rows(self.link(decoder, decoding))), Counts())
        return total.mentions.f1 if decoder == "mentions" else total.conll

    def tune(self, decoder: str, start: Decoding, fields: Sequence[str] | None = None) -> Decoding:
        tuned = TUNED_WITH_RANKER if self.design.ranked_entities else TUNED
        grid = {name: GRID[name] for name in fields or tuned[decoder]}
        return coordinate_search(start, grid, lambda decoding: self.merit(decoder, decoding))
