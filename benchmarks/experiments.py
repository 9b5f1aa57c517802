"""Trains variants of the resolver on the shipped front end, and scores them by span and by head."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

import fastcoref
from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._core.clusters.joining import form_clusters
from fastcoref._core.mentions.heads import Heads
from fastcoref._engine.decoding import coefficients
from fastcoref._engine.head_sources import HeadSources
from fastcoref._engine.linking import Decoder, Demands, Linked
from fastcoref._engine.scoring import Scored
from fastcoref._engine.stages import Outcome
from fastcoref._store.gazetteer import build_gazetteer
from fastcoref._store.settings import Decoding, SparseSettings
from fastcoref._util.arrays import Array
from fastcoref.evaluation._examples import Example
from fastcoref.evaluation._metrics import Counts, count_document
from fastcoref.training._front_end.name_corpora import read_name_corpus
from fastcoref.training._front_end.recipe import FrontEnds, Recipe, text_of, train_front_ends
from fastcoref.training._sparse.boundaries import train_boundaries
from fastcoref.training._sparse.heads import add_negative_heads, held_out_candidates, train_sources
from fastcoref.training._sparse.held_out import HeldOut
from fastcoref.training._sparse.links import Prepared, collect_links
from fastcoref.training._sparse.objectives import OBJECTIVES, Objective, train_scorers
from fastcoref.training._train import WORDNET, read_examples

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from rebuild_models import front_end_files, gum_files, litbank_files

__all__ = ["Corpus", "Scores", "Variant", "gum_files", "litbank_files", "shipped_front_ends"]


def note(message: str) -> None:
    print(message, file=sys.stderr)


def documents_in(paths: Sequence[Path]) -> list[fastcoref.Document]:
    return [document for path in paths for document in fastcoref.read(path)]


def shipped_front_ends(data: Path, cache: Path) -> FrontEnds:
    """The front ends as `tools/rebuild_models.py` trains them, and with the same cache."""
    files, titles = front_end_files(data), cache / "titles"
    cache.mkdir(parents=True, exist_ok=True)
    build_gazetteer(data / "wikipedia" / "titles.txt.gz", titles)
    recipe = Recipe(
        treebank=documents_in(files["treebank"]),
        lexicons=data / "lexicons",
        wordnet=Path(WORDNET),
        names=[document for path in files["names"] for document in read_name_corpus(path)],
        unlabelled=[text_of(document) for document in documents_in(files["unlabelled"])],
        gazetteer=titles,
        seed=0,
        cache=cache,
        distil=True,
    )
    return train_front_ends(recipe, {path.stem for path in gum_files(data, "train", "gum")}, note)


@dataclass
class Corpus:
    train: list[Example]
    dev: list[Example]
    report: list[Example]  # dev again, or test

    @classmethod
    def read(cls, files: Callable[[str], list[Path]], front_ends: FrontEnds, split: str) -> "Corpus":
        train = read_examples(documents_in(files("train")), front_ends, with_speakers=True)
        dev, report = (
            read_examples(documents_in(files(name)), front_ends, with_speakers=False)
            for name in ("dev", split)
        )
        return cls(train, dev, report)


class Scores(NamedTuple):
    """For each document."""

    by_span: list[Counts]
    by_head: list[Counts]


def count_by_head(document: Prepared, rows: Array) -> Counts:
    """A mention is right if its head is that of a key mention, whatever its boundaries."""
    example = document.example
    key: list[list[object]] = [[] for _ in example.key]
    for gold in example.mentions:
        key[gold.entity].append(gold)
    for entity, cluster in enumerate(key):
        cluster += [("shares a head", entity, n) for n in range(len(example.key[entity]) - len(cluster))]
    response: dict[int, list[object]] = {}
    for cluster, candidate in rows[["cluster", "candidate"]].tolist():
        response.setdefault(cluster, []).append(document.matches[candidate] or candidate)
    return count_document(key, response.values(), conll_only=True)


@dataclass
class Variant:
    """One way to train. The defaults of the later fields are those of `fastcoref train`."""

    corpus: Corpus
    sparse: SparseSettings
    objective: Objective = field(default=OBJECTIVES["ranking"])
    adapt: Callable[[Example, Heads], Heads] = lambda example, heads: heads
    n_nearest: int = 0
    held_out_sources: bool = True
    negative_heads: bool = True
    learned_boundaries: bool = True

    def but(self, **changes: object) -> "Variant":
        """Each change is to the design, the learning or the variant itself, whichever has that field."""
        sparse = {name: changes.pop(name) for name in list(changes) if hasattr(self.sparse, name)}
        objective = changes.pop("objective", self.objective)
        learning = {name: changes.pop(name) for name in list(changes) if hasattr(objective.learning, name)}
        objective = objective._replace(learning=objective.learning._replace(**learning))
        return replace(self, sparse=replace(self.sparse, **sparse), objective=objective, **changes)

    def prepared(self, examples: Sequence[Example], candidates: Sequence[Heads]) -> list[Prepared]:
        return [
            Prepared.of(example, self.adapt(example, heads), self.n_nearest)
            for example, heads in zip(examples, candidates, strict=True)
        ]

    @cached_property
    def held_out(self) -> tuple[HeldOut, HeldOut]:
        """The dev documents and those to report on, scored by the trained weights."""
        train, sparse = self.corpus.train, self.sparse
        sources = HeadSources(train_sources(train, sparse, 0), sparse)
        if self.held_out_sources:
            candidates = held_out_candidates(train, sparse, 0)
        else:
            candidates = [sources.propose(example.analysis) for example in train]
        if self.negative_heads:
            add_negative_heads(train, candidates, 0)
        documents = self.prepared(train, candidates)
        arrays = train_scorers(
            collect_links(documents, sparse.groups), np.arange(len(train)), self.objective, 0
        )
        arrays["boundaries"] = train_boundaries(documents, sparse, 0)
        dev, report = (
            self.scored(
                self.prepared(examples, [sources.propose(example.analysis) for example in examples]), arrays
            )
            for examples in (self.corpus.dev, self.corpus.report)
        )
        return dev, report

    def scored(self, documents: list[Prepared], arrays: dict[str, Array]) -> HeldOut:
        return (HeldOut if self.learned_boundaries else TreeExtents)(documents, arrays, self.sparse)

    def tune(
        self, decoder: str, start: Decoding | None = None, fields: Sequence[str] | None = None
    ) -> Decoding:
        return self.held_out[0].tune(decoder, start or self.objective.start, fields)

    def scores(self, name: str, decoding: Decoding | None = None) -> Scores:
        report, decoding = self.held_out[1], decoding or self.tune(name)
        decoder = AsPrinted(decoding, self.sparse) if name == "printed" else report.decoder(name, decoding)
        rows = [outcome.rows for outcome in report.resolve(decoder)]
        return Scores(report.counts(decoder), list(map(count_by_head, report.documents, rows)))


class TreeExtents(HeldOut):
    """Mentions keep the extents that the trees give them."""

    def resolve(self, decoder: Decoder, calibrator: Calibrator | None = None) -> list[Outcome]:
        return super().resolve(Unwidened(decoder), calibrator)


class Unwidened(NamedTuple):
    decoder: Decoder

    def link(self, scored: Scored, demands: Demands) -> Linked:
        return self.decoder.link(scored, demands)._replace(widened=False)


class AsPrinted(NamedTuple):
    """The program without y_uv <= y_u: each candidate decides alone, and may link to a rejected one."""

    decoding: Decoding
    sparse: SparseSettings

    def link(self, scored: Scored, demands: Demands) -> Linked:
        program = coefficients(scored, self.decoding)
        anaphors = np.repeat(np.arange(len(program.head_scores)), np.diff(program.bounds))
        best = np.zeros_like(program.head_scores)
        np.maximum.at(best, anaphors, program.link_scores)
        kept = program.head_scores + best > 0
        program = program._replace(link_scores=program.link_scores * kept[anaphors])
        clusters, *others = form_clusters(
            program, np.ones(len(kept), np.uint8), self.sparse.constrained, True
        )
        return Linked(np.where(kept, clusters, np.int32(-1)), *others, self.sparse.singletons)
