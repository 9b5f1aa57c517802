"""A JSON array of records, read one record at a time. Indented records without the array are read too."""

import json
import re
from collections.abc import Iterator
from typing import IO

from fastcoref._document import Document, Source
from fastcoref.errors import InputError
from fastcoref.formats import _jsonl, _limits
from fastcoref.formats._base import Options
from fastcoref.formats._files import InputFile, count_line_ends

_CONTENT = re.compile(r"[^\s,\ufeff\x1a]")
# It only finds where a record ends, so a bad number or control character fails that record alone.
_DECODER = json.JSONDecoder(parse_int=len, parse_float=len, strict=False)
_LONGEST_TOKEN = len(r"\ud83d\udc10")  # the decoder stops at the start of a token that is cut off


class _Text:
    """What has been read of a file, from the present record on."""

    def __init__(self, file: InputFile) -> None:
        self.content, self.position, self.line = "", 0, 1
        self._name = file.name
        self._chunks = file.chunks()
        self._fault: InputError | None = None

    def extend(self) -> bool:
        """Double what is left, so that a long record is decoded only a few times. False at the end."""
        rest, added, size = self.content[self.position :], [], 0
        if len(rest) > _limits.MAX_RECORD_CHARACTERS:
            raise self.fault(_limits.too_long())
        try:
            for chunk in self._chunks:
                added.append(chunk)
                size += len(chunk)
                if size > min(len(rest), _limits.MAX_RECORD_CHARACTERS - len(rest)):
                    break
        except InputError as fault:  # the records before it come first
            self._fault = fault
        if size:
            self.content, self.position = "".join([rest, *added]), 0
        elif self._fault:
            raise self._fault
        return bool(size)

    def take(self, end: int) -> str:
        taken, self.position = self.content[self.position : end], end
        self.line += count_line_ends(taken)
        return taken

    def next_sign(self) -> str:
        """Go on to the next value or bracket, and give its first character."""
        while not (found := _CONTENT.search(self.content, self.position)):
            self.take(len(self.content))
            if not self.extend():
                return ""
        self.take(found.start())
        return found[0]

    def take_value(self) -> str:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.content, self.position)
            except RecursionError:
                raise self.fault(_limits.too_deep()) from None
            except json.JSONDecodeError as error:
                if not (self._is_near_end(error.pos) or error.msg.startswith("Unterminated string")):
                    self.take(error.pos)
                    following = self.content[error.pos : error.pos + 20]
                    raise self.fault(f"broken JSON ({error.msg}) before {following!r}") from None
                if not self.extend():
                    cause = "this record runs to the end of the file, which is cut short or broken here"
                    raise self.fault(f"{cause} ({error.msg})") from None
            else:
                if type(value) is not int or not self._is_near_end(end) or not self.extend():
                    return self.take(end)

    def _is_near_end(self, position: int) -> bool:
        return position + _LONGEST_TOKEN > len(self.content)

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self._name}, line {self.line}: {cause}")


def split(file: InputFile, options: Options) -> Iterator[Source]:
    """Broken JSON hides where the next record starts, so it is a fault of the file."""
    text, in_array = _Text(file), False
    while sign := text.next_sign():
        if sign == ("]" if in_array else "["):
            in_array = not in_array
            text.take(text.position + 1)
        else:
            yield Source("json", file.name, text.line, [text.take_value()])
    if in_array:
        raise text.fault("the array has no closing ']'; is the file cut short?")


class ArraySink:
    """Writes a record on each line."""

    def __init__(self, stream: IO[bytes], options: Options) -> None:
        self._stream = stream
        self._options = options
        self._is_empty = True

    def write(self, document: Document | bytes) -> None:
        """Bytes are lines of JSON Lines."""
        lines = (
            document if isinstance(document, bytes) else _jsonl.render(document, 0, self._options).encode()
        )
        self._stream.write((b"[\n" if self._is_empty else b",\n") + lines[:-1].replace(b"\n", b",\n"))
        self._is_empty = False

    def close(self, header: object) -> None:
        self._stream.write(b"[]\n" if self._is_empty else b"\n]\n")
