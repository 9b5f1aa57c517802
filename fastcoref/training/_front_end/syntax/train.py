"""Trains the tagger and parser, and measures them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.text.parser import MAX_CHUNK_TOKENS, Parser
from fastcoref._document import Document
from fastcoref._util.arrays import Array, Arrays
from fastcoref.errors import InputError
from fastcoref.training._front_end.syntax.export import export
from fastcoref.training._front_end.syntax.network import Batch, Size, backpropagate, initial_weights
from fastcoref.training._front_end.syntax.optimiser import Optimiser
from fastcoref.training._front_end.syntax.treebank import Treebank
from fastcoref.training._front_end.syntax.vocabulary import CLUSTERS, IDENTITY, Vocabulary

TEACHER = Size(width=96, input_dropout=0.15, state_dropout=0.2)
EPOCHS = 22
FOLD_EPOCHS = 14  # for the models that parse held-out training documents
BATCH_TOKENS = 2000
WARM_UP = 0.02  # the share of training over which the rates rise
WORD_DROPOUT = 0.15
RARE_WORD_COUNT = 2  # a word seen this often loses its own embedding half the time, besides WORD_DROPOUT
LEXICON_DROPOUT = 0.05


class ParserScores(NamedTuple):
    """Shares of all tokens, punctuation included."""

    tags: float
    uas: float
    las: float


class Examples:
    """The training sentences, dealt into batches."""

    def __init__(self, treebank: Treebank, vocabulary: Vocabulary) -> None:
        self.treebank, self.vocabulary = treebank, vocabulary
        self.features = vocabulary.features(treebank.tokens)
        self.words = vocabulary.word_rows(treebank.tokens)
        self.sentences = np.flatnonzero(treebank.lengths <= MAX_CHUNK_TOKENS)
        if not len(self.sentences):
            raise InputError(f"Every sentence has over {MAX_CHUNK_TOKENS} tokens. Give shorter ones.")
        self.n_tokens = int(treebank.lengths[self.sentences].sum())
        self.n_batches = -(-self.n_tokens // BATCH_TOKENS)

    def batches(self, random: np.random.Generator) -> Iterator[Batch]:
        for sentences in np.array_split(random.permutation(self.sentences), self.n_batches):
            yield self.batch(sentences, random)

    def batch(self, sentences: Array, random: np.random.Generator) -> Batch:
        """Hides some of what is known about words, so that the network learns to read unknown ones."""
        treebank = self.treebank
        sentences = sentences[np.argsort(-treebank.lengths[sentences], kind="stable")]
        lengths = treebank.lengths[sentences]
        positions = np.arange(lengths.sum())
        tokens = positions + np.repeat(treebank.starts[sentences] - (np.cumsum(lengths) - lengths), lengths)
        features, words = self.features[tokens], self.words[tokens]
        counts, vectors = self.vocabulary.counts[words], self.vocabulary.vectors[words]
        identity_draws, cluster_draws, vector_draws = random.random((3, len(tokens)))
        features[identity_draws > (1 - WORD_DROPOUT) * counts / (counts + RARE_WORD_COUNT), IDENTITY] = 0
        features[cluster_draws < LEXICON_DROPOUT, CLUSTERS] = 0
        vectors[vector_draws < LEXICON_DROPOUT] = 0
        tags, labels = treebank.tokens["tag"][tokens], treebank.tokens["label"][tokens]
        return Batch(lengths, features, vectors, tags, positions + treebank.head_offsets[tokens], labels)


def train_parser(
    documents: Sequence[Document],
    lexicons: Path,
    *,
    seed: int = 0,
    epochs: int = EPOCHS,
    progress: Callable[[str], None] = lambda message: None,
) -> dict[str, Array]:
    """The arrays of a `Parser`. On one machine, the same seed gives the same arrays."""
    treebank = Treebank.of(documents)
    vocabulary = Vocabulary(treebank.tokens, lexicons)
    examples = Examples(treebank, vocabulary)
    return train_network(vocabulary, lambda epoch: examples, TEACHER, epochs, seed, progress)


def train_network(
    vocabulary: Vocabulary,
    examples_of: Callable[[int], Examples],
    size: Size,
    epochs: int,
    seed: int,
    progress: Callable[[str], None],
) -> dict[str, Array]:
    random = np.random.default_rng(seed)
    weights = initial_weights(vocabulary.n_features, vocabulary.vectors.shape[1], size.width, random)
    optimiser = Optimiser(weights)
    for epoch in range(epochs):
        loss, examples = 0.0, examples_of(epoch)
        for index, batch in enumerate(examples.batches(random)):
            done = (epoch + (index + 0.5) / examples.n_batches) / epochs
            loss += backpropagate(weights, batch, optimiser.gradients, size, random)
            optimiser.step(batch.features, pace=min(done / WARM_UP, 1 - done))
        progress(f"parser epoch {epoch + 1} of {epochs}: loss {loss / examples.n_tokens:.3f}")
    return export(weights, vocabulary)


def evaluate_parser(arrays: Arrays, documents: Sequence[Document]) -> ParserScores:
    """Score the compiled parser, given the documents' tokens and sentences."""
    gold = Treebank.of(documents).tokens
    parser = Parser(arrays)
    docs = [Doc.from_sentences(document.sentences or ()) for document in documents]
    for doc in docs:
        parser.parse(doc)
    found = np.concatenate([doc.token_array() for doc in docs])
    tags, heads, labels = (found[field] == gold[field] for field in ("tag", "head", "label"))
    return ParserScores(float(tags.mean()), float(heads.mean()), float((heads & labels).mean()))
