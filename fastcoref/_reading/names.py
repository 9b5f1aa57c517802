"""Finds the names that hints give, all in one pass over the text."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from fastcoref._document import Span
from fastcoref._layout import Layout
from fastcoref.errors import InputError

LONGEST_NAME = 500  # characters; it bounds the work at each place in the text

_PIECE = re.compile(r"[^\W_]+|\s+|\S")
_WORD_CHARACTER = re.compile(r"\w")
_END = ""  # no piece is empty


def checked_name(name: Any, hint: str) -> str:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"A name in the hint {hint} must be a string that is not blank, not {name!r:.80}.")
    if len(name := " ".join(name.split())) > LONGEST_NAME:
        raise InputError(f"The name {name!r:.80} in the hint {hint} has over {LONGEST_NAME} characters.")
    return str(name)


class NameFinder:
    """A trie of checked names. Letter case counts, and the kind of white space does not."""

    def __init__(self, names: Iterable[str]) -> None:
        self._root: dict[str, Any] = {}
        for name in names:
            node = self._root
            for piece in _PIECE.findall(name):
                node = node.setdefault(piece, {})
            node[_END] = name

    def places(self, layout: Layout) -> dict[str, list[Span]]:
        """The tokens of each occurrence, for the names that occur."""
        (text, starts, ends), root = layout.as_read, self._root
        pieces = _PIECE.findall(text) if root else []
        offsets = [0, *accumulate(map(len, pieces))]
        found: dict[str, list[Span]] = {}
        for first in [number for number, piece in enumerate(pieces) if piece in root]:
            start, node, after = offsets[first], root[pieces[first]], first + 1
            if text[max(start - 1, 0) : start].isalnum():
                continue
            while node is not None:
                if _END in node and not _WORD_CHARACTER.match(text, offsets[after]):
                    spans = found.setdefault(node[_END], [])
                    if not spans or spans[-1][1] <= start:
                        spans.append((start, offsets[after]))
                if after == len(pieces):
                    break
                node, after = node.get(" " if pieces[after].isspace() else pieces[after]), after + 1
        read = Layout(text, starts, ends, layout.sentence_bounds, counts_tokens=False)
        return {name: list(map(read.tokens_at, spans)) for name, spans in found.items()}
