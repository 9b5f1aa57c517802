"""Runs of plain records: neighbours that say nothing to us but their text, and only gain our fields.

For a short text, sorting out a record's fields takes as long as the kernels. A run skips that, and travels
as one task. If anything in it is amiss, its records are taken one by one instead.
"""

from typing import TYPE_CHECKING, Any

from fastcoref._document import Document, Source
from fastcoref.formats import _json, _jsonl, _records
from fastcoref.formats._files import require_readable

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver
    from fastcoref.formats._parquet import Rows


class NotPlain(Exception):
    pass


def _fields_before_clusters(resolver: "Resolver") -> dict[str, Any]:
    _records.note_reading(blank := Document(""), resolver.resolve("")._model_name)
    return blank.fields


class LinesRun:
    """Of JSON Lines or an array."""

    def __init__(self, resolver: "Resolver", sources: list[Source], text_key: str) -> None:
        self._resolver, self._records, self._texts = resolver, [], []
        for source in sources:
            require_readable(source)
            self._records.append(record := _jsonl.record_in(source))
            if type(text := record.get(text_key)) is not str or not _records.are_plain(record):
                raise NotPlain
            self._texts.append(text)

    def score(self) -> None:
        self._clusters = self._resolver._request().clusters_of(self._texts)

    def content(self) -> bytes:
        lines, fields = [], _fields_before_clusters(self._resolver)
        for record, clusters in zip(self._records, self._clusters.lists(), strict=True):
            record.update(fields, clusters=clusters)
            lines.append(_json.dumps(record, keep_nan=True))
        return "\n".join([*lines, ""]).encode()


class ParquetRun:
    def __init__(self, resolver: "Resolver", rows: "Rows", text_key: str) -> None:
        self._resolver, self._rows, self._texts = resolver, rows, rows.batch.column(text_key)

    def score(self) -> None:
        self._clusters = self._resolver.resolve_column(self._texts)["clusters"]

    def content(self) -> "Rows":
        return self._rows.with_results(_fields_before_clusters(self._resolver), self._clusters)
