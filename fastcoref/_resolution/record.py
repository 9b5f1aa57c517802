"""What a result adds to its document's record, and the result that a record describes."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from fastcoref._core.clusters.output import ENTITY_TYPES, FULL_CONFIDENCE, KINDS, span_lists
from fastcoref._document import Document, Source, Span
from fastcoref._engine.annotated import renew_names, rows_of_clusters
from fastcoref._engine.model import Model, shipped_model
from fastcoref._engine.stages import run_stages
from fastcoref._layout import Layout
from fastcoref._mentions import mention_records, spans_in
from fastcoref._reading.documents import read_document
from fastcoref._reading.hints import apply_hints
from fastcoref._reading.spans import checked_span
from fastcoref._store.model_file import DEFAULT_MODEL, SHIPPED_MODELS, sparse_twin
from fastcoref._util.arguments import checked_probability, is_series
from fastcoref._util.arrays import Array
from fastcoref.errors import FastcorefError, InputError
from fastcoref.formats import _fields, _records
from fastcoref.formats._base import DEFAULTS

Described = tuple[Document, Layout, Array, Model]


def resolved(
    document: Document, layout: Layout, rows: Array, error: FastcorefError | None, model: str | None
) -> Document:
    """A copy with the result's clusters, and without what an earlier run derived."""
    copy = replace(
        document,
        clusters=span_lists(rows, layout.counts_tokens),
        split_antecedents=(),
        hints=dict(document.hints) if isinstance(document.hints, Mapping) else {},
        fields=_records.fields_of(document),
    )
    if not layout.counts_tokens:
        copy.text = layout.text
    elif not _fields.are_sentences(copy.sentences):
        copy.sentences = [layout.words(*bounds) for bounds in pairwise(layout.sentence_bounds.tolist())]
    _records.renew(copy, "", {}, {})
    if error is None:
        _records.note_reading(copy, model)
    speakers = copy.hints.get("speakers")
    if error is not None:
        if "speakers" not in copy.fields:  # they may be what failed
            copy.hints.pop("speakers", None)
    elif speakers is not None and not layout.counts_tokens and not _fields.are_turns(speakers):
        copy.hints["speakers"] = _speakers(layout)  # the other forms count the resolver's own tokens
    return copy


def to_dict(
    document: Document,
    layout: Layout,
    error: FastcorefError | None,
    details: Mapping[str, Callable[[], object]],
) -> dict[str, Any]:
    """For a document that `resolved` gave."""
    _records.note_error(document, error)
    if details:
        _records.renew(document, "", details, dict.fromkeys(details, True))
    has_speakers = layout.token_speakers is not None and document.hints.pop("speakers", None) is not None
    record = _records.to_record(document, DEFAULTS)
    if has_speakers:
        record[_records.own_key("speakers", document)] = _speakers(layout)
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


def from_record(record: Mapping[str, Any], text_field: str | None = None) -> Described:
    if not isinstance(record, Mapping) or "clusters" not in record:
        raise InputError('A record must be a dictionary with "clusters", and either "text" or "sentences".')
    record = _plain(dict(record))
    key = _fields.key_for("clusters", record)
    key = key if key in record else "clusters"
    document = _document(record, text_field or "text", key)
    document.fields.pop(_fields.key_for("quotations", record), None)
    details = document.fields.pop(_fields.key_for("mentions", record), None)
    return described(document, record[key], details, inclusive=document.sentences is not None)


def described(document: Document, given: Any, details: Any, *, inclusive: bool) -> Described:
    """Only `details` give the mentions their links. The model that wrote the record supplies the rest."""
    named = _fields.reading_in(document.fields).get("model")
    # Earlier releases did not name theirs, and the two kinds find slightly different sentences.
    for name in [named] if named in SHIPPED_MODELS else [DEFAULT_MODEL, sparse_twin(DEFAULT_MODEL)]:
        layout, rows = _described_by(model := shipped_model(name), document, given, details, inclusive)
        if not details or layout.counts_tokens:
            break
        if [entry.get("sentence") for entry in details] == rows["sentence"].tolist():
            break
    return document, layout, rows, model


