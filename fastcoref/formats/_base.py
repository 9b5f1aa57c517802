"""What the formats share.

A format reads in two steps: `split` cuts lines into one `Source` per document and never judges them, and
`parse` turns a source into a document or raises. One bad document therefore leaves the next ones readable.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from fastcoref._document import Document, Source, Span
from fastcoref.errors import InputError


@dataclass(frozen=True)
class Options:
    """Choices that a file does not make by itself."""

    unit: str | None = None  # "text" or "sentences", for JSON records that have both
    annotations: bool = True  # False leaves the file's coreference unread, and so unchecked
    output_prefix: str = ""
    text_field: str | None = None  # the key or column that holds the text, if not "text"
    encoding: str | None = None  # of files without a byte-order mark; None tells UTF-8 from Windows-1252
    delimiter: str | None = None  # of a table; None takes it from the header


DEFAULTS = Options()


@dataclass(frozen=True)
class Format:
    name: str
    endings: tuple[str, ...]
    split: Callable[[Iterable[str], str], Iterator[Source]]
    parse: Callable[[Source, Options], Document]
    render: Callable[[Document, int, Options], str]  # also given the document's position in the output
    holds_records: bool = False  # whether it writes a document's `fields`, and honours `output_prefix`


def fault(source: Source, offset: int, cause: str) -> InputError:
    """The error for the line that is `offset` lines into a source."""
    return InputError(f"{source.path}, line {source.line + offset}: {cause}")


def split_line_end(line: str) -> tuple[str, str]:
    content = line.rstrip("\r\n")
    return content, line[len(content) :]


def in_text_order(clusters: Iterable[list[Span]]) -> list[list[Span]]:
    """Sort each cluster. The clusters keep their order, which decides who owns a repeated span."""
    return [sorted(cluster) for cluster in clusters if cluster]


def copy_annotation(document: Document) -> object:
    """A snapshot by which a writer can tell that the coreference is still the file's own."""
    clusters = [list(cluster) for cluster in document.clusters or ()]
    return clusters, dict(document.heads), dict(document.entity_types)


def line_end_of(lines: list[str]) -> str:
    return (split_line_end(lines[0])[1] if lines else "") or "\n"


def terminated(lines: list[str]) -> list[str]:
    """The lines with an end on the last one too, so that another document can follow."""
    if not lines or lines[-1].endswith(("\n", "\r")):
        return list(lines)
    return [*lines[:-1], lines[-1] + line_end_of(lines)]


def require_spans(document: Document, clusters: list[list[Span]]) -> None:
    """Refuse spans that are empty or lie outside the document."""
    if document.sentences is not None:
        size, unit = sum(map(len, document.sentences)), "tokens"
    else:
        size, unit = len(document.text or ""), "characters"
    for cluster in clusters:
        for start, end in cluster:
            if not 0 <= start < end <= size:
                raise InputError(
                    f"{document._label()}: the span ({start}, {end}) is empty or outside its {size} {unit}"
                )
