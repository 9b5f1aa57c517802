"""The prose of Markdown, from pyromark's events."""

import re
from typing import Any

import numpy as np
import pyromark
from pyromark import Options

from fastcoref._reading.markup.gathering import DEEPEST_NESTING, Gathering, encodable, require_depth
from fastcoref._reading.markup.html import HtmlReader

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
)
# The parser's own option would also take a block between two rules in mid-text.
_FRONT_MATTER = re.compile(
    r"(?s)\ufeff?(---|\+\+\+)[ \t]*\r?\n(?![ \t]*\r?\n).*?^(?:\1|\.\.\.)[ \t]*\r?$", re.M
)
_DEEP_QUOTES = re.compile(f"(?m)^(?:> ?){{{DEEPEST_NESTING + 1}}}")  # refused before they are parsed
_URL = re.compile(r"(?:\b[a-z]{2,8}://|\bwww\.)[^\s<>]*[^\s<>.,;:!?)\"'”’]")
_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")
_NOT_PROSE = ("CodeBlock", "Image", "HtmlBlock")
_CODE = ("Code", "InlineMath", "DisplayMath")
_LABELLED = ("Shortcut", "Collapsed")  # their text is also the name of their target
_ADDRESSES = ("Autolink", "Email")
_FOLLOWING_BYTES = 0b1100_0000, 0b1000_0000  # a mask, and its value in all but a character's first byte


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _events(text: str) -> list[tuple[Any, int, int]]:
    """With offsets in characters. The parser counts the bytes of UTF-8."""
    front = _FRONT_MATTER.match(text)
    skipped = front.end() if front else int(text.startswith("\ufeff"))
    body = encodable(text[skipped:])
    events: list[Any] = list(pyromark.events_with_range(body, options=_OPTIONS))
    offsets = np.array([(own["start"], own["end"]) for _, own in events], np.int64).reshape(-1, 2)
    if not body.isascii():
        mask, value = _FOLLOWING_BYTES
        offsets -= np.flatnonzero(np.frombuffer(body.encode(), np.uint8) & mask == value).searchsorted(
            offsets
        )
    spans = (offsets + skipped).tolist()
    return [(event, start, end) for (event, _), (start, end) in zip(events, spans, strict=True)]


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.gathering = text, Gathering("markdown")
        self.html = HtmlReader(text, self.gathering)
        self.hides: list[bool] = [False]  # for each open element, whether it or one around it holds no prose

    def take(self, event: Any, start: int, end: int) -> None:
        name, value = _named(event)
        if name == "Start":
            self._start(*_named(value), start, end)
        elif name == "End":
            self._end(_named(value)[0], end)
        elif self.hides[-1]:
            return
        elif name == "InlineHtml":
            self.html.read(start, end)
        elif self.html.n_hidden:
            return
        elif name == "Text":
            self._run(value, start, end)
        elif name in _CODE:
            self._code(start, end)
        elif name in ("SoftBreak", "HardBreak"):
            self.gathering.gap(start, "\n")

    def _code(self, start: int, end: int) -> None:
        self.gathering.gap(start, " ")
        self.gathering.code.append(start)
        self.gathering.leave_out(start, end)

    def _run(self, string: str, start: int, end: int) -> None:
        if len(string) == end - start and ("://" in string or "www." in string):
            for found in _URL.finditer(self.text, start, end):
                self.gathering.text(start, found.start(), self.text[start : found.start()])
                self._code(*found.span())
                start = found.end()
            string = self.text[start:end]
        self.gathering.text(start, end, string)

    def _start(self, name: str, details: Any, start: int, end: int) -> None:
        kind = details["link_type"] if name == "Link" else None
        self.hides.append(self.hides[-1] or name in _NOT_PROSE or kind in _ADDRESSES)
        require_depth(len(self.hides) - 1)
        if name not in _INLINE:
            self.gathering.gap(start)
        elif self.hides[-1]:
            self.gathering.gap(start, " ")
        self.gathering.open(start)
        if name == "Heading":
            self.gathering.open_heading(start, int(details["level"][1:]))
        elif name == "HtmlBlock":
            self.gathering.raw_html.append((start, end))
            self.html.read(start, end)
        elif kind in _LABELLED:
            self.gathering.frozen.append((start, end))

    def _end(self, name: str, end: int) -> None:
        self.hides.pop()
        self.gathering.close(end)
        if name == "Heading":
            self.gathering.close_heading(end)
        if name not in _INLINE:
            self.html.end_block(end, is_raw=name == "HtmlBlock")
            self.gathering.gap(end)


def read(text: str) -> Gathering:
    if ">" in text and _DEEP_QUOTES.search(text):
        require_depth(DEEPEST_NESTING + 1)
    reader = _Reader(text)
    for event in _events(text):
        reader.take(*event)
    return reader.gathering
