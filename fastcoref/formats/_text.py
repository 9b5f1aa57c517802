"""Plain text: a file is one document."""

import os
from collections.abc import Iterator

from fastcoref._document import Document, Source
from fastcoref.errors import InputError
from fastcoref.formats._base import Block, Options
from fastcoref.formats._encodings import UNDECODED, as_declared
from fastcoref.formats._files import STANDARD_INPUT, InputFile, uncompressed_name

MARKUP = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html"}
MARKUP |= {".vtt": "subtitles", ".srt": "subtitles"}


def split(file: InputFile, options: Options) -> Iterator[Source]:
    source = whole_file(file, "text")
    is_html = (options.markup or _markup_of(file.name)) == "html"
    if is_html and options.encoding is None and not file.has_mark:
        source.lines[:] = [as_declared(own) if UNDECODED.search(own) else own for own in source.lines]
    yield source


def _markup_of(path: str) -> str | None:
    return MARKUP.get(os.path.splitext(uncompressed_name(path))[1].lower())


def whole_file(file: InputFile, format: str) -> Source:
    block = Block()
    for chunk in file.chunks():
        block.add(chunk)
        if block.is_overlong:
            break
    block.lines = ["".join(block.lines)]
    return block.source(format, file.name)


def parse(source: Source, options: Options) -> Document:
    name, markup = os.path.splitext(uncompressed_name(source.path))[0], _markup_of(source.path)
    hints = {"markup": markup} if markup else {}
    # The text is the whole source, so its lines need not be kept twice.
    bare = Source(source.format, source.path, source.line, [])
    return Document(
        "".join(source.lines), id=None if source.path == STANDARD_INPUT else name, hints=hints, source=bare
    )


def render(document: Document, position: int, options: Options) -> str:
    if document.clusters:
        raise InputError(f"{document._label()} has clusters, which plain text cannot hold; write JSON Lines")
    if position:
        raise InputError("a plain text file holds one document; write JSON Lines for several")
    return document._written()[0] if document.text is None else document.text
