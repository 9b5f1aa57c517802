"""How a new name is written outside the prose: in an attribute, a script, code or front matter."""

import html
import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto

from fastcoref._answers.rewriting.guard import CODE, FENCE, escaped
from fastcoref._reading.markup.front_matter import front_matter
from fastcoref._reading.prose import Piece

_VALUE = r""""[^"]*+"|'[^']*+'"""
_HTML = (
    r"(?is:<(?P<raw>script|style)\b.*?(?:</(?P=raw)|\Z))|(?P<comment><!--(?s:.*?)(?:-->|\Z))"
    rf"|(?P<tag></?[A-Za-z](?>(?:=\s*+(?:{_VALUE})|[^<>])*))"
)
_PARTS = {"markdown": re.compile(f"(?P<code>{FENCE}|{CODE})|{_HTML}"), "html": re.compile(_HTML)}
_ATTRIBUTE = re.compile(rf"(?<![^\s\"'])(?P<name>[^\s=\"']++)\s*+=\s*+(?P<value>{_VALUE})")
_POINTING = frozenset(["href", "src", "srcset", "action", "poster", "cite", "id", "class", "for", "name"])
_FIELD = re.compile(r"(?<=[\r\n])[ \t]*+(?:- ++|(?=\w))(?:[\w-]++ ?[:=][ \t]++|(?<=- ))(?P<value>[^\r\n]++)")
_QUOTED = r""""(?>(?:\\.|[^"\\])*)"?|'(?>(?:''|[^'])*)'?"""
_SCALAR = re.compile(rf"{_QUOTED}|\S(?:(?! #).)*(?<!\s)")
_ITEM = re.compile(rf"{_QUOTED}|[^\s,:\[\]{{}}][^,:\[\]{{}}]*(?<!\s)")
_NEEDS_NO_QUOTES = re.compile(r"[^\W\d][\w .-]*+")


class _Kind(Enum):
    SYNTAX = auto()  # and addresses, which a new name would break
    ATTRIBUTE = auto()
    STRING = auto()  # of JSON, JavaScript or YAML
    SINGLE_QUOTED = auto()
    UNQUOTED = auto()
    LITERAL = auto()


def _in_front_matter(text: str, end: int) -> Iterator[tuple[int, int, _Kind]]:
    for field in _FIELD.finditer(text, 0, end):
        is_list = field["value"][0] in "[{"
        for scalar in (_ITEM if is_list else _SCALAR).finditer(text, *field.span("value")):
            yield (
                *scalar.span(),
                {'"': _Kind.STRING, "'": _Kind.SINGLE_QUOTED}.get(scalar[0][0], _Kind.UNQUOTED),
            )


def _in_markup(text: str, start: int, parts: re.Pattern[str]) -> Iterator[tuple[int, int, _Kind]]:
    for part in parts.finditer(text, start):
        if not part["tag"]:
            yield (
                *part.span(),
                _Kind.STRING if part["raw"] else _Kind.ATTRIBUTE if part["comment"] else _Kind.LITERAL,
            )
            continue
        yield *part.span(), _Kind.SYNTAX
        for attribute in _ATTRIBUTE.finditer(text, *part.span()):
            if attribute["name"].lower() not in _POINTING:
                yield *attribute.span("value"), _Kind.ATTRIBUTE
                yield attribute.end(), part.end(), _Kind.SYNTAX


class Places:
    def __init__(self, text: str, language: str) -> None:
        self._text, self._language = text, language
        self._body = front_matter(text)[0] if language == "markdown" else 0
        self._parts = list(_in_front_matter(text, self._body))
        if language in _PARTS:
            self._parts += _in_markup(text, self._body, _PARTS[language])
        self._quoted: set[int] = set()

    def edits(self, start: int, end: int, new: str) -> list[Piece]:
        """Those that put the new name there, if any can."""
        index = bisect_right(self._parts, start, key=lambda part: part[0]) - 1
        if index < 0 or self._parts[index][1] <= start:
            written = escaped(new, self._language if start >= self._body else "none")
            is_markdown = self._language == "markdown" and start >= self._body
            return [(start, end, written.replace('"', '\\"') if is_markdown else written)]  # a link's title
        first, last, kind = self._parts[index]
        if kind is _Kind.SYNTAX or end > last:
            return []
        if kind is _Kind.ATTRIBUTE:
            new = html.escape(new)
        elif kind is _Kind.STRING:
            new = json.dumps(new, ensure_ascii=False)[1:-1].replace("<", "\\u003c").replace("'", "\\u0027")
        elif kind is not _Kind.LITERAL:
            new = new.replace("'", "''")
        if kind is not _Kind.UNQUOTED or _NEEDS_NO_QUOTES.fullmatch(new) or first in self._quoted:
            return [(start, end, new)]
        self._quoted.add(first)
        marks = [first, last, *(place for place in range(first, last) if self._text[place] == "'")]
        return [
            (start, end, new),
            *((place, place, "'") for place in marks if not start <= place < end or place == first),
        ]
