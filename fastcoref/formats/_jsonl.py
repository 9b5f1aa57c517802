"""JSON Lines: a record on each line."""

import json
from collections.abc import Iterator

from fastcoref._document import Document, Source
from fastcoref.errors import InputError
from fastcoref.formats import _json, _limits
from fastcoref.formats._base import Options, Overlong, Refusal, fault
from fastcoref.formats._files import InputFile
from fastcoref.formats._records import Record, to_document, to_record

_BLANK = " \t\r\n\ufeff\x1a"  # joined files leave byte-order marks inside, and DOS ends a file with Ctrl-Z


def split(file: InputFile, options: Options) -> Iterator[Source]:
    for number, line in enumerate(file.lines(), 1):
        if type(line) is Overlong:
            yield Source("jsonl", file.name, number, [line], Refusal(_limits.too_long()))
        elif line[0] == "{" or line.strip(_BLANK).strip():
            yield Source("jsonl", file.name, number, [line])


def parse(source: Source, options: Options) -> Document:
    return to_document(record_in(source), source, options)


def record_in(source: Source) -> Record:
    """Of JSON Lines or of an array."""
    in_lines = source.format == "jsonl"
    try:
        record = _json.loads(source.lines[0].rstrip(_BLANK).lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        cause = f"broken JSON at column {error.colno} ({error.msg}); each line must hold one whole record"
        if not in_lines:
            cause = f"broken JSON ({error.msg}) before {error.doc[error.pos : error.pos + 20]!r}"
        if error.doc.lstrip().startswith(("```", "#", "//")):
            cause = "broken JSON: it has neither comments nor Markdown fences; remove this line"
        raise fault(source, error.lineno - 1, cause) from None
    except ValueError as error:
        raise fault(source, 0, str(error)) from None
    if not isinstance(record, dict):
        cause = f'each {"line" if in_lines else "item"} must hold one JSON object, as in {{"text": "..."}}'
        is_array = in_lines and isinstance(record, list)
        raise fault(source, 0, cause + ("; read an array of them with --from json" if is_array else ""))
    return record


def render(document: Document, position: int, options: Options) -> str:
    record = to_record(document, options)
    from_json = document.source is not None and document.source.format in ("jsonl", "json")
    try:
        return _json.dumps(record, keep_nan=from_json) + "\n"  # a file that spells NaN gets it back
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{document._label()} has a field that JSON cannot hold: {error}") from None
