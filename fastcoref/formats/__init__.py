"""Reading and writing plain text, JSON Lines, CoNLL-2012 and CoNLL-U, and reading ACE."""

import os
from collections.abc import Iterable, Iterator
from typing import Protocol

from fastcoref._document import Document
from fastcoref.errors import UsageError
from fastcoref.formats import _registry
from fastcoref.formats._base import Options
from fastcoref.formats._files import open_output
from fastcoref.formats._jsonl import UNITS

__all__ = ["read", "read_text", "write"]

_Path = str | os.PathLike[str]


class _Resolved(Protocol):
    def to_document(self) -> Document: ...


def _path_name(path: _Path) -> str:
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"expected the path of a file, not {type(path).__name__}")
    return os.fspath(path)


def read(path: _Path, *, format: str | None = None, unit: str | None = None) -> Iterator[Document]:
    """Yield a file's documents one at a time. The file may be gzipped.

    `format` is "text", "jsonl", "conll", "conllu" or "ace"; by default the file's ending decides, or else
    its content. `unit` chooses "text" or "sentences" in JSON records that have both.
    """
    if unit is not None and unit not in UNITS:
        raise UsageError(f"unit must be 'text' or 'sentences', not {unit!r}")
    chosen = None if format is None else _registry.format_named(format)
    sources = _registry.read_sources(_path_name(path), chosen)
    return (_registry.parse(source, Options(unit=unit)) for source in sources)


def read_text(path: _Path) -> str:
    """A file's text exactly as the commands see it: no byte-order mark, and line ends untouched."""
    [document] = read(path, format="text")
    return document.text or ""


def write(
    documents: Document | _Resolved | Iterable[Document | _Resolved],
    path: _Path,
    *,
    format: str | None = None,
    output_prefix: str = "",
) -> None:
    """Write documents or results to a file, which appears whole or not at all.

    The format is `format`, or else that of the file's ending, or else that of the first document's own file.
    A document that returns to its own format keeps everything but its coreference. In JSON Lines,
    `output_prefix` puts the clusters beside a record's own instead of in their place.
    """
    name = _path_name(path)
    chosen = _registry.format_of_ending(name) if format is None else _registry.format_named(format)
    with open_output(name) as stream:
        for position, item in enumerate(documents if isinstance(documents, Iterable) else [documents]):
            document = _as_document(item)
            if chosen is None:
                origin = document.source.format if document.source else "text"
                chosen = _registry.JSONL if origin == "text" else _registry.FORMATS[origin]
            if output_prefix and chosen is not _registry.JSONL:
                raise UsageError(f"output_prefix needs JSON Lines, but the format is {chosen.name}")
            stream.write(_registry.render(document, chosen, position, Options(output_prefix=output_prefix)))


def _as_document(item: Document | _Resolved) -> Document:
    if isinstance(item, Document):
        return item
    if not hasattr(item, "to_document"):
        raise UsageError(f"write takes documents or results and then a path, not {type(item).__name__}")
    return item.to_document()
