"""A column of texts, and the Arrow table of their results."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from fastcoref._core.clusters.output import MENTION_DTYPE
from fastcoref._core.driver.columns import resolve_utf8
from fastcoref._document import Document
from fastcoref._resolver.request import Request
from fastcoref._util.arrays import Array
from fastcoref._util.parallel import map_in_threads
from fastcoref.errors import InputError, UsageError
from fastcoref.formats._parquet import arrow

SLICE = 1 << 14  # rows that are converted at one time
BATCH_BYTES = 1 << 18  # of the texts in one call of the kernels


class _Batch(NamedTuple):
    data: Array
    offsets: Array
    nulls: Array


def checked_column(column: object) -> Any:
    pa = arrow()
    if isinstance(column, str | bytes):
        raise UsageError("resolve_column takes a column of texts. Use resolve for a single text.")
    try:
        array = column if isinstance(column, pa.Array | pa.ChunkedArray) else pa.array(column)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise UsageError(f"resolve_column takes a column of texts: {error}") from None
    kind = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
    is_text = kind in (pa.string(), pa.large_string(), pa.string_view())
    if not is_text and array.null_count < len(array):
        raise UsageError(f"resolve_column takes a column of texts, not of {array.type}.")
    return array


def _batches(column: Any) -> Iterator[_Batch]:
    pa = arrow()
    for start in range(0, len(column), SLICE):
        try:
            texts = column.slice(start, SLICE).cast(pa.large_string())
            texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
            texts.validate(full=True)
        except pa.ArrowException as error:
            raise UsageError(f"resolve_column takes a column of texts: {error}") from None
        nulls = np.array(texts.is_null(), bool)
        texts = texts.fill_null("") if texts.null_count else texts
        offsets = np.frombuffer(texts.buffers()[1], np.int64, len(texts) + 1, 8 * texts.offset)
        data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)
        cuts = np.flatnonzero(np.diff(offsets[:-1] // BATCH_BYTES)) + 1
        for first, end in pairwise([0, *cuts.tolist(), len(texts)]):
            yield _Batch(data, offsets[first : end + 1], nulls[first:end])


def _resolved(request: Request, schema: Any, on_error: str, batch: _Batch) -> Any:
    pa, (data, offsets, nulls), rewrites = arrow(), batch, "resolved_text" in schema.names
    errors, rewritten = dict[int, str](), dict[int, str]()

    def by_python(number: int) -> Array:
        try:
            result = request.resolve(Document(str(data[offsets[number] : offsets[number + 1]].data, "utf-8")))
        except (InputError, UsageError) as error:
            if on_error == "raise":
                raise
            errors[number] = str(error)
            return np.empty(0, MENTION_DTYPE)
        if rewrites and not nulls[number]:
            rewritten[number] = result.rewrite()
        return result._rows

    found = resolve_utf8(None if rewrites else request.driver, data, offsets, by_python)
    starts, ends, clusters, texts = found.arrays()
    spans = pa.StructArray.from_arrays([starts, ends], ["start", "end"])
    columns = [
        pa.ListArray.from_arrays(texts, pa.ListArray.from_arrays(clusters, spans), mask=pa.array(nulls))
    ]
    for field, values in zip(list(schema)[1:], (errors, rewritten), strict=False):
        each = range(len(nulls))
        columns.append(list(map(values.get, each)) if values else pa.nulls(len(each), field.type))
    return pa.record_batch(columns, schema)


def table_of(request: Request, column: Any, workers: int, on_error: str, *, rewrite: bool) -> Any:
    pa = arrow()
    span = pa.struct({"start": pa.int64(), "end": pa.int64()})
    fields = {"clusters": pa.list_(pa.list_(span)), "error": pa.string()}
    schema = pa.schema(fields | ({"resolved_text": pa.large_string()} if rewrite else {}))
    resolve, batches = partial(_resolved, request, schema, on_error), _batches(column)
    done = map(resolve, batches) if workers == 1 else map_in_threads(resolve, batches, workers)
    return pa.Table.from_batches(done, schema)
