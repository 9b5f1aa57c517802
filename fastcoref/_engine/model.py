"""A stored model, made ready for one method. Nothing else in the engine goes by a method's name."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._core.marks.gazetteer import Gazetteer
from fastcoref._engine.decoding import DECODERS
from fastcoref._engine.head_sources import HeadSources, noun_phrases
from fastcoref._engine.linking import Decoder
from fastcoref._engine.scoring import Scorer
from fastcoref._engine.sparse import SparseScorer, Tables, sparse_joining
from fastcoref._reading.front_end import FrontEnd
from fastcoref._store.settings import (
    LARGEST_SETTING,
    N_REPLACEMENT_FEATURES,
    Decoding,
    SparseSettings,
    read_settings,
)
from fastcoref._util.arrays import Array, Arrays, damaged, require, section


class Model(NamedTuple):
    """Read-only, so threads can share it."""

    arrays: Arrays
    metadata: Mapping[str, Any]
    front_end: FrontEnd
    scorer: Scorer
    decoder: Decoder
    gold_decoder: Decoder  # for when all the given mentions are true ones
    calibrator: Calibrator | None
    replacement_weights: Array


class _Stored:
    """Each part is checked and built only if the method asks for it."""

    def __init__(
        self, arrays: Arrays, metadata: Mapping[str, Any], solver: str, gazetteer: Gazetteer | None
    ) -> None:
        if metadata.get("scorer") != "sparse":
            raise damaged(f"its scorer is {metadata.get('scorer')!r:.80}")
        self.arrays, self.metadata, self.solver = arrays, metadata, solver
        self.sparse = read_settings(SparseSettings, metadata.get("design"))
        self.front_end = FrontEnd(section(arrays, "front"), gazetteer)

    def scorer(self, *, by_rule: bool = False) -> Scorer:
        propose = noun_phrases if by_rule else HeadSources(self.arrays, self.sparse).propose
        return SparseScorer(self.front_end, propose, Tables.read(self.arrays, self.sparse))

    def decoder(self, name: str) -> Decoder:
        decoding = read_settings(Decoding, self.metadata.get(name))
        return DECODERS[name](decoding, sparse_joining(self.arrays, self.sparse), self.solver)

    def calibrator(self, method: str) -> Calibrator:
        return Calibrator(self.arrays, f"{method}.confidence")

    def model(self, scorer: Scorer, decoder: Decoder, gold: Decoder, calibrator: Calibrator | None) -> Model:
        weights = require(self.arrays, "replacements", np.float64, (N_REPLACEMENT_FEATURES,))
        if not (np.abs(weights) < LARGEST_SETTING).all():
            raise damaged("a weight of the replacements is out of range")
        return Model(self.arrays, self.metadata, self.front_end, scorer, decoder, gold, calibrator, weights)


def _linking(stored: _Stored, method: str) -> Model:
    return stored.model(
        stored.scorer(), stored.decoder(method), stored.decoder("gold"), stored.calibrator(method)
    )


def _partitioning(stored: _Stored, method: str) -> Model:
    from fastcoref._engine.copa import Copa  # the other methods start sooner without its kernels

    copa = Copa.read(method, stored.arrays, stored.metadata, stored.sparse.singletons)
    return stored.model(stored.scorer(by_rule=copa.by_rule), copa, copa, stored.calibrator(method))


def _detecting(stored: _Stored, method: str) -> Model:
    detector = stored.decoder(method)
    return stored.model(stored.scorer(), detector, detector, None)


METHODS: dict[str, Callable[[_Stored, str], Model]] = {
    "joint": _linking,
    "pipeline": _linking,
    "copa": _partitioning,
    "copa-paper": _partitioning,
    "mentions": _detecting,
}


def build_model(
    arrays: Arrays,
    metadata: Mapping[str, Any],
    method: str = "joint",
    solver: str = "auto",
    gazetteer: Gazetteer | None = None,
) -> Model:
    return METHODS[method](_Stored(arrays, metadata, solver, gazetteer), method)
