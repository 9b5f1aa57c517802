"""Trains the sources of candidate heads."""

from collections.abc import Sequence

from fastcoref._arrays import Array
from fastcoref._candidates import Candidates
from fastcoref._core.head_tagger import HeadTagger
from fastcoref._settings import Design

from ._chunks import train_chunker
from ._examples import Example
from ._links import Prepared

TAGGER_SHAPE = (1 << 16, 10)
N_FOLDS = 4


def train_sources(examples: Sequence[Example], design: Design, seed: int) -> dict[str, Array]:
    chunks = [(example.text, [(*gold.head, 0) for gold in example.mentions]) for example in examples]
    tagger = train_chunker(
        lambda table: HeadTagger({"tagger": table}, "tagger", design.groups), TAGGER_SHAPE, chunks, seed
    )
    return {"tagger": tagger}


def held_out_candidates(examples: Sequence[Example], design: Design, seed: int) -> list[Prepared]:
    """Each document's candidates from sources that did not learn from it, so they err as on new text."""
    prepared = {}
    for fold in sorted({example.origin % N_FOLDS for example in examples}):
        others = [example for example in examples if example.origin % N_FOLDS != fold] or examples
        candidates = Candidates(train_sources(others, design, seed), design)
        for index, example in enumerate(examples):
            if example.origin % N_FOLDS == fold:
                prepared[index] = Prepared.of(example, candidates.propose(example.text))
    return [prepared[index] for index in range(len(examples))]
