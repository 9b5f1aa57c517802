"""Mentions that the caller chose, which come back with exactly the caller's offsets."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from fastcoref._document import Document, Span
from fastcoref._layout import Layout
from fastcoref._reading.spans import checked_span
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError


class GivenMentions:
    """Of several spans that touch the same tokens, the first stands."""

    def __init__(self, spans: Iterable[Any], layout: Layout) -> None:
        self._characters: dict[Span, Span] = {}
        for span in sorted(checked_span(span, layout) for span in spans):
            tokens = layout.to_tokens(span)
            if tokens[0] >= tokens[1]:
                raise InputError(f"The mention {span} holds only white space. Correct or remove it.")
            self._characters.setdefault(tokens, layout.to_characters(span) if layout.counts_tokens else span)

    @classmethod
    def of_clusters(cls, document: Document, layout: Layout) -> "GivenMentions":
        if document.clusters is None:
            raise InputError("Gold mentions need a document with clusters. Give annotated documents.")
        return cls((span for cluster in document.clusters for span in cluster), layout)

    @property
    def token_spans(self) -> list[Span]:
        return list(self._characters)

    def restore(self, rows: Array) -> Array:
        """The rows with the given characters, which may cut a token."""
        rows = rows.copy()
        spans = [self._characters[tokens] for tokens in rows[["token_start", "token_end"]].tolist()]
        rows["start"], rows["end"] = np.array(spans, np.int32).reshape(-1, 2).T
        for edge in ("head_start", "head_end"):
            rows[edge] = rows[edge].clip(rows["start"], rows["end"])
        return rows
