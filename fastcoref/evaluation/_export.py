"""Moves clusters found in raw text onto a key's tokens, so that the official scorers can read them."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import accumulate
from os.path import commonpath

from fastcoref._document import Document, Span
from fastcoref._reading.spelling import FILLER, plain_words
from fastcoref.errors import InputError
from fastcoref.evaluation._metrics import partition
from fastcoref.evaluation._scorer import Documents, paired
from fastcoref.formats._columns import crossing_mentions


def _aligned(key: Document, response: Document) -> Document:
    if key.sentences is None or response.text is None:
        raise InputError(f"to align {response._label()}, it must have raw text and its key must have tokens")
    places = [place for place, character in enumerate(response.text) if not character.isspace()]
    written, words = "".join(response.text.split()), ["".join(word.split()) for word in key._words()]
    if "".join(words) != written:
        words = [word.rstrip(FILLER) for word in plain_words(words)]
    if (expected := "".join(words)) != written:
        at = len(commonpath([expected, written]))
        raise InputError(
            f"{response._label()} has {written[at : at + 20]!r} where the key has "
            f"{expected[at : at + 20]!r}; they may differ only in white space"
        )
    bounds = list(accumulate(map(len, words), initial=0))

    def tokens(span: Span) -> Span:
        start, end = (bisect_left(places, edge) for edge in span)
        return bisect_right(bounds, start) - 1, bisect_left(bounds, end) if start < end else -1

    moved = ((own for own in map(tokens, cluster) if own[0] < own[1]) for cluster in response.clusters or ())
    clusters = [sorted(set(own) - set(crossing_mentions(own))) for own in partition(moved)]
    return replace(key, clusters=clusters, heads={}, entity_types={}, split_antecedents=())


def align(key: Documents, response: Documents, *, response_field: str | None = None) -> list[Document]:
    """The key's documents with the response's clusters. A mention that cuts a token takes all of it."""
    return [_aligned(*pair) for pair in paired(key, response, response_field)[0]]
