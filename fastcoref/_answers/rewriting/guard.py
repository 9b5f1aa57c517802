"""What rewriting must not touch, and how new text is escaped."""

import html
import re
from collections.abc import Iterable

import numpy as np

from fastcoref._document import Span
from fastcoref._layout import Layout, Markup
from fastcoref._reading.spelling import plain_text
from fastcoref._util.arrays import Array

_URL = r"\b[a-z]{2,8}://[^\s<>]+|\bwww\.[^\s<>]+|\b[a-z0-9-]{1,63}\.[a-z]{2,6}/[^\s<>]*"
# With no hint, a text may still have markup. A treebank opens quotations with backticks, and closes with ''.
_LOOKS_LIKE_MARKUP = re.compile(
    r"(?m:^ {0,3}(?P<fence>```|~~~)(?s:.*?)(?:^ {0,3}(?P=fence)|\Z))"
    r"|(?<!`)(?P<ticks>`{1,3})(?!`)(?:(?!''|\n\s*\n)[^`]|(?!(?P=ticks)(?!`))`){1,1000}?(?P=ticks)(?!`)"
    r"|<!--(?s:.{0,2000}?)-->|</?[A-Za-z](?:\"[^\"<]*\"|'[^'<]*'|[^<>]){0,1000}?>|\]\([^()\n]{0,1000}\)"
    rf"|{_URL}"
)
_TELLING_MARKS = ("`", "<", "/", "www.", "~~~", "](")
_URLS = re.compile(_URL)
_MARKDOWN_MARK = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;|\Z)|!\Z|\A[-+=#]|#\Z")
_LIST_NUMBER = re.compile(r"\A([0-9]+)(?=[.)])")
_MARKDOWN_NEIGHBOURS = frozenset("*_[]<\\&~$")  # as plain text, they may become markup beside other words


class Guard:
    """Spans count tokens."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._markup = layout, layout.markup or Markup()
        frozen = list(self._markup.frozen)
        if not layout.counts_tokens and any(mark in layout.text for mark in _TELLING_MARKS):
            pattern = _LOOKS_LIKE_MARKUP if self._markup.language == "none" else _URLS
            text, starts, ends = layout.as_read
            read = np.array([own.span() for own in pattern.finditer(plain_text(text))], np.int32).reshape(
                -1, 2
            )
            tokens = zip(ends.searchsorted(read[:, 0], "right"), starts.searchsorted(read[:, 1]), strict=True)
            frozen += [layout.to_characters(span) for span in tokens if span[0] < span[1]]
        self._n_frozen, self._n_raw = map(self._counts_within, (frozen, self._markup.raw_html))
        self._after_code = layout.token_starts.searchsorted(np.array(self._markup.code, np.int32))

    def _counts_within(self, spans: Iterable[Span]) -> Array:
        """For each token, how many before it are in these spans of characters."""
        within = np.zeros(len(self._layout.token_starts) + 1, np.int32)
        for span in spans:
            within[1:][slice(*self._layout.tokens_at(span))] = 1
        return within.cumsum()

    def is_frozen(self, start: int, end: int) -> bool:
        return bool(self._n_frozen[end] > self._n_frozen[start])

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
        first, last = starts[start], ends[end - 1]
        neighbours = text[first - 1 : first], text[last : last + 1]
        if self._markup.language == "markdown" and not _MARKDOWN_NEIGHBOURS.isdisjoint(neighbours):
            return False
        return text[first:last] == layout.text[slice(*layout.to_characters((start, end)))]

    def has_code_between(self, start: int, end: int) -> bool:
        """Code is not read, so "it" may well stand for some."""
        return bool(
            self._after_code.searchsorted(end, "right") > self._after_code.searchsorted(start, "right")
        )

    def escaped(self, text: str, token: int) -> str:
        language = self._markup.language
        if language in ("html", "webvtt") or (
            language == "markdown" and self._n_raw[token + 1] > self._n_raw[token]
        ):
            return html.escape(text, quote=False)
        if language == "markdown":
            return _LIST_NUMBER.sub(r"\1\\", _MARKDOWN_MARK.sub(r"\\\g<0>", text))
        return text
