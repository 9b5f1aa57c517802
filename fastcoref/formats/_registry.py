"""The formats, and how a file is matched with one."""

import re
from collections.abc import Iterator
from itertools import chain

from fastcoref._document import Document, Source
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _ace, _conll, _conllu, _conllu_writer, _jsonl, _text
from fastcoref.formats._base import DEFAULTS, Format, Options, require_spans
from fastcoref.formats._files import display_name, read_lines, require_decoded, uncompressed_name

TEXT = Format("text", (".txt", ".text", ".md"), _text.split, _text.parse, _text.render)
JSONL = Format(
    "jsonl", (".jsonl", ".jsonlines", ".ndjson", ".json"), _jsonl.split, _jsonl.parse, _jsonl.render, True
)
CONLL = Format("conll", (".conll",), _conll.split, _conll.parse, _conll.render)
CONLLU = Format("conllu", (".conllu",), _conllu.split, _conllu.parse, _conllu_writer.render)
ACE = Format("ace", (_ace.ENDING,), _ace.split, _ace.parse, _ace.render)
FORMATS = {format.name: format for format in (TEXT, JSONL, CONLL, CONLLU, ACE)}

_CONLLU_ROW = re.compile(r"(?:1|1-[0-9]+|0\.1)(?:\t[^\t]*){9}")
_JSON_OBJECT = re.compile(r'\s*\{\s*"')


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise UsageError(f"unknown format {name!r}; choose from {', '.join(FORMATS)}")
    return FORMATS[name]


def format_of_ending(path: str) -> Format | None:
    name = uncompressed_name(path).lower()
    return next((format for format in FORMATS.values() if name.endswith(format.endings)), None)


def _format_of_content(lines: Iterator[str], fallback: Format) -> tuple[Format, Iterator[str]]:
    """Judge by the lines up to the first that is neither blank nor a comment, and put those back."""
    seen = []
    found = fallback
    for line in lines:
        seen.append(line)
        if _conll.BEGIN.match(line):
            found = CONLL
        elif line.startswith("#") or not line.strip():
            continue
        elif _CONLLU_ROW.fullmatch(line):
            found = CONLLU
        elif _JSON_OBJECT.match(line):
            found = JSONL
        break
    return found, chain(seen, lines)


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
        lines = read_lines(path)
        if asked is None and format_of_ending(path) in (None, CONLL):  # ".conll" serves both column formats
            self.format, lines = _format_of_content(lines, self.format)
        yield from self.format.split(lines, display_name(path))


def read_sources(path: str, format: Format | None, options: Options = DEFAULTS) -> Sources:
    """Cut a file into documents that are not yet parsed."""
    return Sources(path, format, options)


def raw_record(source: Source) -> str:
    """The record as it stood in its file. Bytes that could not be decoded are surrogate escapes."""
    return "".join(source.lines)


def parse(source: Source, options: Options) -> Document:
    require_decoded(source)
    return FORMATS[source.format].parse(source, options)


def render(document: Document, format: Format, position: int, options: Options) -> bytes:
    require_spans(document, document.clusters or [])
    try:
        return format.render(document, position, options).encode()
    except UnicodeEncodeError:
        raise InputError(
            f"{document._label()} has a lone surrogate, which only JSON Lines can hold"
        ) from None
