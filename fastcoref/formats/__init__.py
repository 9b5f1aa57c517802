"""Reading and writing documents, in every format."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Protocol

from fastcoref._document import Document
from fastcoref.errors import UsageError
from fastcoref.formats import _registry
from fastcoref.formats._base import Options
from fastcoref.formats._files import open_output
from fastcoref.formats._records import note_error
from fastcoref.formats._writer import Writer

__all__ = ["read", "read_text", "write"]

_Path = str | os.PathLike[str]


class _Resolved(Protocol):
    def to_document(self) -> Document: ...


def _path_name(path: _Path) -> str:
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"expected the path of a file, not {type(path).__name__}")
    return os.fspath(path)


def read(
    path: _Path,
    *,
    format: str | None = None,
    unit: str | None = None,
    text_field: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
) -> Iterator[Document]:
    """Yield a file's documents one at a time. The file may be compressed with gzip, bzip2, xz or Zstandard.

    `format` is "text", "jsonl", "json", "csv", "tsv", "parquet", "conll", "conllu", "ace", "brat",
    "webanno" or "gap". By default the content decides, or else the ending.
    `text_field` names the key or column that holds
    the text, and `unit` chooses "text" or "sentences" in records that have both. `encoding` and a table's
    `delimiter` are needed only where the file leaves them open.
    """
    options = Options(unit=unit, text_field=text_field, encoding=encoding, delimiter=delimiter)
    return (
        _registry.parse(source, options) for source in _registry.Sources(_path_name(path), format, options)
    )


def read_text(path: _Path, *, encoding: str | None = None) -> str:
    """A file's text exactly as the commands see it: no byte-order mark, and line ends untouched."""
    [document] = read(path, format="text", encoding=encoding)
    return document.text or ""


def write(
    documents: Document | _Resolved | Iterable[Document | _Resolved],
    path: _Path,
    *,
    format: str | None = None,
    output_prefix: str = "",
    text_field: str | None = None,
    delimiter: str | None = None,
) -> None:
    """Write documents or results to a file, which appears whole or not at all.

    The format is `format`, or else that of the file's ending, or else that of the first document's own file.
    A document that returns to its own format keeps everything but its coreference. In JSON, tables and
    Parquet, `output_prefix` puts the clusters beside a record's own instead of in their place, and
    `text_field` names the text's key or column.
    """
    name = _path_name(path)
    options = Options(output_prefix=output_prefix, text_field=text_field, delimiter=delimiter)
    chosen = _registry.format_of_ending(name) if format is None else _registry.format_named(format)
    items = map(_as_document, documents if isinstance(documents, Iterable) else [documents])
    first = list(islice(items, 1))
    source = first[0].source if first else None
    if format is None and source is not None and chosen is not _registry.TEXT and chosen is not _registry.ACE:
        chosen = _registry.output_format(name, _registry.FORMATS[source.format], source.path)
    chosen = chosen or _registry.JSONL
    if output_prefix and not chosen.holds_records:
        raise UsageError(f"output_prefix needs JSON, a table or Parquet, but the format is {chosen.name}")
    with open_output(name) as stream:
        writer = Writer(stream, chosen, options)
        for document in chain(first, items):
            writer.write(document)
        writer.close()


def _as_document(item: Document | _Resolved) -> Document:
    if isinstance(item, Document):
        return item
    if not hasattr(item, "to_document"):
        raise UsageError(f"write takes documents or results and then a path, not {type(item).__name__}")
    from fastcoref.formats._trees import without_heads

    document = item.to_document()
    note_error(document, getattr(item, "error", None))
    return without_heads(document)
