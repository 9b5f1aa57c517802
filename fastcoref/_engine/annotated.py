"""Rows for clusters that come from elsewhere, such as a record, as the sparse model describes them."""

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.clusters.output import mention_rows
from fastcoref._document import Span
from fastcoref._engine.linking import Linked
from fastcoref._engine.model import Model
from fastcoref._engine.rereading import shipped_model
from fastcoref._layout import Layout
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError


def describing_model() -> Model:
    return shipped_model("ontogum-sparse")


def rows_of_clusters(clusters: list[list[Span]], doc: Doc, layout: Layout) -> Array:
    """Each row keeps the caller's characters, which may cut a token."""
    spans = [span for cluster in clusters for span in cluster]
    numbers = [number for number, cluster in enumerate(clusters) for _ in cluster]
    tokens = list(map(layout.to_tokens, spans))
    for span, (start, end) in zip(spans, tokens, strict=True):
        if start >= end:
            raise InputError(f"The mention {span} holds only white space. Correct its offsets.")
    described = layout.placed(_describe(doc, dict(zip(tokens[::-1], numbers[::-1], strict=True))))
    layout.syntax = doc.syntax_array()
    places = {span: place for place, span in enumerate(described[["token_start", "token_end"]].tolist())}
    rows: Array = described[[places[span] for span in tokens]]
    rows["cluster"] = numbers
    if spans and not layout.counts_tokens:
        rows["start"], rows["end"] = zip(*spans, strict=True)
        for edge in ("head_start", "head_end"):
            rows[edge] = rows[edge].clip(rows["start"], rows["end"])
    return rows


def _describe(doc: Doc, clusters: dict[Span, int]) -> Array:
    """A row for each span of tokens, given with its cluster's number."""
    reading = describing_model().scorer.read(doc)
    scored = reading.score(reading.heads().replaced_by(clusters))
    numbers = [clusters[span] for span in scored.candidates.array()[["start", "end"]].tolist()]
    dense = np.unique(numbers, return_inverse=True)[1].astype(np.int32)
    return mention_rows(
        reading.describe(scored, dense), Linked.unranked(dense, np.full_like(dense, -1), True)
    )
