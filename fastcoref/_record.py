"""A result as a JSON record, and back.

A record with "text" counts characters, ends exclusive. One with "sentences" counts tokens, ends inclusive.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from fastcoref._arrays import Array
from fastcoref._core.doc import Doc
from fastcoref._core.output import ENTITY_TYPES, KINDS, MENTION_DTYPE
from fastcoref._core.symbols import tag_id
from fastcoref._document import Document, Span
from fastcoref._heads import find_heads
from fastcoref._hints import HINTS, apply_hints
from fastcoref._input import checked_span, is_integer, is_series, read_document
from fastcoref._layout import Layout
from fastcoref._model import Model
from fastcoref._model_file import read_model
from fastcoref._resolution import Resolution
from fastcoref.errors import InputError

_ID_KEYS = ("id", "doc_key")
_OWN_KEYS = ("text", "sentences", "clusters", "mentions")
_KIND_OF_TAG = {
    tag_id(tag): KINDS.index(kind)
    for tag, kind in {"NNP": "name", "NNPS": "name", "PRP": "pronoun", "PRP$": "pronoun"}.items()
}

_Row = dict[str, int]  # some fields of MENTION_DTYPE


def to_record(result: Resolution, *, details: bool) -> dict[str, Any]:
    document, layout = result.document, result._layout
    record: dict[str, Any] = {}
    if document.id is not None and document.id != _record_id(document.fields):
        record["id"] = document.id
    if document.part is not None:
        record["part"] = document.part
    record |= {key: value for key, value in document.fields.items() if key not in (*_OWN_KEYS, *record)}
    if layout.counts_tokens:
        record["sentences"] = [list(sentence) for sentence in result.sentences]
        clusters = [[[start, end - 1] for start, end in cluster] for cluster in result.token_spans()]
    else:
        record["text"] = result.text
        clusters = [[list(span) for span in cluster] for cluster in result.spans()]
    if layout.token_speakers is not None:
        record["speakers"] = _speakers(layout)
    record["clusters"] = clusters
    if details:
        record["mentions"] = result.to_records()
    if result.error is not None:
        record["error"] = str(result.error)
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


def from_record(record: Mapping[str, Any]) -> Resolution:
    if not isinstance(record, Mapping) or "clusters" not in record:
        raise InputError('A record must be a dictionary with "clusters", and either "text" or "sentences".')
    document = _document(record)
    doc, layout = read_document(_default_model(), document)
    apply_hints(document.hints, doc, layout)
    clusters = _clusters(record["clusters"], layout)
    rows = [_placed(number, span, layout) for number, cluster in enumerate(clusters) for span in cluster]
    if record.get("mentions") is None:
        _describe_by_parsing(rows, [span for cluster in clusters for span in cluster], doc, layout)
    else:
        _describe_from_details(rows, record["mentions"])
    return Resolution(document, layout, _as_array(rows, layout), optimal=False)


@cache
def _default_model() -> Model:
    return Model(*read_model("ontogum"))


def _record_id(record: Mapping[str, Any]) -> str | None:
    return next((str(record[key]) for key in _ID_KEYS if record.get(key) is not None), None)


def _document(record: Mapping[str, Any]) -> Document:
    return Document(
        record.get("text"),
        sentences=record.get("sentences"),
        id=_record_id(record),
        part=record["part"] if is_integer(record.get("part")) else None,
        hints={key: record[key] for key in HINTS if key in record},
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


def _placed(cluster: int, span: Span, layout: Layout) -> _Row:
    token_start, token_end = layout.to_tokens(span)
    if token_start >= token_end:
        raise InputError(f"The mention {span} holds only white space. Correct its offsets.")
    start, end = layout.to_characters(span) if layout.counts_tokens else span
    return {
        "cluster": cluster,
        "start": start,
        "end": end,
        "token_start": token_start,
        "token_end": token_end,
    }


def _describe_by_parsing(rows: list[_Row], spans: list[Span], doc: Doc, layout: Layout) -> None:
    _default_model().parse(doc)
    heads, tags = find_heads(_default_model(), doc, layout, spans), doc.token_array()["tag"].tolist()
    for row, span in zip(rows, spans, strict=True):
        start, end = layout.to_characters(heads[span]) if layout.counts_tokens else heads[span]
        kind = _KIND_OF_TAG.get(tags[layout.to_tokens(heads[span])[1] - 1], KINDS.index("nominal"))
        row.update(head_start=start, head_end=end, kind=kind, entity_type=0, antecedent=-1)


def _describe_from_details(rows: list[_Row], details: Any) -> None:
    """Take each row's description from the entry that has its span."""
    try:
        entries = {_characters(entry): entry for entry in details}
        numbers = {_characters(row): number for number, row in enumerate(rows)}
        fits = len(details) == len(rows)
        for row in rows:
            entry = entries[_characters(row)]
            link = entry["antecedent"]
            row.update(
                head_start=int(entry["head_start"]),
                head_end=int(entry["head_end"]),
                kind=KINDS.index(entry["kind"]),
                entity_type=ENTITY_TYPES.index(entry["entity_type"]),
                antecedent=-1 if link is None else numbers[_characters(details[link])],
            )
            fits &= row["start"] <= row["head_start"] < row["head_end"] <= row["end"]
            fits &= link is None or rows[row["antecedent"]]["cluster"] == row["cluster"]
    except (LookupError, OverflowError, TypeError, ValueError):
        fits = False
    if not fits:
        raise InputError('The record\'s "mentions" do not describe its "clusters". Remove "mentions".')


def _characters(mention: Mapping[str, Any]) -> Span:
    return mention["start"], mention["end"]


def _as_array(rows: list[_Row], layout: Layout) -> Array:
    array = np.zeros(len(rows), MENTION_DTYPE)
    for name in rows[0] if rows else ():
        array[name] = [row[name] for row in rows]
    last_token = array["token_end"] - 1
    first = np.minimum(layout.token_ends.searchsorted(array["head_start"], side="right"), last_token)
    array["head_token_start"] = first
    array["head_token_end"] = np.maximum(layout.token_starts.searchsorted(array["head_end"]), first + 1)
    array["sentence"] = layout.sentence_bounds.searchsorted(first, side="right") - 1
    return array
