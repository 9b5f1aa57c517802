"""Rows and notes for clusters that come from elsewhere, such as a record."""

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.clusters.notes import notes_from_rows
from fastcoref._core.clusters.output import mention_rows
from fastcoref._document import Span
from fastcoref._engine.linking import Linked
from fastcoref._engine.model import Model
from fastcoref._engine.scoring import Reading
from fastcoref._layout import Layout, Notes
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError


def rows_of_clusters(clusters: list[list[Span]], reading: Reading, layout: Layout) -> Array:
    """Each row keeps the caller's characters, which may cut a token."""
    spans = [span for cluster in clusters for span in cluster]
    numbers = [number for number, cluster in enumerate(clusters) for _ in cluster]
    tokens = list(map(layout.to_tokens, spans))
    for span, (start, end) in zip(spans, tokens, strict=True):
        if start >= end:
            raise InputError(f"The mention {span} holds only white space. Correct its offsets.")
    described = layout.placed(_describe(reading, dict(zip(tokens[::-1], numbers[::-1], strict=True))))
    places = {span: place for place, span in enumerate(described[["token_start", "token_end"]].tolist())}
    rows: Array = described[[places[span] for span in tokens]]
    rows["cluster"] = numbers
    if spans and not layout.counts_tokens:
        rows["start"], rows["end"] = zip(*spans, strict=True)
        for edge in ("head_start", "head_end"):
            rows[edge] = rows[edge].clip(rows["start"], rows["end"])
    return rows


def renew_names(model: Model, doc: Doc, layout: Layout, rows: Array) -> None:
    """For rows that are not those of the model's own pass."""
    named = notes_from_rows(doc, layout.notes.token_bytes, rows, model.front_end.titles)
    layout.notes = Notes(*layout.notes[:3], *named)


def _describe(reading: Reading, clusters: dict[Span, int]) -> Array:
    """A row for each span of tokens, given with its cluster's number. The rest may be their speakers."""
    scored = reading.ruled(reading.score(reading.heads().with_mentions(clusters)))
    spans = scored.candidates.array()[["given_start", "given_end"]].tolist()
    numbers = [-1, *(clusters.get(span, -1) for span in spans)]
    dense = np.unique(numbers, return_inverse=True)[1][1:].astype(np.int32) - 1
    return mention_rows(
        reading.describe(scored, dense), Linked.unranked(dense, np.full_like(dense, -1), True)
    )
