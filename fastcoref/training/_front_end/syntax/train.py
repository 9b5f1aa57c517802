"""Trains the tagger and parser."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from fastcoref._core.text.parser import MAX_CHUNK_TOKENS
from fastcoref._document import Document
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError
from fastcoref.training._front_end.syntax.export import export
from fastcoref.training._front_end.syntax.network import Block, Network, Size
from fastcoref.training._front_end.syntax.treebank import Treebank
from fastcoref.training._front_end.syntax.vocabulary import CLUSTERS, IDENTITY, Vocabulary

TEACHER = Size(width=96, input_dropout=0.15, state_dropout=0.2)
BATCH_TOKENS, BLOCK_TOKENS = 2000, 300
ADAM_RATE, EMBEDDING_RATE, ADAM_DECAY = 0.004, 0.008, 0.05
MUON_RATE, MUON_DECAY = 0.018, 0.033
WARM_UP = 0.02  # the share of training over which the rates rise
WORD_DROPOUT = 0.15
RARE_WORD_COUNT = 2  # a word seen this often loses its own embedding half the time, besides WORD_DROPOUT
LEXICON_DROPOUT = 0.05


class Examples:
    """The training sentences, dealt into batches."""

    def __init__(self, treebank: Treebank, vocabulary: Vocabulary) -> None:
        self.treebank, self.vocabulary, self.ends = treebank, vocabulary, treebank.lengths.cumsum()
        self.features = vocabulary.features(treebank.tokens)
        self.words = vocabulary.word_rows(treebank.tokens)
        self.sentences = np.flatnonzero(treebank.lengths <= MAX_CHUNK_TOKENS)
        if not len(self.sentences):
            raise InputError(f"Every sentence has over {MAX_CHUNK_TOKENS} tokens. Give shorter ones.")
        self.n_tokens = int(treebank.lengths[self.sentences].sum())
        self.n_batches = -(-self.n_tokens // BATCH_TOKENS)

    def batches(self, random: np.random.Generator) -> Iterator[list[Block]]:
        """Each has several blocks, so that it mixes long sentences and short ones."""
        sentences, blocks = random.permutation(self.sentences), []
        lengths = self.treebank.lengths[sentences]
        for length in np.unique(lengths):
            tokens = self.ends[sentences[lengths == length], None] + np.arange(-length, 0)
            blocks += np.array_split(tokens, -(-tokens.size // BLOCK_TOKENS))
        for numbers in np.array_split(random.permutation(len(blocks)), self.n_batches):
            yield [self._block(blocks[number], random) for number in numbers]

    def _block(self, tokens: Array, random: np.random.Generator) -> Block:
        """Hides some of what is known about words, so that the network learns to read unknown ones."""
        features, words = self.features[tokens], self.words[tokens]
        counts, vectors = self.vocabulary.counts[words], self.vocabulary.vectors[words]
        identity_draws, cluster_draws, vector_draws = random.random((3, *tokens.shape))
        features[identity_draws > (1 - WORD_DROPOUT) * counts / (counts + RARE_WORD_COUNT), IDENTITY] = 0
        features[cluster_draws < LEXICON_DROPOUT, CLUSTERS] = 0
        vectors[vector_draws < LEXICON_DROPOUT] = 0
        tags, labels = (self.treebank.tokens[field][tokens].astype(np.int64) for field in ("tag", "label"))
        parts = features, vectors, tags, self.treebank.head_offsets[tokens], labels
        return Block(*map(torch.from_numpy, parts))


def train_parser(
    documents: Sequence[Document],
    lexicons: Path,
    epochs: int,
    seed: int = 0,
    progress: Callable[[str], None] = lambda message: None,
) -> dict[str, Array]:
    """The arrays of a `Parser`. On one machine, the same seed gives the same arrays."""
    treebank = Treebank.of(documents)
    vocabulary = Vocabulary(treebank.tokens, lexicons)
    examples = Examples(treebank, vocabulary)
    return train_network(vocabulary, lambda epoch: examples, TEACHER, epochs, seed, progress)


def _optimisers(network: Network) -> list[torch.optim.Optimizer]:
    """Muon for the large matrices, and Adam for the embeddings and the small arrays."""
    matrices = [network.output.weight, *(own for own in network.lstm.parameters() if own.ndim == 2)]
    rest = [own for own in network.parameters() if own not in {*matrices, network.embeddings.weight}]
    groups = [{"params": [network.embeddings.weight], "lr": EMBEDDING_RATE}, {"params": rest}]
    return [
        torch.optim.Muon(matrices, MUON_RATE, MUON_DECAY, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, ADAM_RATE, (0.9, 0.98), 1e-6, ADAM_DECAY, fused=True),
    ]


def train_network(
    vocabulary: Vocabulary,
    examples_of: Callable[[int], Examples],
    size: Size,
    epochs: int,
    seed: int,
    progress: Callable[[str], None],
) -> dict[str, Array]:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    network = Network(vocabulary.n_features, vocabulary.vectors.shape[1], size)
    optimisers = _optimisers(network)
    rates = [(group, group["lr"]) for optimiser in optimisers for group in optimiser.param_groups]
    for epoch in range(epochs):
        total, examples = 0.0, examples_of(epoch)
        for index, batch in enumerate(examples.batches(random)):
            done = (epoch + (index + 0.5) / examples.n_batches) / epochs
            for group, rate in rates:
                group["lr"] = rate * min(done / WARM_UP, 1 - done)
            network.zero_grad()
            for loss in map(network, batch):
                loss.backward()
                total += loss.item()
            for optimiser in optimisers:
                optimiser.step()
        progress(f"parser epoch {epoch + 1} of {epochs}: loss {total / examples.n_tokens:.3f}")
    return export(network, vocabulary)
