"""Writing Parquet. A Parquet input's schema and unchanged values are kept exactly."""

import io
from contextlib import suppress
from decimal import Decimal
from itertools import groupby
from typing import IO, Any, NamedTuple

from fastcoref._document import Document
from fastcoref._util.compression import Compressing
from fastcoref.errors import FastcorefError, InputError
from fastcoref.formats._base import Options
from fastcoref.formats._fields import are_details, are_turns
from fastcoref.formats._parquet import SMALL_DICTIONARY, TURN_FIELDS, Row, Rows, arrow, trimmed
from fastcoref.formats._records import Record, is_same, layout_of, own_key, to_record
from fastcoref.formats._spool import Spool

_GROUP_ROWS = 4096
_GROUP_CHARACTERS = 2**23
# The types of our own values that can be null throughout. Any other such column holds strings.
_NULLABLE = dict.fromkeys(("antecedent", "cluster", "mention_start", "mention_end"), "int64")
_NULLABLE |= {"confidence": "float64"}
_QUOTATION = {
    "start": 0,
    "end": 0,
    "text": "",
    "speaker": "",
    "mention_start": 0,
    "mention_end": 0,
    "cluster": 0,
    "name": "",
}
_EXAMPLES = {
    "quotations": [_QUOTATION | {"confidence": 0.0}],
    "unresolved": [[0]],
    "names": [{"name": "", "confidence": 0.0}],
}  # of lists that are often empty
# These programs take the columns from their own copy of the schema in the footer, which would lack ours.
_FOREIGN_SCHEMAS = (
    b"org.apache.spark.sql.parquet.row.metadata",
    b"parquet.avro.schema",
    b"avro.schema",
    b"iceberg.schema",
)
_PAGE_CODECS = {"gzip": "gzip", "Zstandard": "zstd"}


class _Pending(NamedTuple):
    record: Record
    row: Row | None
    kept: set[str]  # the columns to copy from the row
    n_rows: int = 1  # from that row on


