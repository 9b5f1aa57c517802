"""Distils several parsers into a smaller, faster one, over unlabelled text."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.text.parser import Parser
from fastcoref._document import Document
from fastcoref._util.arrays import Array
from fastcoref.training._front_end.syntax.network import Size
from fastcoref.training._front_end.syntax.train import Examples, train_network
from fastcoref.training._front_end.syntax.treebank import Treebank
from fastcoref.training._front_end.syntax.vocabulary import Vocabulary

STUDENT = Size(width=64, input_dropout=0.08, state_dropout=0.08)
STUDENT_EPOCHS = 20
TEXT_PASSES = 2  # over the unlabelled text, in all the epochs together


def vote(first: Array, *others: Array) -> Array:
    """The first opinion stands unless there are several others and they all agree."""
    if len(others) < 2:
        return first
    return np.where(np.all([other == others[0] for other in others], axis=0), others[0], first)


def model_labelled(docs: Sequence[Doc], teachers: Sequence[Parser]) -> Treebank:
    """Training scores each token's head by itself, so the vote need not give a tree."""
    opinions = []
    for teacher in teachers:
        for doc in docs:
            teacher.parse(doc)
        opinions.append(Treebank.of_parsed(docs))
    tokens, head_offsets, lengths = zip(*opinions, strict=True)
    for field in ("tag", "label"):
        tokens[0][field] = vote(*(own[field] for own in tokens))
    return Treebank(tokens[0], vote(*head_offsets), lengths[0])


def train_student(
    documents: Sequence[Document],
    texts: Sequence[str],
    read_text: Callable[[str], Doc],
    teachers: Sequence[Parser],
    lexicons: Path,
    seed: int = 0,
    progress: Callable[[str], None] = lambda message: None,
) -> dict[str, Array]:
    """Each epoch reads the whole treebank and a share of the texts. The best teacher comes first."""
    treebank = Treebank.of(documents)
    vocabulary = Vocabulary(treebank.tokens, lexicons)
    n_shares = STUDENT_EPOCHS // TEXT_PASSES

    def examples_of(epoch: int) -> Examples:
        docs = [doc for doc in map(read_text, texts[epoch % n_shares :: n_shares]) if doc.n_tokens]
        parts = [treebank, model_labelled(docs, teachers)] if docs else [treebank]
        return Examples(Treebank(*map(np.concatenate, zip(*parts, strict=True))), vocabulary)

    return train_network(
        vocabulary, examples_of, STUDENT, STUDENT_EPOCHS, seed, lambda step: progress(f"student {step}")
    )
