"""The formats, and how a file is matched with one."""

import re
from collections.abc import Iterator
from itertools import chain

from fastcoref._document import Document, Source
from fastcoref.errors import InputError, UsageError
from fastcoref.formats import _ace, _conll, _conllu, _conllu_writer, _jsonl, _text
from fastcoref.formats._base import Format, Options, require_spans
from fastcoref.formats._files import display_name, read_lines, require_decoded, uncompressed_name

TEXT = Format("text", (".txt", ".text", ".md"), _text.split, _text.parse, _text.render)
JSONL = Format(
    "jsonl", (".jsonl", ".jsonlines", ".ndjson", ".json"), _jsonl.split, _jsonl.parse, _jsonl.render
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


def read_sources(path: str, format: Format | None) -> Iterator[Source]:
    """Cut a file into documents that are not yet parsed."""
    lines = read_lines(path)
    if format is None:
        format = format_of_ending(path)
        if format is None or format is CONLL:  # ".conll" is in use for both column formats
            format, lines = _format_of_content(lines, format or TEXT)
    return format.split(lines, display_name(path))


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
