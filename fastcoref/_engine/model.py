"""A stored model, made ready for one method. Nothing else in the engine goes by a method's name."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._core.clusters.sources import FEATURES
from fastcoref._core.driver.compiled import Driver
from fastcoref._core.marks.gazetteer import Gazetteer
from fastcoref._core.rules.rules import RULES, Rules
from fastcoref._engine.decoding import DECODERS, Joining
from fastcoref._engine.encoder import EncoderScorer, encoder_joining
from fastcoref._engine.linking import Decoder
from fastcoref._engine.scoring import Scorer
from fastcoref._reading.front_end import FrontEnd
from fastcoref._store.encoder_settings import SIZES, EncoderSettings
from fastcoref._store.model_file import read_model
from fastcoref._store.settings import (
    LARGEST_SETTING,
    Decoding,
    Rewriting,
    SparseSettings,
    read_settings,
)
from fastcoref._util.arrays import Array, Arrays, damaged, require, section
from fastcoref.errors import ModelError, UsageError


class Confidence(NamedTuple):
    """Of a replacement."""

    weights: Array
    least: float  # by default


class Model(NamedTuple):
    """Read-only, so threads can share it."""

    arrays: Arrays
    metadata: Mapping[str, Any]
    front_end: FrontEnd
    scorer: Scorer
    decoder: Decoder
    gold_decoder: Decoder  # for when all the given mentions are true ones
    calibrator: Calibrator | None
    rewriting: Confidence
    following_up: Confidence
    reads_trees: bool  # whether the scorer does
    name: str | None = None  # of a shipped one
    driver: Driver | None = None  # the scorer, the decoder and the calibrator in one compiled call

    def with_parts(self, scorer: Scorer, decoder: Decoder, calibrator: Calibrator | None) -> "Model":
        return self._replace(scorer=scorer, decoder=decoder, calibrator=calibrator, driver=None)


class _Stored:
    """Each part is imported, checked and built only if the method asks for it."""

    def __init__(
        self, arrays: Arrays, metadata: Mapping[str, Any], solver: str, gazetteer: Gazetteer | None
    ) -> None:
        if metadata.get("scorer") == "teacher":
            raise ModelError("This is a teacher, which only labels text. Give it to `fastcoref label`.")
        if metadata.get("scorer") not in ("sparse", *SIZES):
            raise damaged(f"its scorer is {metadata.get('scorer')!r:.80}")
        self.arrays, self.metadata, self.solver, self.gazetteer = arrays, metadata, solver, gazetteer
        self.is_sparse = metadata["scorer"] == "sparse"
        self.front_end = FrontEnd(section(arrays, "front"), gazetteer, for_encoder=not self.is_sparse)

    def encoder(self) -> tuple[Scorer, Joining]:
        settings = read_settings(EncoderSettings, self.metadata.get("encoder"))
        scorer = EncoderScorer.of(self.arrays, settings, self.front_end, switches=self.metadata.get("rules"))
        return scorer, encoder_joining(settings)

    def sparse(self, method: str, *, by_rule: bool = False) -> tuple[Scorer, Joining]:
        from fastcoref._engine.head_sources import HeadSources, noun_phrases
        from fastcoref._engine.sparse import SparseScorer, Tables, sparse_joining

        if not self.is_sparse:
            raise UsageError(
                f"The method {method!r} needs a sparse model, and this one is an encoder. "
                "Choose joint or pipeline, or give a sparse model."
            )
        sparse = read_settings(SparseSettings, self.metadata.get("design"))
        self.front_end.analyser()  # so that a damaged one is refused now
        propose = noun_phrases if by_rule else HeadSources(self.arrays, sparse).propose
        rules = Rules(require(self.arrays, "speakers", np.int16, (None, 1)), dict.fromkeys(RULES, False))
        scorer = SparseScorer(self.front_end, propose, Tables.read(self.arrays, sparse), rules)
        return scorer, sparse_joining(self.arrays, sparse)

    def decoder(self, name: str, joining: Joining) -> Decoder:
        return DECODERS[name](read_settings(Decoding, self.metadata.get(name)), joining, self.solver)

    def calibrator(self, method: str) -> Calibrator:
        return Calibrator(self.arrays, f"{method}.confidence")

    def model(self, scorer: Scorer, decoder: Decoder, gold: Decoder, calibrator: Calibrator | None) -> Model:
        least = read_settings(Rewriting, self.metadata.get("rewriting"))
        return Model(
            self.arrays,
            self.metadata,
            self.front_end,
            scorer,
            decoder,
            gold,
            calibrator,
            Confidence(self._weights("replacements"), least.min_confidence),
            Confidence(self._weights("follow_ups"), least.of_follow_ups),
            self.is_sparse,
        )

    def _weights(self, name: str) -> Array:
        weights = require(self.arrays, name, np.float64, (len(FEATURES),))
        if not (np.abs(weights) < LARGEST_SETTING).all():
            raise damaged(f"a weight of the {name} is out of range")
        return weights


def _linking(stored: _Stored, method: str) -> Model:
    scorer, joining = stored.sparse(method) if stored.is_sparse else stored.encoder()
    calibrator = stored.calibrator(method)
    model = stored.model(scorer, stored.decoder(method, joining), stored.decoder("gold", joining), calibrator)
    if isinstance(scorer, EncoderScorer) and (method, stored.solver, stored.gazetteer) == (
        "joint",
        "auto",
        None,
    ):
        decoding = read_settings(Decoding, stored.metadata[method])
        return model._replace(driver=scorer.driver(decoding, joining, calibrator))
    return model


def _partitioning(stored: _Stored, method: str) -> Model:
    from fastcoref._engine.copa import BY_RULE, Copa

    scorer, joining = stored.sparse(method, by_rule=BY_RULE[method])
    copa = Copa.read(method, stored.arrays, stored.metadata, joining.singletons)
    return stored.model(scorer, copa, copa, stored.calibrator(method))


def _detecting(stored: _Stored, method: str) -> Model:
    scorer, joining = stored.sparse(method)
    detector = stored.decoder(method, joining)
    return stored.model(scorer, detector, detector, None)


METHODS: dict[str, Callable[[_Stored, str], Model]] = {
    "joint": _linking,
    "pipeline": _linking,
    "copa": _partitioning,
    "copa-paper": _partitioning,
    "mentions": _detecting,
}
ENCODER_METHODS = tuple(method for method, build in METHODS.items() if build is _linking)


def build_model(
    arrays: Arrays,
    metadata: Mapping[str, Any],
    method: str = "joint",
    solver: str = "auto",
    gazetteer: Gazetteer | None = None,
) -> Model:
    return METHODS[method](_Stored(arrays, metadata, solver, gazetteer), method)


@cache
def shipped_model(name: str) -> Model:
    """For what comes without a model of its own, such as a record."""
    return build_model(*read_model(name))._replace(name=name)
