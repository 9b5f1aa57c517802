"""A column of texts, and the Arrow table of their results."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from fastcoref._resolution import Resolution
from fastcoref.errors import UsageError
from fastcoref.formats._parquet import arrow

BATCH = 1024  # rows that are Python objects at one time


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


def texts_in(column: Any) -> Iterator[str]:
    for start in range(0, len(column), BATCH):
        yield from (text or "" for text in column.slice(start, BATCH).to_pylist())


def table_of(column: Any, results: Iterable[Resolution], *, rewrite: bool) -> Any:
    pa, remaining = arrow(), iter(results)
    span = pa.struct({"start": pa.int64(), "end": pa.int64()})
    fields = {"clusters": pa.list_(pa.list_(span)), "error": pa.string()}
    schema = pa.schema(fields | ({"resolved_text": pa.large_string()} if rewrite else {}))
    batches = []
    for start in range(0, len(column), BATCH):
        nulls = np.array(column.slice(start, BATCH).is_null(), bool)
        rows, errors, rewritten = [], [], []
        for is_null, result in zip(nulls.tolist(), islice(remaining, BATCH), strict=True):
            rows.append(result._rows)
            errors.append(result.error and str(result.error))
            if rewrite:
                rewritten.append(None if is_null or result.error else result.rewrite())
        columns = [_clusters(rows, nulls), errors, rewritten]
        batches.append(pa.record_batch(columns[: len(schema)], schema))
    return pa.Table.from_batches(batches, schema)


def _clusters(rows: list[Any], nulls: Any) -> Any:
    """Each text's rows are in the order of their clusters."""
    pa = arrow()
    # Joining structured arrays would compare their fields, array by array.
    mentions, sizes = np.frombuffer(b"".join(rows), rows[0].dtype), list(map(len, rows))
    owners = np.repeat(np.arange(len(rows)), sizes)
    firsts = np.flatnonzero(np.diff(mentions["cluster"], prepend=-1) | np.diff(owners, prepend=-1))
    sides = ("start", "end")
    spans = pa.StructArray.from_arrays([mentions[side].astype(np.int64) for side in sides], sides)
    clusters = pa.ListArray.from_arrays(np.append(firsts, len(mentions)), spans)
    bounds = np.searchsorted(owners[firsts], np.arange(len(rows) + 1))
    return pa.ListArray.from_arrays(bounds, clusters, mask=pa.array(nulls))
