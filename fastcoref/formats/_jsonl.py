"""JSON Lines: "text" with character spans, or "sentences" with token spans whose end is inclusive."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from fastcoref._document import Document, Source, Span
from fastcoref.errors import InputError
from fastcoref.formats._base import Options, fault, require_spans
from fastcoref.formats._columns import token_speakers
from fastcoref.formats._conll import speaker_hints

UNITS = ("text", "sentences")

# JSON allows these bare, but terminals obey them, some readers break lines at them, or UTF-8 lacks them.
_ESCAPED = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def split(lines: Iterable[str], path: str) -> Iterator[Source]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield Source("jsonl", path, number, [line])


def parse(source: Source, options: Options) -> Document:
    record = _decode(source)
    unit = _choose_unit(record, source, options)
    document = Document(id=_record_id(record), source=replace(source, layout=record))
    if type(record.get("part")) is int:
        document.part = record["part"]
    if unit == "text":
        if not isinstance(record["text"], str):
            raise fault(source, 0, f'"text" must be a string, not {_excerpt(record["text"])}')
        document.text = record["text"]
    else:
        if not _is_list_of_word_lists(record["sentences"]):
            raise fault(source, 0, '"sentences" must be a list of lists of tokens, as in [["Hello", "."]]')
        document.sentences = record["sentences"]
        document.hints = _read_speakers(record.get("speakers"), record["sentences"], source)
    taken = {unit, "clusters", "id"} if isinstance(record.get("id"), str) else {unit, "clusters"}
    document.fields = {name: value for name, value in record.items() if name not in taken}
    if options.annotations and record.get("clusters") is not None:
        document.clusters = read_clusters(record["clusters"], "clusters", document)
    return document


def _decode(source: Source) -> dict[str, Any]:
    try:
        record = json.loads(source.lines[0].rstrip("\r\n").lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        cause = f"broken JSON at column {error.pos + 1} ({error.msg}); each line must hold one whole record"
        raise fault(source, 0, cause) from None
    except (RecursionError, ValueError):
        raise fault(source, 0, "the record is nested too deeply or has a number that is too long") from None
    if not isinstance(record, dict):
        raise fault(source, 0, 'each line must hold one JSON object, as in {"text": "..."}')
    return record


def _excerpt(value: object) -> str:
    return json.dumps(value, default=repr)[:40]


def _choose_unit(record: dict[str, Any], source: Source, options: Options) -> str:
    present = [unit for unit in UNITS if unit in record]
    if not present:
        raise fault(source, 0, f'the record needs "text" or "sentences", but has {_excerpt(list(record))}')
    if len(present) == 1:
        return present[0]
    if options.unit is None:
        cause = 'the record has both "text" and "sentences"; choose with --unit (in Python, unit=)'
        raise fault(source, 0, cause)
    return options.unit


def _record_id(record: dict[str, Any]) -> str | None:
    return next((str(record[k]) for k in ("id", "doc_key") if type(record.get(k)) in (str, int)), None)


def _is_list_of_word_lists(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(words, list) and all(isinstance(word, str) for word in words) for words in value
    )


def _read_speakers(speakers: Any, sentences: list[list[str]], source: Source) -> dict[str, list[str]]:
    if not speakers:
        return {}
    lengths = [len(sentence) for sentence in sentences]
    names = speakers if isinstance(speakers, list) else [speakers] * sum(lengths)
    if [len(entry) if isinstance(entry, list) else None for entry in names] == lengths:
        names = [name for entry in names for name in entry]
    elif len(names) == len(sentences):
        names = [name for name, length in zip(names, lengths, strict=True) for _ in range(length)]
    if len(names) != sum(lengths) or not all(name is None or type(name) in (str, int) for name in names):
        raise fault(source, 0, '"speakers" must hold a name for each sentence or for each token')
    return speaker_hints(["" if name is None else str(name) for name in names], sentences)


def read_clusters(value: object, name: str, document: Document) -> list[list[Span]]:
    """Check a record's clusters, and make their ends exclusive."""
    if not (isinstance(value, list) and all(isinstance(c, list) and all(map(_is_span, c)) for c in value)):
        raise InputError(f'{document._label()}: "{name}" must have the shape [[[start, end], ...], ...]')
    shift = int(document.sentences is not None)
    clusters = [[(start, end + shift) for start, end in cluster] for cluster in value]
    try:
        require_spans(document, clusters)
    except InputError as error:
        convention = 'with "sentences" the file gives the last token, one less than the end shown here'
        raise InputError(f"{error}; {convention}" if shift else str(error)) from None
    return clusters


def _is_span(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2 and all(type(n) is int for n in value)


def render(document: Document, position: int, options: Options) -> str:
    source = document.source
    original: dict[str, Any] = source.layout if source and source.format == "jsonl" else {}
    record: dict[str, Any] = {}
    if document.id is not None and document.id != _record_id(document.fields):
        record["id"] = document.id
    if document.part is not None:
        record["part"] = document.part
    if document.sentences is None:
        record["text"] = document.text
    else:
        record["sentences"] = document.sentences
        if "speakers" not in document.fields and any(speakers := token_speakers(document)):
            names = iter(speakers)
            record["speakers"] = [[next(names) or "-" for _ in words] for words in document.sentences]
    record |= {name: value for name, value in document.fields.items() if name not in record}
    for name in ("id", "clusters"):
        if name in original:
            record.setdefault(name, original[name])
    if document.clusters is not None:
        shift = int(document.sentences is not None)
        clusters = [[[int(start), int(end) - shift] for start, end in c] for c in document.clusters]
        record[f"{options.output_prefix}clusters"] = clusters

    in_order = {name: record[name] for name in original if name in record} | record
    try:
        line = json.dumps(in_order, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{document._label()} has a field that JSON cannot hold: {error}") from None
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"
