"""Trains the sources of candidate heads, and tunes their thresholds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fastcoref._core.mentions.candidates import Source
from fastcoref._core.mentions.heads import Heads
from fastcoref._core.sparse.head_tagger import HeadTagger
from fastcoref._engine.head_sources import HeadSources
from fastcoref._store.settings import SparseSettings
from fastcoref._util.arrays import Array, Arrays, prefixed
from fastcoref.evaluation._examples import Example
from fastcoref.training._linear.chunks import train_chunker
from fastcoref.training._sparse.folds import folds_of
from fastcoref.training._sparse.head_lists import train_head_lists

TAGGER_SHAPE = (1 << 15, 10)
THRESHOLDS = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1)


def train_sources(examples: Sequence[Example], sparse: SparseSettings, seed: int) -> dict[str, Array]:
    def tagger_of(table: Array) -> HeadTagger:
        return HeadTagger({"tagger": table}, "tagger", sparse.groups)

    chunks = [(example.analysis, [(*gold.head, 0) for gold in example.mentions]) for example in examples]
    tagger = train_chunker(tagger_of, TAGGER_SHAPE, chunks, seed)
    return {"tagger": tagger} | prefixed("lists", train_head_lists(examples))


def head_f1(arrays: Arrays, sparse: SparseSettings, examples: Sequence[Example]) -> float:
    candidates = HeadSources(arrays, sparse)
    matches = [match for example in examples for match in example.match(candidates.propose(example.analysis))]
    n_true = sum(len(example.mentions) for example in examples)
    return 2 * (len(matches) - matches.count(None)) / max(len(matches) + n_true, 1)


def tune_thresholds(arrays: Arrays, sparse: SparseSettings, dev: Sequence[Example]) -> SparseSettings:
    """Alpha and beta, each by the F1 of the heads that its own source proposes."""
    titles, known = (
        replace(sparse, sources=int(bit)) for bit in (Source.FROM_TITLES, Source.FROM_KNOWN_HEADS)
    )
    return replace(
        sparse,
        alpha=max(THRESHOLDS, key=lambda alpha: head_f1(arrays, replace(titles, alpha=alpha), dev)),
        beta=max(THRESHOLDS, key=lambda beta: head_f1(arrays, replace(known, beta=beta), dev)),
    )


def held_out_candidates(examples: Sequence[Example], sparse: SparseSettings, seed: int) -> list[Heads]:
    """Each document's candidates from sources that did not learn from it, so they err as on new text."""
    heads: dict[int, Heads] = {}
    for inside, others in folds_of(examples):
        sources = HeadSources(train_sources([examples[index] for index in others], sparse, seed), sparse)
        heads |= {index: sources.propose(examples[index].analysis) for index in inside}
    return [heads[index] for index in range(len(examples))]


def add_negative_heads(examples: Sequence[Example], candidates: Sequence[Heads], seed: int) -> None:
    """Add a sample of noun phrases that are no mentions, until invalid candidates balance the valid ones."""
    random = np.random.default_rng(seed)
    for example, heads in zip(examples, candidates, strict=True):
        matches = example.match(heads)
        n_wanted = len(matches) - 2 * matches.count(None)
        if n_wanted > 0:
            phrases = Heads(example.analysis)
            phrases.add_noun_phrases()
            spans = [*(mention.head for mention in example.mentions), *(span[:2] for span in heads.spans())]
            taken = {token for span in spans for token in range(*span)}
            free = [(start, end) for start, end, _ in phrases.spans() if taken.isdisjoint(range(start, end))]
            heads.add_spans(
                [free[index] for index in random.permutation(len(free))[:n_wanted]], Source.FROM_TREES
            )