def _described_by(
    model: Model, document: Document, given: Any, details: Any, inclusive: bool
) -> tuple[Layout, Array]:
    doc, layout = read_document(model.front_end, document)
    hints, reading = apply_hints(document.hints, doc, layout), model.scorer.read(doc)
    clusters = _clusters(given, layout, inclusive)
    outcome = run_stages(reading, model.decoder, model.calibrator, hints)
    layout.notes, rows = outcome.notes(model.front_end), layout.placed(outcome.rows).copy()
    if span_lists(rows, layout.counts_tokens) != clusters:
        rows = rows_of_clusters(clusters, reading, layout)
        renew_names(model, doc, layout, rows)
    if not details:
        rows["antecedent"] = rows["confidence"] = -1
    elif not _are_told_by(details, mention_records(layout, rows)):
        _take_details(rows, details, layout)
        renew_names(model, doc, layout, rows)
    return layout, rows


def _are_told_by(details: Any, records: list[dict[str, Any]]) -> bool:
    """Earlier releases stored no "name"."""
    return details in (records, [{key: own[key] for key in own if key != "name"} for own in records])


def _plain(value: Any) -> Any:
    """pandas gives arrays for lists, NaN for None, and NumPy's own numbers."""
    if isinstance(value, np.ndarray | np.number | np.str_):
        value = value.tolist()
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and value != value else value


def _document(record: dict[str, Any], text_key: str, clusters_key: str) -> Document:
    text, sentences, clusters = record.get(text_key), record.get("sentences"), record[clusters_key]
    if isinstance(text, str) and sentences is not None:  # one of the two is the user's own field
        if text_key != "text" or not _fields.are_sentences(sentences):
            sentences = None
        elif _fields.are_clusters(clusters):
            in_text, in_tokens = _fields.fit(clusters, text), _fields.fit(clusters, sentences)
            if in_text != in_tokens or not clusters:
                text, sentences = (text, None) if text and in_text else (None, sentences)
    taken = (text_key if sentences is None else "sentences", clusters_key)
    fields = {key: value for key, value in record.items() if key not in taken}
    return Document(
        text,
        sentences=sentences,
        id=_records.record_id(record),
        part=record["part"] if type(record.get("part")) is int else None,
        hints=_records.hints_in(record, sentences if _fields.are_sentences(sentences) else None)
        | _records.reading_hints(record, is_text=sentences is None),
        fields=fields,
        source=None
        if text_key == "text"
        else Source("jsonl", "<record>", 1, [], _records.Layout(record, text_key)),
    )


def _clusters(given: Any, layout: Layout, inclusive: bool) -> list[list[Span]]:
    """In order. Of a span that stands twice, the first copy counts."""
    if not isinstance(given, list | tuple) or not all(map(is_series, given)):
        raise InputError('A record\'s "clusters" must be a list of lists of [start, end] spans.')
    seen: set[Span] = set()
    clusters = []
    for cluster in given:
        spans = {checked_span(span, layout, inclusive=inclusive) for span in cluster} - seen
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
        fits, names = len(details) == len(rows), _Names(layout.text, spans_in(rows, "head_"))
        for row, span in zip(rows, spans, strict=True):
            entry = entries[span]
            link = entry["antecedent"]
            row["antecedent"] = -1 if link is None else numbers[_characters(details[int(link)])]
            _take_entry(row, entry, layout, names)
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


class _Names:
    """Finds a quotation's speaker in the text, without reading all of it for each mention."""

    NEAR = 4000  # characters

    def __init__(self, text: str, heads: list[Span]) -> None:
        self._text, self._starts = text, {text[start:end]: start for start, end in heads}

    def start_of(self, name: str, mention_start: int) -> int:
        """-1 if the text lacks it."""
        if name not in self._starts:
            start = self._text.find(name, max(mention_start - self.NEAR, 0))
            self._starts[name] = self._text.find(name) if start < 0 else start
        return self._starts[name]


def _take_entry(row: Any, entry: Mapping[str, Any], layout: Layout, names: _Names) -> None:
    row["head_start"], row["head_end"] = int(entry["head_start"]), int(entry["head_end"])
    row["kind"], row["entity_type"] = KINDS.index(entry["kind"]), ENTITY_TYPES.index(entry["entity_type"])
    row["confidence"] = -1
    if (confidence := entry.get("confidence")) is not None:
        row["confidence"] = round(checked_probability(confidence, "confidence") * FULL_CONFIDENCE)
    speaker = entry.get("speaker")
    start = -1
    if isinstance(speaker, str) and speaker != layout.speaker_of(row["token_start"]):
        start = names.start_of(speaker, int(row["start"]))
    row["speaker_start"], row["speaker_end"] = (0, 0) if start < 0 else (start, start + len(entry["speaker"]))


def _characters(mention: Mapping[str, Any]) -> Span:
    return mention["start"], mention["end"]
