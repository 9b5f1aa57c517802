"""The formats, and how a file is matched with one."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import Any

from fastcoref._document import Document, Source
from fastcoref.errors import UsageError
from fastcoref.formats import _jsonl, _text
from fastcoref.formats._base import DEFAULTS, Format, Options, encoded, require_spans
from fastcoref.formats._detection import format_of_content
from fastcoref.formats._files import open_input, require_readable, uncompressed_name


def _lazy(name: str, **keywords: str) -> Callable[..., Any]:
    """A function or class of this package, imported by its first call. Most runs need few of the formats."""
    module, attribute = name.split(".")
    load = cache(lambda: getattr(import_module(f"fastcoref.formats.{module}"), attribute))
    return lambda *arguments: load()(*arguments, **keywords)


def _table(name: str, endings: tuple[str, ...], sink: str, parse: str = "_table.parse") -> Format:
    split = _lazy("_table.split", format=name)
    return Format(name, endings, split, _lazy(parse), None, True, _lazy(f"_table_writer.{sink}"))


def _columns(name: str) -> Format:
    split, parse, render = map(_lazy, (f"_{name}.split", f"_{name}.parse", f"_{name}_writer.render"))
    return Format(name, (f".{name}",), split, parse, render)


def _read_only(name: str, title: str, endings: tuple[str, ...], split: Callable[..., Any]) -> Format:
    def refuse(document: Document, position: int, options: Options) -> str:
        raise UsageError(f"{title} can be read but not written; write JSON Lines instead")

    return Format(name, endings, split, _lazy(f"_{name}.parse"), refuse)


TEXT = Format("text", (".txt", ".text", *_text.MARKUP), _text.split, _text.parse, _text.render)
JSONL = Format("jsonl", (".jsonl", ".jsonlines", ".ndjson"), _jsonl.split, _jsonl.parse, _jsonl.render, True)
JSON = Format(
    "json", (".json",), _lazy("_json_array.split"), _jsonl.parse, None, True, _lazy("_json_array.ArraySink")
)
CSV = _table("csv", (".csv",), "CsvSink")
TSV = _table("tsv", (".tsv", ".tab"), "TsvSink")
GAP = _table("gap", (), "TsvSink", "_gap.parse")
PARQUET = Format(
    "parquet",
    (".parquet", ".pq"),
    _lazy("_parquet.split"),
    _lazy("_parquet.parse"),
    None,
    True,
    _lazy("_parquet_writer.ParquetSink"),
)
CONLL, CONLLU = _columns("conll"), _columns("conllu")
ACE = _read_only("ace", "ACE", (".apf.xml",), _lazy("_standoff.with_text", format="ace"))
BRAT = _read_only("brat", "brat", (".ann",), _lazy("_standoff.with_text", format="brat"))
WEBANNO = _read_only("webanno", "WebAnno TSV", (), _lazy("_webanno.split"))
READ_ONLY = (ACE, BRAT, WEBANNO)
FORMATS = {
    format.name: format
    for format in (TEXT, JSONL, JSON, CSV, TSV, PARQUET, CONLL, CONLLU, ACE, GAP, BRAT, WEBANNO)
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise UsageError(f"unknown format {name!r}; choose from {', '.join(FORMATS)}")
    return FORMATS[name]


def format_of_ending(path: str) -> Format | None:
    name = uncompressed_name(path).lower()
    return next((format for format in FORMATS.values() if name.endswith(format.endings)), None)


def output_format(path: str, origin: Format, origin_path: str) -> Format:
    """The format for an output that no option names: its ending's, or else the input's if that has clusters.

    Some endings serve two formats, so an output that ends as its input does keeps the input's format.
    """
    named = format_of_ending(path)
    if named is not None and (named is not format_of_ending(origin_path) or origin in READ_ONLY):
        return named
    return JSONL if origin is TEXT or origin in READ_ONLY else origin


class Sources(Iterator[Source]):
    """A file's documents, not yet parsed. Only a fault of the whole file raises.

    The file is opened by the first `next`. From then on `format` is the file's own, even if it is empty.
    """

    def __init__(self, path: str, format: str | None, options: Options = DEFAULTS) -> None:
        asked = None if format is None else format_named(format)
        self.format = asked or format_of_ending(path) or TEXT
        self.header: object = None  # a table's columns, for `Writer.close`
        self._sources = self._read(path, asked, options)

    def __next__(self) -> Source:
        return next(self._sources)

    def _read(self, path: str, asked: Format | None, options: Options) -> Iterator[Source]:
        with open_input(path, options.encoding) as file:
            named = format_of_ending(path)
            self.format = (
                asked or FORMATS[format_of_content(file, named.name if named else None, options.text_field)]
            )
            yield from self.format.split(file, options)
            self.header = file.header


def raw_record(source: Source) -> str:
    """The record as it stood in its file, or the start of one that is over the limit.

    Bytes that could not be decoded are surrogate escapes. A row of Parquet is given as JSON.
    """
    if source.format == PARQUET.name:
        from fastcoref.formats._parquet import Row

        if isinstance(source.layout, Row):
            return source.layout.as_json()
    return "".join(source.lines)


def parse(source: Source, options: Options) -> Document:
    require_readable(source)
    document = FORMATS[source.format].parse(source, options)
    if options.markup is not None:
        document.hints["markup"] = options.markup
    return document


def notes_on(document: Document) -> tuple[str, ...]:
    """What its reader passed over, for the user to know."""
    return getattr(document.source.layout, "notes", ()) if document.source else ()


def render(document: Document, format: Format, position: int, options: Options) -> bytes:
    """A document in a format that has no `sink`. `Writer` takes every format."""
    assert format.render is not None
    require_spans(document, document.clusters or [])
    return encoded(format.render(document, position, options), document)
