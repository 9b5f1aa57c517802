"""A JSON array of records, read one record at a time. Indented records without the array are read too."""

import json
import re
from collections.abc import Iterator
from typing import IO

from fastcoref._document import Document, Source
from fastcoref.errors import InputError
from fastcoref.formats import _jsonl
from fastcoref.formats._base import Block, Options, Refusal
from fastcoref.formats._files import InputFile, count_line_ends

_CONTENT = re.compile(r"[^\s,\ufeff\x1a]")
_STRUCTURE = re.compile(r'["{}\[\],]')
_IN_STRING = re.compile(r'["\\]')
_DECODER = json.JSONDecoder()


class _Item:
    """Finds where a value ends by its quotes and brackets alone, so that it may be broken in other ways."""

    def __init__(self, line: int) -> None:
        self.block = Block(line)
        self._depth = 0
        self._in_string = False
        self._skip = 0  # 1 if the last chunk ended with a backslash

    def end_in(self, chunk: str, position: int) -> int | None:
        if not self.block.count and chunk[position] == "{":
            try:
                return _DECODER.raw_decode(chunk, position)[1]  # much faster, for a whole and sound record
            except (RecursionError, ValueError):
                pass
        start, position = position, position + self._skip
        while found := (_IN_STRING if self._in_string else _STRUCTURE).search(chunk, position):
            sign, position = found[0], found.end()
            if sign == "\\":
                position += 1
            elif sign == '"':
                self._in_string = not self._in_string
            elif sign in "{[":
                self._depth += 1
            elif not self._depth:  # what follows a string or a number, or else a stray bracket
                return position - 1 if self.block.count or position - 1 > start else position
            elif sign != ",":
                self._depth -= 1
                if not self._depth:
                    return position
        self._skip = int(position > len(chunk))
        return None

    def source(self, path: str) -> Source:
        self.block.lines = ["".join(self.block.lines)]
        return self.block.source("json", path)


def split(file: InputFile, options: Options) -> Iterator[Source]:
    line, in_array = 1, False
    item: _Item | None = None
    for chunk in file.chunks():
        position = 0
        while position < len(chunk):
            if item is None:
                found = _CONTENT.search(chunk, position)
                start = found.start() if found else len(chunk)
                line, position = line + count_line_ends(chunk[position:start]), start
                if found and found[0] == ("]" if in_array else "["):
                    in_array, position = not in_array, position + 1
                elif found:
                    item = _Item(line)
                continue
            end = item.end_in(chunk, position)
            piece = chunk[position:end]
            item.block.add(piece)
            line, position = line + count_line_ends(piece), position + len(piece)
            if end is not None:
                yield item.source(file.name)
                item = None
    if item is not None:
        source = item.source(file.name)
        cause = "this record runs to the end of the file, which is cut short or lacks a quote or bracket here"
        source.layout = source.layout or Refusal(cause)
        yield source
    elif in_array:
        raise InputError(f"{file.name}, line {line}: the array has no closing ']'; is the file cut short?")


class ArraySink:
    """Writes a record on each line."""

    def __init__(self, stream: IO[bytes], options: Options) -> None:
        self._stream = stream
        self._options = options
        self._is_empty = True

    def write(self, document: Document) -> None:
        record = _jsonl.render(document, 0, self._options).rstrip("\n")
        self._stream.write((b"[\n" if self._is_empty else b",\n") + record.encode())
        self._is_empty = False

    def close(self, header: object) -> None:
        self._stream.write(b"[]\n" if self._is_empty else b"\n]\n")
