"""What the formats share.

A format reads in two steps: `split` cuts a file into one `Source` per document and never judges them, and
`parse` turns a source into a document or raises. One bad document therefore leaves the next ones readable.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any, NamedTuple, Protocol

from fastcoref._document import Document, Source, Span
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _limits
from fastcoref.formats._encodings import require_known

UNITS = ("text", "sentences")


@dataclass(frozen=True)
class Options:
    """Choices that a file does not make by itself."""

    unit: str | None = None  # "text" or "sentences", for JSON records that have both
    annotations: bool = True  # False leaves out the file's coreference; only its brackets are checked
    output_prefix: str = ""
    text_field: str | None = None  # the key or column that holds the text, if not "text"
    encoding: str | None = None  # of files without a byte-order mark; None means UTF-8
    delimiter: str | None = None  # of a table; None takes it from the header
    markup: str | None = None  # of every text; None goes by a plain text file's ending
    in_runs: bool = False  # whether one source may hold a batch of Parquet's plain rows

    def __post_init__(self) -> None:
        if self.unit is not None and self.unit not in UNITS:
            raise UsageError(f"unit must be 'text' or 'sentences', not {self.unit!r}")
        if self.text_field is not None and not (isinstance(self.text_field, str) and self.text_field):
            raise UsageError(f"the text field must be the name of a key or column, not {self.text_field!r}")
        if self.text_field == f"{self.output_prefix}clusters":
            raise UsageError(
                f"the clusters would replace the text in {self.text_field!r}; add --output-prefix"
            )
        if self.encoding is not None:
            require_known(self.encoding)
        if self.delimiter in ("tab", "\\t"):  # a real tab is hard to type in a shell
            object.__setattr__(self, "delimiter", "\t")
        if self.delimiter is not None and (
            not isinstance(self.delimiter, str) or len(self.delimiter) != 1 or self.delimiter in '"\r\n'
        ):
            raise UsageError(
                f"the delimiter must be one character, such as ';', or 'tab', not {self.delimiter!r}"
            )


DEFAULTS = Options()


class Sink(Protocol):
    """Writes a file that is more than its documents in a row."""

    def write(self, document: Any) -> None:
        """A `Document`, or what a worker has made ready for this format."""

    def close(self, header: object) -> None:
        """`header` is what the input's reader left in `InputFile.header`, for a file without records."""


@dataclass(frozen=True)
class Format:
    """It is written by its `sink` if it has one, or else by `render`."""

    name: str
    endings: tuple[str, ...]
    split: Callable[[Any, Options], Iterator[Source]]  # given an `InputFile`
    parse: Callable[[Source, Options], Document]
    render: Callable[[Document, int, Options], str] | None = None  # also given the position in the output
    holds_records: bool = False  # whether it writes a document's `fields`, and honours `output_prefix`
    sink: Callable[[IO[bytes], Options], Sink] | None = None


class Refusal(NamedTuple):
    """The layout of a source that cannot be parsed, whatever its format."""

    cause: str


class Overlong(str):
    """The start of a line that is over the limit."""


class Block:
    """Gathers a record. Past the limits it keeps only the start, and gives a source that is refused."""

    def __init__(self, first: int = 1) -> None:
        self.first = first
        self.lines: list[str] = []
        self.count = 0
        self.is_overlong = False
        self._size = 0

    def add(self, line: str) -> None:
        self.count += 1
        if self.is_overlong:
            return
        self._size += len(line)
        self.lines.append(line)
        if (
            self._size > _limits.MAX_RECORD_CHARACTERS
            or self.count > _limits.MAX_RECORD_LINES
            or type(line) is Overlong
        ):
            kept, self.is_overlong = _limits.KEPT_CHARACTERS, True
            self.lines = ["".join(part[:kept] for part in self.lines[:kept])[:kept]]

    def following(self) -> "Block":
        return Block(self.first + self.count)

    def source(self, format: str, path: str, layout: object = None) -> Source:
        layout = Refusal(_limits.too_long()) if self.is_overlong else layout
        return Source(format, path, self.first, self.lines, layout)


def fault(source: Source, offset: int, cause: str) -> InputError:
    """The error for the line that is `offset` lines into a source."""
    unit = "row" if source.format == "parquet" else "line"
    return InputError(f"{source.path}, {unit} {source.line + offset}: {cause}")


def encoded(content: str, document: Document) -> bytes:
    try:
        return content.encode()
    except UnicodeEncodeError:
        raise InputError(f"{document._label()} has a lone surrogate, which only JSON can hold") from None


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
