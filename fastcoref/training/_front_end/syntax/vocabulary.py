"""What the parser knows about a word before it reads the sentence."""

import gzip
import math
import zlib
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

import numpy as np

from fastcoref._core.base.doc import Doc, norm_hash
from fastcoref._core.base.keyindex import KeyIndex
from fastcoref._core.text.parser import SPELLING_FIELDS, spelling_keys
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError

VECTOR_FILE = "glove.6B.50d.top100k.txt.gz"
CLUSTER_FILE = "brown-clusters.tsv.gz"
N_VECTORS = 70_000  # the most frequent words; this sets the size of the model
MIN_WORD_COUNT = 2
MIN_SPELLING_COUNT = 4
N_CLUSTER_FEATURES = 6

# The columns of a token's features. The first ones are SPELLING_FIELDS.
SHAPE = SPELLING_FIELDS.index("shape")
IDENTITY = len(SPELLING_FIELDS)
CLUSTERS = slice(IDENTITY + 1, None)


@contextmanager
def reading(path: Path) -> Iterator[Iterator[str]]:
    """The lines of a compressed file. A failure to read or parse them is blamed on the file."""
    try:
        with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            if not (first := lines.readline()):
                raise EOFError("it is empty")
            yield chain([first], lines)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {error}. Give the folder that holds the lexicons.") from error


def read_vectors(path: Path) -> tuple[list[str], Array]:
    """Words and their vectors, standardised."""
    with reading(path) as lines:
        entries = [line.partition(" ") for line in islice(lines, N_VECTORS)]
        vectors = np.loadtxt([numbers for _, _, numbers in entries], dtype=np.float32, ndmin=2)
    return [word for word, _, _ in entries], (vectors - vectors.mean(axis=0)) / vectors.std()


def read_cluster_features(path: Path) -> dict[int, list[Hashable]]:
    """By norm: the Brown clusters of the word in lower case and capitalised, and which form is commoner."""
    lower: dict[int, tuple[int, int]] = {}
    capitalised: dict[int, tuple[int, int]] = {}
    with reading(path) as lines:
        for rank, line in enumerate(lines, start=1):  # the file lists frequent words first
            word, _, cluster = line.rpartition("\t")
            forms = lower if word == word.lower() else capitalised
            forms.setdefault(norm_hash(word), (rank, int(cluster)))
    features: dict[int, list[Hashable]] = {}
    for norm in lower | capitalised:
        lower_rank, lower_path = lower.get(norm, (0, 0))
        capital_rank, capital_path = capitalised.get(norm, (0, 0))
        preference = (
            round(math.log2(lower_rank / capital_rank))
            if lower_rank and capital_rank
            else str(not lower_rank)
        )
        # The low bits of a path are the top of the tree.
        coarse = [lower_path % 2**4, lower_path % 2**8, capital_path % 2**6]
        features[norm] = [lower_path, capital_path, *coarse, preference]
    return features


class Vocabulary:
    """Numbers the features that get an embedding. Feature 0 is no feature, and the last word is unknown."""

    def __init__(self, tokens: Array, lexicons: Path) -> None:
        spellings, spelling_counts = np.unique(spelling_keys(tokens), return_counts=True)
        self.spellings = spellings[spelling_counts >= MIN_SPELLING_COUNT]
        self.n_features = 1 + len(self.spellings)

        _, first, counts = np.unique(tokens["norm"], return_index=True, return_counts=True)
        frequent = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= MIN_WORD_COUNT)]
        listed_words, vectors = read_vectors(lexicons / VECTOR_FILE)
        listed = Doc.from_sentences([listed_words]).token_array()
        candidates = np.concatenate([tokens[first[frequent]], listed])
        self.words = candidates[np.sort(np.unique(candidates["norm"], return_index=True)[1])]
        norms = np.ascontiguousarray(self.words["norm"])
        self._word_index = KeyIndex(norms)

        self.counts = np.zeros(len(norms) + 1, np.float32)
        self.counts[: len(frequent)] = counts[frequent]
        self.vectors = np.zeros((len(norms) + 1, vectors.shape[1]), np.float32)
        self.vectors[self.word_rows(listed)] = vectors

        identities = np.zeros(len(norms) + 1, np.int32)
        identities[: len(frequent)] = self.n_features + np.arange(len(frequent))
        self.n_features += len(frequent)
        self._word_features = np.column_stack([identities, self._number_clusters(norms, lexicons)])

    def _number_clusters(self, norms: Array, lexicons: Path) -> Array:
        by_norm = read_cluster_features(lexicons / CLUSTER_FILE)
        numbers: dict[Hashable, int] = {}
        features = np.zeros((len(norms) + 1, N_CLUSTER_FEATURES), np.int32)
        for row, norm in enumerate(norms.tolist()):
            if norm in by_norm:
                features[row] = [
                    numbers.setdefault(feature, self.n_features + len(numbers))
                    for feature in enumerate(by_norm[norm])
                ]
        self.n_features += len(numbers)
        return features

    def word_rows(self, tokens: Array) -> Array:
        """Each token's word. An unknown one gets -1, and so the last row."""
        return self._word_index.rows(np.ascontiguousarray(tokens["norm"]))

    def features(self, tokens: Array) -> Array:
        spellings = KeyIndex(self.spellings).rows(spelling_keys(tokens).ravel()) + 1
        return np.hstack([spellings.reshape(len(tokens), -1), self._word_features[self.word_rows(tokens)]])
