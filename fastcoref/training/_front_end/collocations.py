"""Normalised pointwise mutual information (NPMI) of neighbouring words, from unlabelled text."""

from collections.abc import Iterable

import numpy as np

from fastcoref._core.base.doc import Doc, TokenFlag
from fastcoref._core.base.keyindex import KeyIndex
from fastcoref._core.marks.collocations import BUCKET_SLOTS, pack_levels
from fastcoref._util.arrays import Array

LEVEL_BOUNDS = (0.05, 0.2, 0.35, 0.5, 0.7)  # level 1 is below the first, and level 6 from the last
MIN_COUNT = 3  # the NPMI of a rarer pair is mostly chance
MAX_BUCKETS = 1_500_000 // (BUCKET_SLOTS * np.dtype(np.uint16).itemsize)


def train_collocations(docs: Iterable[Doc]) -> dict[str, Array]:
    """The level of each frequent pair in a sentence. In a full bucket the rarest give way."""
    norms, continues = _read(docs)
    words, word_counts = np.unique(norms, return_counts=True)
    rows = KeyIndex(words).rows(norms)
    pairs = (rows[:-1].astype(np.int64) * len(words) + rows[1:])[continues[1:]]
    pairs, counts = np.unique(pairs, return_counts=True)
    frequent = np.flatnonzero(counts >= MIN_COUNT)
    frequent = frequent[np.argsort(-counts[frequent], kind="stable")]
    first, second = np.divmod(pairs[frequent], len(words))

    joint, single = counts[frequent] / len(norms), word_counts / len(norms)
    npmi = np.log(joint / (single[first] * single[second])) / -np.log(joint)
    levels = (1 + np.digitize(npmi, LEVEL_BOUNDS)).astype(np.uint8)
    n_buckets = min(MAX_BUCKETS, 4 * len(levels) + 1)  # with this much room hardly a pair is lost
    return {"slots": pack_levels(words[first], words[second], levels, n_buckets)}


def _read(docs: Iterable[Doc]) -> tuple[Array, Array]:
    """Every token's norm, and whether it continues a sentence."""
    norms, flags = [np.empty(0, np.uint64)], [np.empty(0, np.uint16)]
    for doc in docs:
        tokens = doc.token_array()
        norms.append(tokens["norm"].copy())
        flags.append(tokens["flags"].copy())
    return np.concatenate(norms), np.concatenate(flags) & int(TokenFlag.SENTENCE_START) == 0
