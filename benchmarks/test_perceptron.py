"""The head tagger's training and tagging beside NumPy: pytest benchmarks/test_perceptron.py"""

from typing import NamedTuple

import numpy as np
import pytest

from fastcoref._core.linear.features import FeatureRows
from fastcoref._engine.head_sources import HeadSources
from fastcoref._store.settings import SparseSettings
from fastcoref.training._linear.chunks import MARGIN, STEP, perceptron
from fastcoref.training._linear.kernels import Rows

OUTSIDE, BEGIN, INSIDE, LAST, UNIT = range(5)
N_LABELS = 5


def numpy_perceptron(rows, labels, order, n_slots, n_labels):
    weights, total = np.zeros((n_slots, n_labels), np.float32), np.zeros((n_slots, n_labels))
    for time, row in enumerate(order):
        slots, true = rows.slots[rows.bounds[row] : rows.bounds[row + 1]], labels[row]
        scores = weights[slots].sum(axis=0)
        scores[true] -= MARGIN
        if (guess := scores.argmax()) != true:
            for label, step in ((true, STEP), (guess, -STEP)):
                np.add.at(weights[:, label], slots, np.float64(step))
                np.add.at(total[:, label], slots, step * (len(order) - time))
    return total / len(order)


@pytest.fixture(scope="module")
def tagger(model):
    return HeadSources(model.arrays, SparseSettings(**model.metadata["design"])).tagger


@pytest.fixture(scope="module")
def training(tagger, examples):
    """The arguments for two epochs, and the weights that they should give."""
    rows, random = FeatureRows(), np.random.default_rng(0)
    labels = np.concatenate(
        [
            tagger.training_rows(own.analysis, [(*gold.head, 0) for gold in own.mentions], rows)
            for own in examples
        ]
    )
    order = np.concatenate([random.permutation(len(labels)) for _ in range(2)])
    arguments = Rows(*rows.arrays()), labels, order, len(tagger.weights.table), N_LABELS
    perceptron(*arguments)  # Numba compiles it
    return arguments, numpy_perceptron(*arguments)


@pytest.mark.parametrize("train", [perceptron, numpy_perceptron], ids=["fastcoref", "numpy"])
def test_training(benchmark, training, train):
    arguments, expected = training
    benchmark.group = f"averaged perceptron, {len(arguments[2]):,} steps"
    assert expected.any()
    np.testing.assert_allclose(benchmark(train, *arguments), expected, atol=1e-5)


class Hashed(NamedTuple):
    """A document's features, which only the kernel can hash. NumPy gets them free, and still decodes."""

    tokens: list[int]  # those that the tagger considers
    may_continue: list[bool]
    layers: list[Rows]


def chunks_of(labels):
    """`labels` holds pairs of a token and its label."""
    starts = [token for token, label in labels if label in (BEGIN, UNIT)]
    ends = [token + 1 for token, label in labels if label in (LAST, UNIT)]
    return [(start, end, 0) for start, end in zip(starts, ends, strict=True)]


def considered_tokens(tagger, text):
    """Rows do not name their tokens, so each token's number is spelled out in gold labels, bit by bit."""
    n_tokens, numbers = text.doc.n_tokens, 0
    for bit in range(n_tokens.bit_length()):
        marked = [(token, token + 1, 0) for token in range(n_tokens) if token >> bit & 1]
        numbers += (tagger.training_rows(text, marked, FeatureRows()) == UNIT) << bit
    return numbers


def hashed(tagger, text):
    first, layers = tagger.first_layer(text), [FeatureRows(), FeatureRows()]
    tagger.training_rows(text, chunks_of(list(enumerate(first))), layers[0])
    tagger.training_rows(text, tagger.chunks(text), layers[1], first)
    tokens = considered_tokens(tagger, text)
    may_continue = np.isin(tokens + 1, np.setdiff1d(tokens, text.doc.sentence_array()))
    return Hashed(tokens.tolist(), may_continue.tolist(), [Rows(*rows.arrays()) for rows in layers])


def numpy_layer(table, rows, document, offset):
    all_scores = np.add.reduceat(table[rows.slots], rows.bounds[:-1], dtype=np.int32).tolist()
    labels, label = [], OUTSIDE
    for token, may_continue, scores in zip(document.tokens, document.may_continue, all_scores, strict=True):
        if label in (BEGIN, INSIDE):
            allowed = [LAST, INSIDE] if may_continue else [LAST]
        else:
            scores[OUTSIDE] -= offset
            allowed = [OUTSIDE, UNIT, BEGIN] if may_continue else [OUTSIDE, UNIT]
        label = max(allowed, key=scores.__getitem__)
        labels.append((token, label))
    return chunks_of(labels)


def numpy_tagger(tagger, document):
    """The chunks of each layer."""
    tables = np.hsplit(tagger.weights.table, 2)
    layers = zip(tables, document.layers, (0, tagger.offset), strict=True)
    return [numpy_layer(table, rows, document, offset) for table, rows, offset in layers]


@pytest.mark.parametrize("method", ["fastcoref", "numpy, features given"])
def test_tagging(benchmark, tagger, examples, method):
    texts = [example.analysis for example in examples]
    documents = [hashed(tagger, text) for text in texts]
    first, second = zip(*(numpy_tagger(tagger, document) for document in documents), strict=True)
    benchmark.group = f"two-layer tagger, {sum(text.doc.n_tokens for text in texts):,} tokens"
    if method == "fastcoref":
        found = benchmark(lambda: [tagger.chunks(text) for text in texts])
    else:
        found = benchmark(lambda: [numpy_tagger(tagger, document)[1] for document in documents])
    assert all(found) and found == list(second) == [tagger.chunks(text) for text in texts]
    assert list(first) == [chunks_of(list(enumerate(tagger.first_layer(text)))) for text in texts]
