"""Lists the heads of the training set, with how often each phrase is a head where it occurs."""

from collections.abc import Sequence

import numpy as np

from fastcoref._core.sparse.head_lists import FULL_PRECISION, EntryFlag, HeadLists, phrase_keys
from fastcoref._util.arrays import Array
from fastcoref.evaluation._examples import Example


def train_head_lists(examples: Sequence[Example]) -> dict[str, Array]:
    """An entry is a title if a gazetteer marked it as one. Titles that are never heads pass no threshold."""
    heads, prefixes = [], []
    for example in examples:
        head_keys, prefix_keys = phrase_keys(example.analysis, [mention.head for mention in example.mentions])
        heads += head_keys
        prefixes += prefix_keys
    keys, rows = np.unique(np.array(heads + prefixes, np.uint64), return_inverse=True)
    n_as_head = np.bincount(rows[: len(heads)], minlength=len(keys))
    flags = np.zeros(len(keys), np.uint8)
    flags[rows[len(heads) :]] = EntryFlag.LISTED_PREFIX

    unrated = HeadLists({"keys": keys, "flags": flags, "precisions": np.zeros(len(keys), np.uint16)})
    seen = []
    for example in examples:
        entry_rows, title_rows = unrated.occurrences(example.analysis)
        seen += entry_rows
        flags[title_rows] |= np.uint8(EntryFlag.LISTED_TITLE)
    n_seen = np.bincount(np.array(seen, np.intp), minlength=len(keys))
    precisions = np.ceil(n_as_head * int(FULL_PRECISION) / np.maximum(n_seen, 1))
    return {"keys": keys, "flags": flags, "precisions": precisions.astype(np.uint16)}
