"""Reading Parquet, a batch of rows at a time."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from fastcoref._document import Document, Source
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _json, _limits
from fastcoref.formats._base import Options, fault
from fastcoref.formats._encodings import UNDECODED
from fastcoref.formats._files import InputFile
from fastcoref.formats._records import Record, missing_text, to_document

MAGIC = b"PAR1\x15"  # with the first byte of what follows, which no text has
_BATCH_ROWS = 256
_BATCH_BYTES = 2**22


def arrow() -> Any:
    try:
        import pyarrow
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

    def as_json(self) -> str:
        return _json.dumps(self.record) + "\n"

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickled slice would carry the whole batch.
        return Row, (self.record, arrow().concat_batches([self.batch.slice(self.index, 1)]), 0)


def split(file: InputFile, options: Options) -> Iterator[Source]:
    pa = arrow()
    with ExitStack() as stack:
        stream = file.seekable
        if stream is None:  # the index of a Parquet file is at its end
            import shutil
            import tempfile

            stream = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file.binary, stream)
        size = stream.seek(0, os.SEEK_END)
        try:
            content = pa.parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            file.header = content.schema_arrow
            names = content.schema_arrow.names
            if len(set(names)) < len(names):
                raise InputError(f"{file.name} has two columns of one name; rename one")
            if content.metadata.num_rows and {options.text_field or "text", "sentences"}.isdisjoint(names):
                raise InputError(f"{file.name} {missing_text(names, options)}")
            number = 0
            for batch in _batches(content, size, file.name):
                for index, values in enumerate(zip(*map(_values, batch.columns), strict=True)):
                    number += 1
                    row = Row(dict(zip(names, values, strict=True)), batch, index)
                    yield Source("parquet", file.name, number, [], row)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError(f"{file.name} is not Parquet, or is damaged or incomplete ({error})") from None


def _batches(content: Any, size: int, name: str) -> Iterator[Any]:
    # Not the columns' own compressed sizes: Arrow aborts the process if asked about a damaged column.
    unpacked = 0
    for number in range(content.num_row_groups):
        group = content.metadata.row_group(number)
        unpacked += max(group.total_byte_size, 0)
        if _limits.expands_too_much(size, unpacked):
            raise InputError(_limits.too_expanded(name))
        rows = min(_BATCH_ROWS, 1 + _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1))
        yield from content.iter_batches(rows, row_groups=[number], use_threads=False)


def _values(column: Any) -> list[Any]:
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
    return to_document(record, source, options, row)
