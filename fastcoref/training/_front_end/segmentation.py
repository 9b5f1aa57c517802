"""Trains the sentence splitter by logistic regression."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._core.text.sentences import SCORE_UNIT, SentenceSplitter
from fastcoref._document import Document
from fastcoref._util.arrays import Array, Arrays
from fastcoref.errors import InputError
from fastcoref.training._front_end.word_lists import TITLES, hashed, with_stops
from fastcoref.training._quantised import rounded

_N_SLOTS = 1 << 18
_PENALTY = 1.0
_N_STEPS = 60
_BREAK_WEIGHT = 1.5  # a missed break costs more than a false one, which brings recall up to precision
_PARAGRAPH_SHARE = 0.5  # of the documents are also shown with their paragraphs
_OPEN_WORD_ODDS = 200  # an open word is used this many times for each sentence that it ends


def _open_words(documents: Sequence[Document]) -> list[str]:
    sentences = [sentence for document in documents for sentence in document.sentences or ()]
    uses = Counter(word for sentence in sentences for word in sentence if word.islower())
    # The last word may stand before a full stop.
    endings = Counter(
        sentence[-1 if sentence[-1].isalnum() else -min(2, len(sentence))] for sentence in sentences
    )
    return [word for word, count in uses.items() if count >= _OPEN_WORD_ODDS * max(endings[word] / 4, 1)]


def _as_doc(document: Document, lexicon: Lexicon, *, flatten: bool) -> Doc:
    text, spans = document._written(flatten=flatten)
    starts = [0, *accumulate(map(len, document.sentences or ()))]
    doc = Doc.from_spans(text, spans, starts[:-1])
    lexicon.look_up(doc)
    return doc


def _fit(rows: FeatureRows, labels: Array, weights: Array) -> Array:
    """Weights in log odds, found from the given ones."""
    from scipy.optimize import minimize
    from scipy.sparse import csr_matrix
    from scipy.special import expit

    bounds, slots = rows.arrays()
    counts = np.bincount(slots, minlength=_N_SLOTS)
    used = np.flatnonzero(counts)
    columns = (np.cumsum(counts > 0) - 1)[slots]
    # Common features are scaled down, which makes the problem round enough for a few steps to solve.
    scale = 1 / np.sqrt(_PENALTY + counts[used] / 100)
    matrix = csr_matrix((scale[columns], columns, bounds), shape=(len(labels), len(used)))
    signs, costs = np.where(labels, 1.0, -1.0), np.where(labels, _BREAK_WEIGHT, 1.0)

    def loss_and_gradient(point: Array) -> tuple[float, Array]:
        margins = signs * (matrix @ point)
        pull = _PENALTY * scale**2 * point
        loss = costs @ np.logaddexp(0, -margins) + pull @ point / 2
        return loss, pull - matrix.T @ (costs * signs * expit(-margins))

    options = {"maxiter": _N_STEPS, "maxcor": 5}
    found = minimize(loss_and_gradient, weights[used] / scale, jac=True, method="L-BFGS-B", options=options)
    fitted = np.zeros(_N_SLOTS)
    fitted[used] = found.x * scale
    return fitted


def _quantised(weights: Array) -> Array:
    return rounded(weights * SCORE_UNIT, np.int16).reshape(-1, 1)


def train_splitter(
    documents: Sequence[Document], lexicon_arrays: Arrays, *, seed: int = 0
) -> dict[str, Array]:
    """The arrays of a `SentenceSplitter`, from documents that have sentences and their spacing."""
    lexicon = Lexicon(lexicon_arrays)
    random = np.random.default_rng(seed)
    flat = [_as_doc(document, lexicon, flatten=True) for document in documents]
    in_paragraphs = [
        _as_doc(document, lexicon, flatten=False)
        for document in documents
        if random.random() < _PARAGRAPH_SHARE
    ]
    weights = np.zeros(_N_SLOTS)
    arrays = {
        "titles": hashed(with_stops(TITLES)),
        "open_words": hashed(_open_words(documents)),
        "weights": _quantised(weights),
    }
    rows, labels = FeatureRows(), []
    # The second round adds the gaps as they look after the first model's own mistakes.
    for docs, keep_sentences in ((flat + in_paragraphs, True), (flat, False)):
        splitter = SentenceSplitter(arrays, lexicon)
        for doc in docs:
            starts = doc.sentence_array()
            labels.append(np.isin(splitter.examples(doc, rows, keep_sentences), starts))
        if not len(rows):
            raise InputError(
                "The treebank shows no place where a sentence could end. Give it more sentences."
            )
        weights = _fit(rows, np.concatenate(labels), weights)
        arrays["weights"] = _quantised(weights)
    return arrays