class ParquetSink:
    """Rows of Parquet are written a group at a time. Other records wait until all their types are known."""

    def __init__(self, stream: IO[bytes], options: Options) -> None:
        self._pa = arrow()
        self._stream = stream
        self._options = options
        self._clusters = f"{options.output_prefix}clusters"
        self._clusters_type = self._pa.list_(self._pa.list_(self._pa.list_(self._pa.int64())))
        self._origin: Any = None  # the input's schema
        self._types: dict[str, Any] = {}
        self._pending: list[_Pending] = []
        self._size = self._n_rows = 0
        self._spool: Spool | None = None
        # Arrow writes to memory, so that a writer that is abandoned never touches a closed stream.
        self._buffer = io.BytesIO()
        self._writer: Any = None
        self._input_was_compressed = False

    def write(self, document: Document | Rows) -> None:
        if isinstance(document, Rows):
            self._write_rows(document)
            return
        record, layout = to_record(document, self._options), layout_of(document)
        row = layout.row if layout and isinstance(layout.row, Row) else None
        schema = row.batch.schema if row else None
        types, kept = {}, set()
        clusters = (
            None if document.clusters is None else own_key("clusters", document, self._options.output_prefix)
        )
        for name, value in record.items():
            try:
                if str(name).endswith("speakers") and are_turns(value):
                    value = [dict(zip(TURN_FIELDS, turn, strict=True)) for turn in value]
                if name == clusters:
                    own = self._clusters_type
                elif row is not None and _is_unchanged(name, value, row):
                    own, record[name] = row.batch.schema.field(name).type, value
                    kept.add(name)
                else:
                    record[name] = _for_arrow(value)
                    own = self._type_of(name, record[name], schema)
                types[name] = self._joined(name, own)
            except (self._pa.ArrowException, ValueError, TypeError, OverflowError, RecursionError) as error:
                raise InputError(
                    f"{document._label()}: Parquet cannot hold its {name!r} in one column with the other "
                    f"records' ({error}); write JSON Lines"
                ) from None
        size = len(document.text or "") + 8 * sum(map(len, document.sentences or ()))
        size += row.batch.get_total_buffer_size() // len(row.batch) if row else 0
        self._add(_Pending(record, row, kept), types, size)

    def _write_rows(self, rows: Rows) -> None:
        try:
            types = {field.name: self._joined(field.name, field.type) for field in rows.batch.schema}
        except (self._pa.ArrowException, TypeError) as error:
            raise InputError(
                f"{rows.path}: Parquet cannot hold its columns with the other records' ({error}); "
                "write JSON Lines"
            ) from None
        first = Row({}, rows.batch, 0, rows.was_compressed)
        if self._spool:
            for source in rows:
                self._add(_Pending(source.layout.record, None, set()), types, rows.size // len(rows))
        else:
            self._add(_Pending({}, first, set(types), len(rows)), types, rows.size)

    def _add(self, pending: _Pending, types: dict[str, Any], size: int) -> None:
        if not self._types:
            row = pending.row
            self._origin, self._spool = (row.batch.schema, None) if row else (None, Spool())
            self._input_was_compressed = row is not None and row.was_compressed
        self._types |= types
        self._pending.append(pending._replace(row=None) if self._spool else pending)
        self._size, self._n_rows = self._size + size, self._n_rows + pending.n_rows
        if self._n_rows >= _GROUP_ROWS or self._size >= _GROUP_CHARACTERS:
            self._flush()

    def _type_of(self, name: str, value: Any, schema: Any) -> Any:
        """That of the input's column, if it holds the value."""
        if schema is not None and name in schema.names:
            with suppress(self._pa.ArrowException, ValueError, TypeError, OverflowError):
                if is_same(self._pa.array([value], schema.field(name).type)[0].as_py(), value):
                    return schema.field(name).type
        array = self._pa.array([value])
        if isinstance(value, list | dict) and not are_details(value) and not _holds(array[0].as_py(), value):
            raise TypeError("it mixes values of several types")
        return array.type

    def close(self, header: object) -> None:
        if not self._types:
            self._origin = header if isinstance(header, self._pa.Schema) else None
            names = getattr(header, "keys", [self._options.text_field or "text"])
            self._types = dict.fromkeys(names, self._pa.string())
            if self._origin is not None:
                self._types = {field.name: field.type for field in self._origin}
            if not self._options.annotations:
                self._types[self._clusters] = self._clusters_type
        self._flush()
        for group in self._spool.drain() if self._spool else ():
            self._write_group(group)
        self._open().close()
        self._drain()

    def _joined(self, name: str, own: Any) -> Any:
        """The type of a column that also holds a value of type `own`."""
        known = self._types.get(name)
        if known is not None and known == own:
            return known
        if not isinstance(name, str):
            raise TypeError("a column's name must be a string")
        joined = own
        if known is not None:
            schemas = [self._pa.schema([(name, known)]), self._pa.schema([(name, own)])]
            joined = self._pa.unify_schemas(schemas, promote_options="permissive").field(0).type
        if self._writer is not None and (known is None or joined != known):
            raise TypeError("the rows that are already written have no such column or type")
        return joined

    def _flush(self) -> None:
        if self._pending and self._spool:
            self._spool.add(self._pending)
        elif self._pending:
            self._write_group(self._pending)
        self._pending, self._size, self._n_rows = [], 0, 0

    def _open(self) -> Any:
        if self._writer is None:
            known = {field.name: field for field in self._origin or ()}
            fields = [
                known[name]
                if name in known and known[name].type == kind
                else self._pa.field(name, self._settled(kind, name))
                for name, kind in self._types.items()
            ]
            self._types = {field.name: field.type for field in fields}
            metadata = (self._origin and self._origin.metadata) or {}
            schema = self._pa.schema(
                fields, {k: v for k, v in metadata.items() if k not in _FOREIGN_SCHEMAS} or None
            )
            self._writer = self._pa.parquet.ParquetWriter(
                self._buffer, schema, compression=self._page_codec()
            )
        return self._writer

    def _page_codec(self) -> str:
        """To pandas, "a.parquet.gzip" is a plain file with compressed pages, and it can open no other."""
        stream: object = self._stream
        if (
            isinstance(stream, Compressing)
            and stream.codec.name in _PAGE_CODECS
            and not self._input_was_compressed
        ):
            stream.leave_bare()
            return _PAGE_CODECS[stream.codec.name]
        return "snappy"

    def _settled(self, kind: Any, name: str) -> Any:
        """A type without nulls' own, so that later rows and the other files of a corpus fit it."""
        pa = self._pa
        if name in _EXAMPLES and kind == pa.list_(pa.null()):
            return pa.array([_EXAMPLES[name]]).type
        if pa.types.is_null(kind):
            return pa.type_for_alias(_NULLABLE.get(name, "string"))
        if pa.types.is_list(kind):
            return pa.list_(self._settled(kind.value_type, name))
        if pa.types.is_struct(kind):
            return pa.struct([(field.name, self._settled(field.type, field.name)) for field in kind])
        return kind

    def _write_group(self, group: list[_Pending]) -> None:
        try:
            writer = self._open()
            columns = [self._column(field.name, field.type, group) for field in writer.schema]
            writer.write_table(self._pa.Table.from_arrays(columns, schema=writer.schema))
        except (self._pa.ArrowException, ValueError, OverflowError) as error:
            # Not an InputError, which would say that only one document is lost.
            raise FastcorefError(f"Parquet cannot hold these records ({error}); write JSON Lines") from None
        self._drain()

    def _column(self, name: str, kind: Any, group: list[_Pending]) -> Any:
        """Unchanged values are copied from their batches, since Python does not hold all of them exactly."""
        parts = []
        for _, members in groupby(enumerate(group), lambda item: _run_of(name, *item)):
            run = [pending for _, pending in members]
            if (row := run[0].row) is not None and name in run[0].kept:
                part = trimmed(
                    row.batch.column(name).slice(row.index, sum(own.n_rows for own in run)), SMALL_DICTIONARY
                )
                parts.append(part if part.type == kind else part.cast(kind))
            else:
                parts.append(
                    self._pa.array([own.record.get(name) for own in run for _ in range(own.n_rows)], kind)
                )
        column = self._pa.chunked_array(parts, kind)
        return trimmed(column.combine_chunks()) if self._pa.types.is_dictionary(kind) else column

    def _drain(self) -> None:
        self._stream.write(self._buffer.getvalue())
        self._buffer.seek(0)
        self._buffer.truncate()


def _run_of(name: str, position: int, pending: _Pending) -> tuple[int, int] | None:
    """What is equal for unchanged values that are neighbours in one batch."""
    row = pending.row
    return (id(row.batch), row.index - position) if row and name in pending.kept else None


def _is_unchanged(name: str, value: Any, row: Row) -> bool:
    if name not in row.record:
        return False
    old = row.record[name]
    if isinstance(old, list | dict):  # it may have been edited in place
        fresh = row.value(name)
        return (value is old and value == fresh) or is_same(value, fresh)
    return is_same(value, old) or (isinstance(old, bytes) and value == old.decode(errors="surrogateescape"))


def _for_arrow(value: Any) -> Any:
    """Parquet has no struct without fields. JSON's numbers of 17 digits are how C and R spell a float."""
    if isinstance(value, dict):
        return {key: _for_arrow(item) for key, item in value.items()} or None
    if isinstance(value, list | tuple):
        return [_for_arrow(item) for item in value]
    if (
        isinstance(value, Decimal)
        and len(value.as_tuple().digits) == 17
        and value == Decimal(f"{float(value):.17g}")
    ):
        return float(value)
    return value


def _holds(stored: Any, value: Any) -> bool:
    """Arrow makes a mixed list even without a word: True becomes 1.0, and a string becomes bytes."""
    if isinstance(value, dict):
        return isinstance(stored, dict) and all(_holds(stored.get(key), item) for key, item in value.items())
    if isinstance(value, list):
        return isinstance(stored, list) and all(map(_holds, stored, value))
    return not isinstance(value, bool | str) or (stored == value and isinstance(stored, bool | str))
