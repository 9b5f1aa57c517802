"""Writes flat rows that are not documents, as a table that is safe in a spreadsheet or as JSON."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any

from fastcoref.errors import UsageError
from fastcoref.formats import _registry
from fastcoref.formats._formulas import guarded

FORMATS = ("csv", "tsv", "jsonl")


def format_for(path: str, asked: str | None) -> str:
    named = _registry.format_of_ending(path)
    name = asked or ("csv" if named is None else named.name)
    if name not in FORMATS:
        raise UsageError(f"{path} cannot hold this table; end its name in .csv, .tsv or .jsonl")
    return name


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return guarded(value) if isinstance(value, str) else value


def write_rows(
    stream: IO[bytes], format: str, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]
) -> None:
    if format == "jsonl":
        for row in rows:
            stream.write(json.dumps(row).encode() + b"\n")
        return
    line = io.StringIO()
    # Every string is quoted, or a spreadsheet that expects another delimiter could find a formula inside one.
    writer = csv.writer(line, delimiter="," if format == "csv" else "\t", quoting=csv.QUOTE_NONNUMERIC)
    stream.write(writer.dialect.delimiter.join(columns).encode() + b"\r\n")
    for row in rows:
        writer.writerow([_cell(row[name]) for name in columns])
        stream.write(line.getvalue().encode(errors="backslashreplace"))
        line.seek(0)
        line.truncate()
