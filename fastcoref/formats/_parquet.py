"""Reading Parquet, a batch of rows at a time."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

from fastcoref._document import Document, Source
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _json, _limits
from fastcoref.formats._base import Options, fault
from fastcoref.formats._encodings import UNDECODED
from fastcoref.formats._fields import SPARE_PREFIX
from fastcoref.formats._files import InputFile
from fastcoref.formats._records import Record, are_plain, missing_text, to_document

MAGIC = b"PAR1\x15"  # with the first byte of what follows, which no text has
TURN_FIELDS = ("turn_start", "turn_end", "speaker")  # a list cannot mix numbers and names
SMALL_DICTIONARY = 1000  # bytes
_BATCH_ROWS = 256
_BATCH_BYTES = 2**22


def arrow() -> Any:
    try:
        import pyarrow
        import pyarrow.compute
        import pyarrow.parquet
    except ImportError:
        raise UsageError(
            'Parquet needs pyarrow; run `pip install ".[parquet]"` in fastcoref\'s folder'
        ) from None
    return pyarrow


@dataclass
class Row:
    """A row as Python values, and its place in a batch, whose values keep their exact types."""

    record: Record
    batch: Any
    index: int
    was_compressed: bool = False  # the whole file, beside its pages

    @property
    def size(self) -> int:
        """About its characters."""
        return sum(
            len(own) if isinstance(own, str | bytes) else len(repr(own)) for own in self.record.values()
        )

    def as_json(self) -> str:
        return _json.dumps(self.record) + "\n"

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickled slice would carry the whole batch.
        pa = arrow()
        columns = [trimmed(column.slice(self.index, 1), SMALL_DICTIONARY) for column in self.batch.columns]
        return Row, (self.record, pa.record_batch(columns, self.batch.schema), 0, self.was_compressed)

    def value(self, name: str) -> Any:
        """As it stands in the file, whatever has been done to the record's."""
        return _values(self.batch.column(name).slice(self.index, 1))[0]


@dataclass
class Rows:
    """A batch of rows, which gives a source for each."""

    batch: Any
    path: str
    first: int  # the number of the first row
    was_compressed: bool

    def __len__(self) -> int:
        return len(self.batch)

    def __iter__(self) -> Iterator[Source]:
        names = self.batch.schema.names
        for index, values in enumerate(zip(*map(_values, self.batch.columns), strict=True)):
            row = Row(dict(zip(names, values, strict=True)), self.batch, index, self.was_compressed)
            yield Source("parquet", self.path, self.first + index, [], row)

    @property
    def size(self) -> int:
        return int(self.batch.get_total_buffer_size())

    def are_plain(self, text_key: str) -> bool:
        pa, names = arrow(), self.batch.schema.names
        if not are_plain(names) or self.size > _limits.MAX_RECORD_CHARACTERS:
            return False
        texts = self.batch.column(text_key)
        try:
            texts.validate(full=True)  # its UTF-8
        except pa.ArrowInvalid:
            return False
        return texts.type in (pa.string(), pa.large_string(), pa.string_view()) and not texts.null_count

    def with_results(self, fields: Record, clusters: Any) -> "Rows":
        """Each row gets all `fields`. `clusters` is from `resolve_column`, so its spans are structs."""
        import numpy as np  # it would slow `--help`

        pa, batch, clusters = arrow(), self.batch, clusters.combine_chunks()
        spans = clusters.values.values
        edges = np.column_stack([spans.field("start"), spans.field("end")]).ravel()
        column = pa.FixedSizeListArray.from_arrays(edges, 2).cast(pa.list_(pa.int64()))
        for level in (clusters.values, clusters):
            column = pa.ListArray.from_arrays(level.offsets.cast(pa.int32()), column)
        for name, value in fields.items():
            batch = batch.append_column(name, pa.repeat(value, len(batch)))
        return replace(self, batch=batch.append_column("clusters", column))


def trimmed(values: Any, spared_bytes: int = 0) -> Any:
    """A copy of a slice that holds nothing of the other rows, as dictionaries and views do.

    A dictionary of up to `spared_bytes` stays whole, and so keeps the order of its categories.
    """
    pa = arrow()
    kind, values = values.type, pa.concat_arrays([values])
    if pa.types.is_dictionary(kind):
        if kind.ordered or values.dictionary.nbytes <= spared_bytes:
            return values
        used = values.indices.drop_null().unique().sort()
        indices = pa.compute.index_in(values.indices, used).cast(kind.index_type)
        return pa.DictionaryArray.from_arrays(indices, values.dictionary.take(used))
    plain = _unshared(kind)
    return values if plain == kind else values.cast(plain).cast(kind)


def _unshared(kind: Any) -> Any:
    """The type in which each value is stored for itself."""
    pa = arrow()
    if pa.types.is_dictionary(kind) and not kind.ordered:  # an ordered one is a scale, and part of the type
        return kind.value_type
    if pa.types.is_string_view(kind) or pa.types.is_binary_view(kind):
        return pa.large_binary()
    fields = [kind.field(n).with_type(_unshared(kind.field(n).type)) for n in range(kind.num_fields)]
    if pa.types.is_struct(kind):
        return pa.struct(fields)
    if pa.types.is_map(kind):
        return pa.map_(*fields[0].type, kind.keys_sorted)
    if pa.types.is_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.list_(fields[0], getattr(kind, "list_size", -1))
    return pa.large_list(fields[0]) if pa.types.is_large_list(kind) else kind


