"""Writes rows that are not documents: as a table that is safe in a spreadsheet, as JSON, or as Parquet."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import IO, Any

from fastcoref._util.compression import codec_of_ending
from fastcoref.errors import UsageError
from fastcoref.formats import _registry
from fastcoref.formats._formulas import guarded
from fastcoref.formats._parquet import arrow

FORMATS = ("csv", "tsv", "jsonl", "parquet")
_GROUP_ROWS = 2**12

Columns = Mapping[str, type]  # a dict counts names
_quoted = json.JSONEncoder(ensure_ascii=False).encode


def format_for(path: str, asked: str | None) -> str:
    named = _registry.format_of_ending(path)
    name = asked or ("csv" if named is None else named.name)
    if name not in FORMATS:
        raise UsageError(f"{path} cannot hold this table; end its name in .csv, .tsv, .jsonl or .parquet")
    if name == "parquet":
        if codec_of_ending(path):
            raise UsageError(
                f"{path} would be no Parquet file, which is compressed inside; end it in .parquet"
            )
        arrow()  # before the corpus is resolved
    return name


def write_rows(stream: IO[bytes], format: str, columns: Columns, rows: Iterable[Mapping[str, Any]]) -> None:
    rows = iter(rows)
    groups = iter(lambda: list(islice(rows, _GROUP_ROWS)), [])
    if format == "parquet":
        _write_parquet(stream, columns, groups)
    elif format == "jsonl":
        stream.writelines(json.dumps(row).encode() + b"\n" for row in rows)
    else:
        delimiter = "," if format == "csv" else "\t"
        stream.write(delimiter.join(columns).encode() + b"\r\n")
        for group in groups:
            cells = (_cells([row[name] for row in group], kind) for name, kind in columns.items())
            # Unquoted, a string could show a formula to a spreadsheet that expects another delimiter.
            writer = csv.writer(lines := io.StringIO(), delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerows(zip(*cells, strict=True))
            stream.write(lines.getvalue().encode(errors="backslashreplace"))


def _cells(values: list[Any], kind: type) -> Iterable[Any]:
    if kind is str:
        return [guarded(own) if isinstance(own, str) else own for own in values]
    if kind is dict:  # encoding each as a whole takes several times as long
        return ["{" + ", ".join([f"{_quoted(name)}: {own[name]}" for name in own]) + "}" for own in values]
    return values


def _utf8(value: object) -> bytes | None:
    """An id or a speaker may be a number, and a text may hold half of a surrogate pair."""
    return None if value is None else str(value).encode(errors="backslashreplace")


def _write_parquet(stream: IO[bytes], columns: Columns, groups: Iterable[list[Mapping[str, Any]]]) -> None:
    pa = arrow()
    counts = pa.list_(pa.struct([("name", pa.string()), ("count", pa.int64())]))
    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), dict: counts}
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    with pa.parquet.ParquetWriter(stream, schema) as writer:
        for group in groups:
            values = {name: [row[name] for row in group] for name in columns}
            for name, kind in columns.items():
                if kind is str:
                    values[name] = list(map(_utf8, values[name]))
                elif kind is dict:
                    values[name] = [
                        list(zip(map(_utf8, own), own.values(), strict=True)) for own in values[name]
                    ]
            writer.write_table(pa.table(values, schema))
