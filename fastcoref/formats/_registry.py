"""The formats, and how a file is matched with one."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import Any

from fastcoref._document import Document, Source
from fastcoref.errors import UsageError
from fastcoref.formats import _jsonl, _text
from fastcoref.formats._base import DEFAULTS, Format, Options, encoded, require_spans
from fastcoref.formats._compression import LONGEST_MAGIC
from fastcoref.formats._files import InputFile, open_input, require_readable, uncompressed_name


def _lazy(name: str) -> Callable[..., Any]:
    """A function or class of this package, imported by its first call. Most runs need few of the formats."""
    module, attribute = name.split(".")
    load = cache(lambda: getattr(import_module(f"fastcoref.formats.{module}"), attribute))
    return lambda *arguments: load()(*arguments)


TEXT = Format("text", (".txt", ".text", ".md"), _text.split, _text.parse, _text.render)
JSONL = Format("jsonl", (".jsonl", ".jsonlines", ".ndjson"), _jsonl.split, _jsonl.parse, _jsonl.render, True)
JSON = Format(
    "json", (".json",), _lazy("_json_array.split"), _jsonl.parse, None, True, _lazy("_json_array.ArraySink")
)
CSV = Format(
    "csv",
    (".csv",),
    _lazy("_table.split_csv"),
    _lazy("_table.parse"),
    None,
    True,
    _lazy("_table_writer.CsvSink"),
)
TSV = Format(
    "tsv",
    (".tsv", ".tab"),
    _lazy("_table.split_tsv"),
    _lazy("_table.parse"),
    None,
    True,
    _lazy("_table_writer.TsvSink"),
)
PARQUET = Format(
    "parquet",
    (".parquet", ".pq"),
    _lazy("_parquet.split"),
    _lazy("_parquet.parse"),
    None,
    True,
    _lazy("_parquet_writer.ParquetSink"),
)
CONLL = Format("conll", (".conll",), _lazy("_conll.split"), _lazy("_conll.parse"), _lazy("_conll.render"))
CONLLU = Format(
    "conllu", (".conllu",), _lazy("_conllu.split"), _lazy("_conllu.parse"), _lazy("_conllu_writer.render")
)
ACE = Format("ace", (".apf.xml",), _lazy("_ace.split"), _lazy("_ace.parse"), _lazy("_ace.render"))
GAP = Format("gap", (), _lazy("_gap.split"), _lazy("_gap.parse"), None, True, _lazy("_table_writer.TsvSink"))
FORMATS = {format.name: format for format in (TEXT, JSONL, JSON, CSV, TSV, PARQUET, CONLL, CONLLU, ACE, GAP)}

_CONLLU_ROW = re.compile(r"(?:1|1-[0-9]+|0\.1)(?:\t[^\t]*){9}")
_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_INDENTED_OBJECT = re.compile(r'\s*\{[ \t]*[\r\n]\s*"')
_ARRAY_OF_OBJECTS = re.compile(r'\s*\[\s*\{\s*"')
_ARRAY_ON_A_LINE_OF_SEVERAL = re.compile(r"\s*\[[^\r\n]*\][ \t]*[\r\n]\s*[{\[]")


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise UsageError(f"unknown format {name!r}; choose from {', '.join(FORMATS)}")
    return FORMATS[name]


def format_of_ending(path: str) -> Format | None:
    name = uncompressed_name(path).lower()
    return next((format for format in FORMATS.values() if name.endswith(format.endings)), None)


def _format_of_content(file: InputFile, named: Format | None) -> Format:
    """Some endings say nothing, and some are in use for two formats."""
    if named in (TEXT, CSV, PARQUET, CONLLU, ACE):
        return named
    from fastcoref.formats import _conll, _gap, _parquet

    if file.binary.head(LONGEST_MAGIC).startswith(_parquet.MAGIC):
        return PARQUET
    start = file.start()
    if named in (None, TSV) and _gap.HEADER.match(start):
        return GAP
    if named is TSV:
        return TSV
    if _INDENTED_OBJECT.match(start):
        return JSON
    if _ARRAY_OF_OBJECTS.match(start) and not _ARRAY_ON_A_LINE_OF_SEVERAL.match(start):
        return JSON
    if named is JSON and start.lstrip()[:1] in ("[", ""):
        return JSON
    if named in (JSON, JSONL):
        return JSONL
    for line in re.split(r"[\r\n]+", start):
        if _conll.BEGIN.match(line):
            return CONLL
        if _CONLLU_ROW.fullmatch(line):
            return CONLLU
        if _JSON_OBJECT.match(line):
            return JSONL
        if line.strip() and not line.startswith("#"):
            break
    return named or TEXT


def output_format(path: str, origin: Format, origin_path: str) -> Format:
    """The format for an output that no option names: its ending's, or else the input's if that has clusters.

    Some endings serve two formats, so an output that ends as its input does keeps the input's format.
    """
    named = format_of_ending(path)
    if named is not None and named is not format_of_ending(origin_path):
        return named
    return JSONL if origin in (TEXT, ACE) else origin


class Sources(Iterator[Source]):
    """A file's documents, not yet parsed. Only a fault of the whole file raises.

    The file is opened by the first `next`. From then on `format` is the file's own, even if it is empty.
    """

    def __init__(self, path: str, format: Format | None, options: Options) -> None:
        self.format = format or format_of_ending(path) or TEXT
        self.header: object = None  # a table's columns, for `Writer.close`
        self._sources = self._read(path, format, options)

    def __next__(self) -> Source:
        return next(self._sources)

    def _read(self, path: str, asked: Format | None, options: Options) -> Iterator[Source]:
        with open_input(path, options.encoding) as file:
            self.format = asked or _format_of_content(file, format_of_ending(path))
            yield from self.format.split(file, options)
            self.header = file.header


def read_sources(path: str, format: Format | None, options: Options = DEFAULTS) -> Sources:
    """Cut a file into documents that are not yet parsed."""
    return Sources(path, format, options)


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
    return FORMATS[source.format].parse(source, options)


def render(document: Document, format: Format, position: int, options: Options) -> bytes:
    """A document in a format that has no `sink`. `Writer` takes every format."""
    assert format.render is not None
    require_spans(document, document.clusters or [])
    return encoded(format.render(document, position, options), document)