def split(file: InputFile, options: Options) -> Iterator[Source]:
    pa = arrow()
    with ExitStack() as stack:
        stream = file.seekable
        if stream is None:  # the index of a Parquet file is at its end
            stream = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file.binary, stream)
        size = stream.seek(0, os.SEEK_END)
        try:
            content = _open(stream, size, file.name)
            file.header = content.schema_arrow
            names = content.schema_arrow.names
            if len(set(names)) < len(names):
                raise InputError(f"{file.name} has two columns of one name; rename one")
            if content.metadata.num_rows and {options.text_field or "text", "sentences"}.isdisjoint(names):
                raise InputError(f"{file.name} {missing_text(names, options)}")
            number = 1
            for batch in _batches(content, size, file.name):
                rows = Rows(batch, file.name, number, file.is_compressed)
                if options.in_runs and len(rows) > 1 and rows.are_plain(options.text_field or "text"):
                    yield Source("parquet", file.name, number, [], rows)
                else:
                    yield from rows
                number += len(rows)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError(f"{file.name} is not Parquet, or is damaged or incomplete ({error})") from None


def _open(stream: Any, size: int, name: str) -> Any:
    """Spark's INT96 times have nanoseconds and any year, but Arrow holds only one of the two."""
    pa = arrow()
    options = {"buffer_size": 2**20, "pre_buffer": False}
    coarse = pa.parquet.ParquetFile(stream, coerce_int96_timestamp_unit="us", **options)
    times = [column.path for column in coarse.schema if column.physical_type == "INT96"]
    if not times:
        return coarse
    fine = pa.parquet.ParquetFile(stream, coerce_int96_timestamp_unit="ns", **options)
    has_nanoseconds = is_far = False
    for batches in zip(_batches(coarse, size, name, times), _batches(fine, size, name, times), strict=True):
        for micro, nano in zip(*(_leaves(batch.to_struct_array()) for batch in batches), strict=True):
            has_nanoseconds |= bool((nano != micro * 1000).any())  # both overflow alike
            is_far |= bool((abs(micro) >= 2**63 // 1000).any())
    if has_nanoseconds and is_far:
        raise InputError(
            f"{name} has INT96 times with nanoseconds, and others outside the years 1678 to 2261, "
            "which Arrow cannot hold together; store them as microseconds"
        )
    return fine if has_nanoseconds else coarse


def _leaves(values: Any) -> Iterator[Any]:
    """The times in a column, as NumPy integers."""
    pa = arrow()
    if pa.types.is_timestamp(values.type):
        yield values.drop_null().cast(pa.int64()).to_numpy()
    elif pa.types.is_nested(values.type):
        for part in values.flatten() if pa.types.is_struct(values.type) else [values.values]:
            yield from _leaves(part)


def _batches(content: Any, size: int, name: str, columns: list[str] | None = None) -> Iterator[Any]:
    # Not the columns' own compressed sizes: Arrow aborts the process if asked about a damaged column.
    unpacked = 0
    for number in range(content.num_row_groups):
        group = content.metadata.row_group(number)
        unpacked += max(group.total_byte_size, 0)
        if _limits.expands_too_much(size, unpacked):
            raise InputError(_limits.too_expanded(name))
        rows = min(_BATCH_ROWS, 1 + _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1))
        yield from content.iter_batches(rows, row_groups=[number], columns=columns, use_threads=False)


def _values(column: Any) -> list[Any]:
    pa = arrow()
    if pa.types.is_time64(column.type) and column.type.unit == "ns":  # Python would drop the nanoseconds
        column = column.cast(pa.string())
    try:
        return list(column.to_pylist())
    except (ValueError, OverflowError, LookupError):
        return [_value(column.slice(index, 1)) for index in range(len(column))]


def _value(single: Any) -> Any:
    """Python lacks some values, such as nanoseconds and broken UTF-8. Parquet still gets them back."""
    pa = arrow()
    try:
        return single[0].as_py()
    except UnicodeError:
        if pa.types.is_nested(single.type):
            return "\udcff"
        return single.cast(pa.large_binary())[0].as_py().decode(errors="surrogateescape")
    except (ValueError, OverflowError, LookupError):
        if pa.types.is_struct(single.type):
            return {
                field.name: _value(part) for field, part in zip(single.type, single.flatten(), strict=True)
            }
        if pa.types.is_nested(single.type):
            return _values(single[0].values)
        return single.cast(pa.string())[0].as_py()


def parse(source: Source, options: Options) -> Document:
    row: Row = source.layout
    record, text_key = row.record, options.text_field or "text"
    text = record.get(text_key)
    if isinstance(text, bytes):  # older writers do not mark their strings
        text = text.decode(errors="surrogateescape")
        record = record | {text_key: text}
    if isinstance(text, str):
        if len(text) > _limits.MAX_RECORD_CHARACTERS:
            raise fault(source, 0, _limits.too_long())
        if not text.isascii() and UNDECODED.search(text):
            raise fault(source, 0, f'"{text_key}" is not UTF-8, as strings in Parquet must be')
    for key in ("speakers", f"{SPARE_PREFIX}speakers"):
        turns = record.get(key)
        if (
            turns
            and isinstance(turns, list)
            and all(type(t) is dict and tuple(t) == TURN_FIELDS for t in turns)
        ):
            record = record | {key: [list(turn.values()) for turn in turns]}
    blank_is_ours = "clusters" not in record or _can_hold_clusters(row.batch.schema.field("clusters").type)
    return to_document(record, source, options, row, blank_is_ours=blank_is_ours)


def _can_hold_clusters(kind: Any) -> bool:
    types, depth = arrow().types, 0
    while types.is_nested(kind) and hasattr(kind, "value_type"):
        kind, depth = kind.value_type, depth + 1
    return bool(types.is_null(kind) or (depth == 3 and types.is_integer(kind)))
