"""Writing Parquet. A Parquet input's schema and unchanged values are kept exactly."""

import io
from typing import IO, Any, NamedTuple

from fastcoref._document import Document
from fastcoref.errors import FastcorefError, InputError
from fastcoref.formats._base import Options
from fastcoref.formats._parquet import Row, arrow
from fastcoref.formats._records import Record, is_unchanged, layout_of, to_record
from fastcoref.formats._spool import Spool

_GROUP_ROWS = 4096
_GROUP_CHARACTERS = 2**23
# The types of the keys in "mentions" that can be null throughout. Any other such column holds strings.
_NULLABLE = {"antecedent": "int64", "confidence": "float64"}


class _Pending(NamedTuple):
    record: Record
    row: Row | None
    kept: set[str]  # the columns to copy from the row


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
        self._size = 0
        self._spool: Spool | None = None
        # Arrow writes to memory, so that a writer that is abandoned never touches a closed stream.
        self._buffer = io.BytesIO()
        self._writer: Any = None

    def write(self, document: Document) -> None:
        record, layout = to_record(document, self._options), layout_of(document)
        row = layout.row if layout and isinstance(layout.row, Row) else None
        schema = row.batch.schema if row else None
        types, kept = {}, set()
        for name, value in record.items():
            try:
                if name == self._clusters and document.clusters is not None:
                    own = self._clusters_type
                elif layout and schema is not None and is_unchanged(name, value, layout):
                    own = schema.field(name).type
                    kept.add(name)
                else:
                    record[name] = _without_empty_objects(value)
                    own = self._pa.array([record[name]]).type
                types[name] = self._joined(name, own)
            except (self._pa.ArrowException, ValueError, TypeError, OverflowError, RecursionError) as error:
                raise InputError(
                    f"{document._label()}: Parquet cannot hold its {name!r} in one column with the other "
                    f"records' ({error}); write JSON Lines"
                ) from None
        if not self._types:
            self._origin, self._spool = schema, None if row else Spool()
        self._types |= types
        self._pending.append(_Pending(record, None if self._spool else row, kept))
        self._size += len(document.text or "") + 8 * sum(map(len, document.sentences or ()))
        self._size += row.batch.get_total_buffer_size() // len(row.batch) if row else 0
        if len(self._pending) >= _GROUP_ROWS or self._size >= _GROUP_CHARACTERS:
            self._flush()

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
        self._pending, self._size = [], 0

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
            schema = self._pa.schema(fields, None if self._origin is None else self._origin.metadata)
            self._writer = self._pa.parquet.ParquetWriter(self._buffer, schema)
        return self._writer

    def _settled(self, kind: Any, name: str) -> Any:
        """A type without nulls' own, so that later rows and the other files of a corpus fit it."""
        pa = self._pa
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
        runs: list[list[Any]] = []  # of neighbouring rows: their batch, first index and number
        for _, row, kept in group:
            if row is None or name not in kept:
                return self._pa.array([pending.record.get(name) for pending in group], kind)
            if runs and runs[-1][0] is row.batch and sum(runs[-1][1:]) == row.index:
                runs[-1][2] += 1
            else:
                runs.append([row.batch, row.index, 1])
        parts = [batch.column(name).slice(first, count) for batch, first, count in runs]
        return self._pa.chunked_array(
            [part if part.type == kind else part.cast(kind) for part in parts], kind
        )

    def _drain(self) -> None:
        self._stream.write(self._buffer.getvalue())
        self._buffer.seek(0)
        self._buffer.truncate()


def _without_empty_objects(value: Any) -> Any:
    """Parquet has no struct without fields."""
    if isinstance(value, dict):
        return {key: _without_empty_objects(item) for key, item in value.items()} or None
    if isinstance(value, list | tuple):
        return [_without_empty_objects(item) for item in value]
    return value
