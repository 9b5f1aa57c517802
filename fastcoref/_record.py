"""A result as a JSON record, and back.

A record with "text" counts characters, ends exclusive. One with "sentences" counts tokens, ends inclusive.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from fastcoref._core.clusters.output import ENTITY_TYPES, FULL_CONFIDENCE, KINDS
from fastcoref._document import HINTS, Document, Span
from fastcoref._engine.annotated import default_model, rows_of_clusters
from fastcoref._layout import Layout
from fastcoref._mentions import by_cluster, mention_records, spans_in
from fastcoref._reading.documents import read_document
from fastcoref._reading.hints import apply_hints
from fastcoref._reading.spans import checked_span
from fastcoref._util.arguments import checked_probability, is_integer, is_series
from fastcoref._util.arrays import Array
from fastcoref.errors import FastcorefError, InputError

_ID_KEYS = ("id", "doc_key")
_OWN_KEYS = ("text", "sentences", "clusters", "mentions")


def to_record(
    document: Document, layout: Layout, rows: Array, error: FastcorefError | None, *, details: bool
) -> dict[str, Any]:
    record: dict[str, Any] = {}
    if document.id is not None and document.id != _record_id(document.fields):
        record["id"] = document.id
    if document.part is not None:
        record["part"] = document.part
    record |= {key: value for key, value in document.fields.items() if key not in (*_OWN_KEYS, *record)}
    if layout.counts_tokens:
        record["sentences"] = [layout.words(*bounds) for bounds in pairwise(layout.sentence_bounds.tolist())]
        clusters = [
            [[start, end - 1] for start, end in cluster]
            for cluster in by_cluster(rows, spans_in(rows, "token_"))
        ]
    else:
        record["text"] = layout.text
        clusters = [[list(span) for span in cluster] for cluster in by_cluster(rows, spans_in(rows))]
    if layout.token_speakers is not None and document.hints.get("speakers") is not None:
        record["speakers"] = _speakers(layout)
    record["clusters"] = clusters
    if details:
        record["mentions"] = mention_records(layout, rows)
    if error is not None:
        record["error"] = str(error)
    return record


def _speakers(layout: Layout) -> list[list[Any]]:
    """A name for each token of each sentence, as e2e-coref has them. For a text, turns."""
    numbers = np.asarray(layout.token_speakers)
    if layout.counts_tokens:
        names = [*layout.speakers, "-"]  # NO_SPEAKER indexes the last
        sentences = np.split(numbers, layout.sentence_bounds)[1:-1]
        return [[names[number] for number in sentence.tolist()] for sentence in sentences]
    starts = [0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist()]
    return [
        [*layout.to_characters((start, end)), layout.speaker_of(start)]
        for start, end in zip(starts, [*starts[1:], len(numbers)], strict=True)
        if start < end and layout.speaker_of(start) is not None
    ]


def from_record(record: Mapping[str, Any]) -> tuple[Document, Layout, Array]:
    if not isinstance(record, Mapping) or "clusters" not in record:
        raise InputError('A record must be a dictionary with "clusters", and either "text" or "sentences".')
    document = _document(record)
    doc, layout = read_document(default_model().front_end, document)
    apply_hints(document.hints, doc, layout)
    clusters = _clusters(record["clusters"], layout)
    rows = rows_of_clusters(clusters, doc, layout)
    if record.get("mentions") is not None:
        _take_details(rows, record["mentions"], layout)
    return document, layout, rows


def _record_id(record: Mapping[str, Any]) -> str | None:
    return next((str(record[key]) for key in _ID_KEYS if record.get(key) is not None), None)


def _document(record: Mapping[str, Any]) -> Document:
    return Document(
        record.get("text"),
        sentences=record.get("sentences"),
        id=_record_id(record),
        part=record["part"] if is_integer(record.get("part")) else None,
        hints={key: record[key] for key in HINTS if key in record and key not in _OWN_KEYS},
        fields={key: value for key, value in record.items() if key not in _OWN_KEYS},
    )


def _clusters(given: Any, layout: Layout) -> list[list[Span]]:
    """In order. Of a span that stands twice, the first copy counts."""
    if not isinstance(given, list | tuple) or not all(map(is_series, given)):
        raise InputError('A record\'s "clusters" must be a list of lists of [start, end] spans.')
    seen: set[Span] = set()
    clusters = []
    for cluster in given:
        spans = {checked_span(span, layout, inclusive=layout.counts_tokens) for span in cluster} - seen
        seen |= spans
        if spans:
            clusters.append(sorted(spans))
    return sorted(clusters)


def _take_details(rows: Array, details: Any, layout: Layout) -> None:
    """Take each row's description from the entry that has its span."""
    try:
        entries = {_characters(entry): entry for entry in details}
        spans = rows[["start", "end"]].tolist()
        numbers = {span: number for number, span in enumerate(spans)}
        fits = len(details) == len(rows)
        for row, span in zip(rows, spans, strict=True):
            entry = entries[span]
            link = entry["antecedent"]
            row["antecedent"] = -1 if link is None else numbers[_characters(details[link])]
            _take_entry(row, entry, layout)
            fits &= row["start"] <= row["head_start"] < row["head_end"] <= row["end"]
            fits &= link is None or rows["cluster"][row["antecedent"]] == row["cluster"]
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
        fits = False
    if not fits:
        raise InputError('The record\'s "mentions" do not describe its "clusters". Remove "mentions".')
    first = np.minimum(
        layout.token_ends.searchsorted(rows["head_start"], side="right"), rows["token_end"] - 1
    )
    rows["head_token_start"] = first
    rows["head_token_end"] = np.maximum(layout.token_starts.searchsorted(rows["head_end"]), first + 1)


def _take_entry(row: Any, entry: Mapping[str, Any], layout: Layout) -> None:
    row["head_start"], row["head_end"] = int(entry["head_start"]), int(entry["head_end"])
    row["kind"], row["entity_type"] = KINDS.index(entry["kind"]), ENTITY_TYPES.index(entry["entity_type"])
    if (confidence := entry.get("confidence")) is not None:
        row["confidence"] = round(checked_probability(confidence, "confidence") * FULL_CONFIDENCE)
    speaker = entry.get("speaker")
    start = layout.text.find(speaker) if isinstance(speaker, str) else -1
    row["speaker_start"], row["speaker_end"] = (0, 0) if start < 0 else (start, start + len(entry["speaker"]))


def _characters(mention: Mapping[str, Any]) -> Span:
    return mention["start"], mention["end"]
