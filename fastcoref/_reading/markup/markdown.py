"""Turns Markdown into HTML as a renderer would, from pyromark's events, and keeps each part's place."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import itemgetter
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyromark
from pyromark import Options

from fastcoref._document import Span
from fastcoref._layout import Heading
from fastcoref._reading.markup.elements import NOTE_TAG
from fastcoref._reading.markup.front_matter import front_matter
from fastcoref._reading.markup.runs import Run
from fastcoref._reading.markup.source import DEEPEST_NESTING, Source, encodable, too_deep

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
)
_INLINE = {"Emphasis": "span", "Strong": "span", "Strikethrough": "span", "Link": "a"}
_TAGS = _INLINE | {"Image": "picture", "Paragraph": "p", "CodeBlock": "pre", "List": "ul", "Item": "li"}
_TAGS |= {"Table": "table", "TableHead": "tr", "TableRow": "tr", "TableCell": "td"}
_LABELLED = ("Shortcut", "Collapsed")  # their text is also the name of their target
_ADDRESSES = ("Autolink", "Email")
_NEEDS_NO_END = ("br", "hr", "img", "li", "p", "wbr")
_FOLLOWING_BYTES = 0b1100_0000, 0b1000_0000  # a mask, and its value in all but a character's first byte

_LONE_RETURN = re.compile(r"\r(?!\n)")
_DEEP_QUOTES = re.compile(f"(?m)^(?:> ?){{{DEEPEST_NESTING + 1}}}")  # refused before they are parsed
_URL = re.compile(r"(?:\b[a-z]{2,8}://|\bwww\.)[^\s<>]+")
_AFTER_URL = ".,;:!?)\"'”’"
_NOTE_MARK = re.compile(r"\[\^([\w-]{1,40})\]")
_TAG_NAME = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9-]*)")
_FRAGMENT = re.compile(r"#([\w%.-]+)")
_NOT_IN_SLUG = re.compile(r"[\W_]+")


def _events(text: str, skipped: int) -> Iterator[tuple[Any, int, int]]:
    """With offsets in characters. The parser counts the bytes of UTF-8."""
    body = encodable(text[skipped:])
    if ">" in body and _DEEP_QUOTES.search(body):
        raise too_deep()
    events: list[Any] = list(pyromark.events_with_range(body, options=_OPTIONS))
    offsets = np.array([[own[edge] for _, own in events] for edge in ("start", "end")], np.int64)
    if not body.isascii():
        mask, value = _FOLLOWING_BYTES
        following = np.flatnonzero(np.frombuffer(body.encode(), np.uint8) & mask == value)
        offsets -= following.searchsorted(offsets)
    return zip([event for event, _ in events], *(offsets + skipped).tolist(), strict=True)


class Rendering:
    """Without `all_tags`, it leaves out the inline tags that mean nothing to the prose."""

    def __init__(self, text: str, *, all_tags: bool) -> None:
        self.source, self.frozen, self.raw_html = Source(), list[Span](), list[Span]()
        self._text = _LONE_RETURN.sub("\n", text) if "\r" in text else text
        self._all_tags = all_tags
        self._open: list[str] = []  # the tag of each open element, or "" if none was written
        self._html: list[Span] = []  # the lines of the open block of HTML
        self._unclosed: dict[str, list[int]] = {}  # the parts that are inline start tags, by their names
        self._hidden_to, self.title = front_matter(self._text)
        for event, start, end in _events(self._text, self._hidden_to):
            [(name, value)] = [(event, None)] if type(event) is str else event.items()
            if name == "Start":
                self._start(value, start, end)
            elif name == "End":
                self._end(value, end)
            elif start >= self._hidden_to:
                self._leaf(name, value, start, end)

    def _leaf(self, name: str, value: Any, start: int, end: int) -> None:
        if self._html or name == "Html":
            self._html.append((start, end))
        elif name == "Text":
            self._run(value, start, end)
        elif name == "Code":
            self._wrapped("code", start, end, value)
        elif name == "SoftBreak":
            self.source.add_text(start, end, "\n")
        elif name in ("HardBreak", "Rule"):
            self.source.add_tag("<br>" if name == "HardBreak" else "<hr>", start, start)
        elif name == "FootnoteReference":
            self._wrapped(NOTE_TAG, start, end, f"[{value}]")
        elif name == "InlineHtml":
            self._inline_html(value, start, end)

    def _wrapped(self, tag: str, start: int, end: int, string: str) -> None:
        self.source.add_tag(f"<{tag}>", start, start)
        first = self._text.find(string, start, end)
        self.source.add_text(*((start, end) if first < 0 else (first, first + len(string))), string)
        self.source.add_tag(f"</{tag}>", end, end)

    def _run(self, string: str, start: int, end: int) -> None:
        if string == "[" and (note := _NOTE_MARK.match(self._text, start)):  # of a note that is elsewhere
            self._hidden_to = note.end()
            self._wrapped(NOTE_TAG, *note.span(), f"[{note[1]}]")
            return
        if ("://" in string or "www." in string) and len(string) == end - start and self._open[-1] != "pre":
            for found in _URL.finditer(self._text, start, end):
                self.source.add_text(start, found.start(), self._text[start : found.start()])
                address = found[0].rstrip(_AFTER_URL)
                self._wrapped("code", found.start(), start := found.start() + len(address), address)
            string = self._text[start:end]
        self.source.add_text(start, end, string)

    def _inline_html(self, written: str, start: int, end: int) -> None:
        if (tag := _TAG_NAME.match(written)) and (name := tag[2].lower()) not in _NEEDS_NO_END:
            if not tag[1]:
                self._unclosed.setdefault(name, []).append(len(self.source.parts))
            elif self._unclosed.get(name):
                self._unclosed[name].pop()
        self.source.add_tag(written if tag else "<!---->", start, end)

    def _start(self, value: Any, start: int, end: int) -> None:
        details: Any
        [(name, details)] = [(value, None)] if type(value) is str else value.items()
        tag = details["level"].lower() if name == "Heading" else _TAGS.get(name, "blockquote")
        if name == "Link" and details["link_type"] in _LABELLED:
            self.frozen.append((start, end))
        if name == "Link" and details["link_type"] in _ADDRESSES:
            tag = "code"
        elif name == "HtmlBlock" or start < self._hidden_to or (name in _INLINE and not self._all_tags):
            tag = ""
        self._open.append(tag)
        if len(self._open) > DEEPEST_NESTING:
            raise too_deep()
        if tag:
            self.source.add_tag(f"<{tag}>", start, start)
        if name == "Image":
            self.source.add_tag(" ", start, start)
            self._hidden_to = max(self._hidden_to, end)
        elif name == "BlockQuote" and details:  # an alert, such as "[!NOTE]"
            self._wrapped(NOTE_TAG, start, start, details)
        elif name == "FootnoteDefinition":
            self._wrapped(NOTE_TAG, start, start, f"[{details}]")

    def _end(self, value: Any, end: int) -> None:
        if self._html:
            self._html_block()
        if self._unclosed and (type(value) is not str or value not in (*_INLINE, "Image")):
            # A stray tag, as in `List<String>` or "use <title>", must not hide the text that follows.
            for numbers in self._unclosed.values():
                for number in numbers:
                    self.source.parts[number] = " "
            self._unclosed.clear()
        if tag := self._open.pop():
            self.source.add_tag(f"</{tag}>", end, end)

    def _html_block(self) -> None:
        """Spaces stand for the marks of the quotes and lists that it lies in."""
        first = done = self._html[0][0]
        lines = []
        for start, end in self._html:
            lines.append(" " * (start - done) + self._text[start:end])
            done = end
        self.source.add_tag("<p></p>", first, first)
        self.source.add_html(first, "".join(lines))
        self.raw_html.append((first, done))
        self._html.clear()


def linked_headings(text: str, headings: list[Heading], runs: list[Run]) -> list[Span]:
    """Those whose anchors the text names. Renderers differ in all of an anchor but its letters."""
    anchors = {_slug(unquote(own)) for own in _FRAGMENT.findall(text)}
    anchors |= {own.rstrip("0123456789") for own in anchors}  # a repeated heading gets a number

    def title(start: int, end: int) -> str:
        first, last = (bisect_left(runs, own, key=itemgetter(0)) for own in (start, end))
        return "".join(run[2] for run in runs[first:last])

    return [own[:2] for own in headings if anchors and _slug(title(own.start, own.end)) in anchors]


def _slug(title: str) -> str:
    return _NOT_IN_SLUG.sub("", title).casefold()
