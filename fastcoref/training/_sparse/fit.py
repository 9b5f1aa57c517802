"""Learns everything after the front end, from examples that it has read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._engine.copa import BY_RULE
from fastcoref._engine.decoding import DECODERS
from fastcoref._engine.head_sources import HeadSources
from fastcoref._store.migrations import default_weights
from fastcoref._store.settings import CopaSettings, Decoding, SparseSettings
from fastcoref._util.arrays import Array
from fastcoref.evaluation._examples import Example
from fastcoref.training._calibration.confidence import Output, train_calibrator
from fastcoref.training._calibration.replacements import judged, train_replacements
from fastcoref.training._sparse.boundaries import train_boundaries
from fastcoref.training._sparse.copa import fit_copa, vertices_for
from fastcoref.training._sparse.entities import train_ranker
from fastcoref.training._sparse.folds import folds_of
from fastcoref.training._sparse.heads import (
    add_negative_heads,
    held_out_candidates,
    train_sources,
    tune_thresholds,
)
from fastcoref.training._sparse.held_out import HeldOut
from fastcoref.training._sparse.links import Prepared, collect_links
from fastcoref.training._sparse.objectives import Objective, train_scorers
from fastcoref.training._sparse.related import related

Progress = Callable[[str], None]

LAMBDAS = (0.0, 0.001, 0.01, 0.1)


@dataclass
class Fitted:
    arrays: dict[str, Array]
    sparse: SparseSettings
    decodings: dict[str, Decoding]
    decay: float
    copas: dict[str, CopaSettings] = field(default_factory=dict)

    def held_out(self, examples: Sequence[Example], *, gold_mentions: bool = False) -> HeldOut:
        candidates = HeadSources(self.arrays, self.sparse)
        documents = []
        for example in examples:
            heads = candidates.propose(example.analysis)
            documents.append(
                Prepared.of(example, heads.replaced_by(example.extents()) if gold_mentions else heads)
            )
        return HeldOut(documents, self.arrays, self.sparse)

    def settings(self) -> dict[str, Any]:
        parts: dict[str, Any] = {"design": self.sparse, **self.decodings, **self.copas}
        return {"scorer": "sparse"} | {name: asdict(part) for name, part in parts.items()}


class Corpora(NamedTuple):
    train: Sequence[Example]
    dev: Sequence[Example]
    related: Sequence[Example] = ()


def fit(
    corpora: Corpora,
    sparse: SparseSettings,
    objective: Objective,
    seed: int,
    progress: Progress = lambda message: None,
) -> Fitted:
    sparse = replace(sparse, ranked_entities=False)  # until the ranker is trained
    progress("training the sources of candidates")
    arrays = train_sources(corpora.train, sparse, seed)
    sparse = tune_thresholds(arrays, sparse, corpora.dev)
    candidates = held_out_candidates(corpora.train, sparse, seed)
    add_negative_heads(corpora.train, candidates, seed)
    documents = list(map(Prepared.of, corpora.train, candidates))
    progress("training the boundary classifier")
    arrays["boundaries"] = train_boundaries(documents, sparse, seed)

    sources = HeadSources(arrays, sparse)
    others = [related(example, sources.propose(example.analysis)) for example in corpora.related]
    links, trials = collect_links([*documents, *others], sparse.groups), []
    for decay in LAMBDAS:
        progress(f"training the head and pair scorers with lambda {decay}")
        decayed = objective._replace(learning=objective.learning._replace(decay=decay))
        scorers = train_scorers(links, np.arange(len(documents) + len(others)), decayed, seed)
        fitted = Fitted(arrays | scorers, sparse, {}, decay)
        dev = fitted.held_out(corpora.dev)
        trials.append(
            (dev.merit("joint", dev.tune("joint", objective.start, ["link_offset"])), fitted, decayed)
        )
    _, fitted, objective = max(trials, key=lambda trial: trial[0])

    progress("scoring the training documents by cross-validation")
    folds, related_numbers = [], range(len(documents), len(documents) + len(others))
    for inside, rest in folds_of(corpora.train):
        weights = train_scorers(links, np.array([*rest, *related_numbers]), objective, seed)
        weights["boundaries"] = train_boundaries([documents[number] for number in rest], sparse, seed)
        folds.append(HeldOut([documents[number] for number in inside], weights, sparse))
    if objective.gives_odds:
        progress("training the entity ranker")
        fitted.arrays["entities"] = train_ranker(folds, objective.start, seed)
        fitted.sparse = replace(sparse, ranked_entities=True)

    progress("tuning on dev")
    for decoder in DECODERS:
        dev = fitted.held_out(corpora.dev, gold_mentions=decoder == "gold")
        fitted.decodings[decoder] = dev.tune(decoder, objective.start)

    progress("weighing COPA's relations")
    scored = HeldOut(documents, fitted.arrays, sparse), fitted.held_out(corpora.dev)
    for method in BY_RULE:
        copa = fit_copa(method, *scored)
        fitted.arrays[f"{method}.weights"], fitted.copas[method] = copa.table, copa.settings
        outputs = (output for fold in folds for output in vertices_for(method, fold).outputs(copa))
        fitted.arrays[f"{method}.confidence"] = train_calibrator(outputs, seed)

    def decoded(method: str, calibrator: Calibrator | None = None) -> Iterator[Output]:
        for fold in folds:
            yield from fold.outputs(fold.decoder(method, fitted.decodings[method]), calibrator)

    progress("calibrating the confidences")
    for method in ("joint", "pipeline"):
        fitted.arrays[f"{method}.confidence"] = train_calibrator(decoded(method), seed)
    calibrator = Calibrator(fitted.arrays, "joint.confidence")
    fitted.arrays["replacements"] = train_replacements(map(judged, decoded("joint", calibrator)))
    fitted.arrays["follow_ups"] = fitted.arrays["replacements"]
    fitted.arrays["speakers"] = default_weights()["speakers"]
    return fitted
