"""What rewriting must not touch, and how new text is escaped."""

import html
import re
from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from fastcoref._document import Span
from fastcoref._layout import Layout, Markup
from fastcoref._reading.spelling import plain_text

_URL = r"\b(?:[a-z]{2,8}+://[^\s<>]+|www\.[^\s<>]+|[a-z0-9-]{1,63}+\.[a-z]{2,6}+/[^\s<>]*)"
FENCE = r"(?m:^ {0,3}(?P<fence>```|~~~)(?s:.*?)(?:^ {0,3}(?P=fence)|\Z))"
# A treebank opens quotations with backticks, and closes them with ''.
_IN_CODE = r"(?!''|\n[^\S\n]*+\n)[^`]|(?!(?P=ticks)(?!`))`++"
CODE = rf"(?<!`)(?P<ticks>`{{1,3}})(?!`)(?>(?:{_IN_CODE}){{1,1000}})(?P=ticks)(?!`)"
_COMMENT = r"<!--(?>(?:(?!<!--|-->)(?s:.)){0,2000})-->"
_TAG = r"""</?[A-Za-z](?>(?:= ?"[^"<]*+"|= ?'[^'<]*+'|[^<>]){0,1000})>"""
_DESTINATION = r"\]\([^()\n]{0,1000}+\)"
# With no hint, a text may still have markup.
_LOOKS_LIKE_MARKUP = re.compile("|".join((FENCE, CODE, _COMMENT, _TAG, _DESTINATION, _URL)))
_URLS = re.compile(_URL)
_TELLING_MARKS = ("`", "<", "://", "www.", "~~~", "](")
_BEFORE_PATH = re.compile(r"\.[a-z]{2,6}/")
_MARKDOWN_MARK = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w++;|\Z)|!\Z|\A[-+=#]|#\Z")
_LIST_NUMBER = re.compile(r"\A([0-9]++)(?=[.)])")
_MARKDOWN_NEIGHBOURS = frozenset("*_[]<\\&~$")  # as plain text, they may become markup beside other words


def _unread_markup(layout: Layout, language: str) -> list[Span]:
    """The characters of addresses, and of what looks like code or a tag though it was read as prose."""
    text, starts, ends = layout.as_read
    if not any(map(text.__contains__, _TELLING_MARKS)) and not ("/" in text and _BEFORE_PATH.search(text)):
        return []
    pattern = _LOOKS_LIKE_MARKUP if language == "none" else _URLS
    read = np.array([own.span() for own in pattern.finditer(plain_text(text))], np.int32).reshape(-1, 2)
    tokens = zip(ends.searchsorted(read[:, 0], "right"), starts.searchsorted(read[:, 1]), strict=True)
    return [layout.to_characters(span) for span in tokens if span[0] < span[1]]


def _tokens_within(layout: Layout, spans: Sequence[Span]) -> bytes:
    """A byte for each token, which is 1 in these spans of characters. With no spans, it is empty."""
    if not spans:
        return b""
    edges, depth = np.array(spans, np.int32), np.zeros(len(layout.token_starts) + 1, np.int32)
    np.add.at(depth, layout.token_ends.searchsorted(edges[:, 0], "right"), 1)
    np.add.at(depth, layout.token_starts.searchsorted(edges[:, 1]), -1)
    return (depth.cumsum() > 0).tobytes()


class Guard:
    """Spans count tokens."""

    def __init__(self, layout: Layout) -> None:
        markup = layout.markup or Markup()
        self._layout, self._language = layout, markup.language
        unread = () if layout.counts_tokens else _unread_markup(layout, markup.language)
        self._frozen = _tokens_within(layout, (*markup.frozen, *unread))
        self._raw = _tokens_within(layout, markup.raw_html)
        self._after_code = layout.token_starts.searchsorted(markup.code).tolist() if markup.code else []

    def is_frozen(self, start: int, end: int) -> bool:
        return 1 in self._frozen[start:end]

    def may_replace(self, start: int, end: int) -> bool:
        """Not where markup would go with the words."""
        layout = self._layout
        if self.is_frozen(start, end):
            return False
        if self.has_code_between(end - 1, end) and layout.words(start, end) in (["her"], ["Her"]):
            return False  # she may own what the code names
        if layout.prose is None:
            return True
        text, starts, ends = layout.prose
        first, last = starts.item(start), ends.item(end - 1)
        neighbours = text[first - 1 : first], text[last : last + 1]
        if self._language == "markdown" and not _MARKDOWN_NEIGHBOURS.isdisjoint(neighbours):
            return False
        written = layout.text[layout.token_starts.item(start) : layout.token_ends.item(end - 1)]
        return text[first:last] == written

    def has_code_between(self, start: int, end: int) -> bool:
        """Code is not read, so "it" may well stand for some."""
        after = self._after_code
        return bool(after) and bisect_right(after, end) > bisect_right(after, start)

    def escaped(self, text: str, token: int) -> str:
        return escaped(text, "html" if 1 in self._raw[token : token + 1] else self._language)


def escaped(text: str, language: str) -> str:
    """As it must be written in the prose of that language."""
    if language in ("html", "webvtt"):
        return html.escape(text, quote=False)
    if language == "markdown":
        return _LIST_NUMBER.sub(r"\1\\", _MARKDOWN_MARK.sub(r"\\\g<0>", text))
    return text
