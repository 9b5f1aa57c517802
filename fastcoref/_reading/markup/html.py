"""The prose of HTML, from turbohtml's tokens."""

import re
from collections import Counter
from itertools import islice

import turbohtml
from turbohtml import TokenType

from fastcoref._reading.markup.gathering import Gathering, encodable, require_depth


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_INLINE_CODE = _names("code kbd samp tt var")
_HIDDEN = _INLINE_CODE | _names(
    "script style pre template textarea title svg math noscript iframe noembed noframes xmp select rt rp"
)
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_BLOCKS = _names(
    "address article aside blockquote body button caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p "
    "pre section summary table tbody td tfoot th thead tr ul"
)
_UNCLOSED = _names("p li dd dt td th tr option")  # the next of its kind ends one
_CONTAINERS = _BLOCKS - _UNCLOSED
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_LINE_END = re.compile(r"\r\n?|\n")
_AS_SPACES = str.maketrans("\r\n\t\f", "    ")


class HtmlReader:
    """It may be given a document in parts, as Markdown holds it."""

    def __init__(self, text: str, gathering: Gathering) -> None:
        self._text, self._gathering = text, gathering
        self._open: list[str] = []
        self._counts = Counter[str]()
        self.n_hidden = 0  # open elements that hold no prose

    def read(self, start: int, end: int) -> None:
        part = self._text[start:end]
        lines = [start, *(start + found.end() for found in _LINE_END.finditer(part))]
        tokens = turbohtml.tokenize(
            encodable(part), resolve_references=False, capture_attributes=False, capture_source=True
        )
        gathering = self._gathering
        for token in tokens:
            kind, first = token.type, lines[token.line - 1] + token.col
            if kind == TokenType.START_TAG:
                self._start(token.tag or "", first, is_empty=token.self_closing)
            elif kind == TokenType.END_TAG:
                self._end(token.tag or "", first, self._text.find(">", first, end) + 1)
            elif self.n_hidden or not (data := token.data):
                continue
            elif kind == TokenType.CHARACTER_REFERENCE:
                gathering.text(first, first + len(token.source or ""), data)
            elif kind == TokenType.TEXT:
                self._run(first, data)

    def end_block(self, end: int, *, is_raw: bool) -> None:
        """In Markdown a stray tag, as in `List<String>`, ends with its paragraph. Raw code may go on."""
        if not (is_raw and self.n_hidden):
            while self._open:
                self._end(self._open[-1], end, end)

    def _run(self, start: int, data: str) -> None:
        """A line break is a space, as a browser shows it. The tokenizer has made each one LF."""
        end = start + len(data)
        if "\r" in self._text[start:end]:
            breaks = islice(_LINE_END.finditer(self._text, start), data.count("\n"))
            end += sum(len(found[0]) - 1 for found in breaks)
        self._gathering.text(start, end, self._text[start:end].translate(_AS_SPACES))

    def _start(self, tag: str, place: int, *, is_empty: bool) -> None:
        gathering = self._gathering
        if tag in _UNCLOSED and self._counts[tag] and self._is_innermost(tag):
            self._end(tag, place, place)
        if tag in _BLOCKS or tag == "br":
            gathering.gap(place, "\n" if tag == "br" else "\n\n")
        if tag in _VOID or (is_empty and tag not in ("script", "style")):
            return
        if tag in _HIDDEN:
            self.n_hidden += 1
            gathering.gap(place, " ")
            gathering.code += [place] * (tag in _INLINE_CODE)
        elif tag in _LEVELS and not self.n_hidden:
            gathering.open_heading(place, _LEVELS[tag])
        gathering.open(place)
        self._open.append(tag)
        self._counts[tag] += 1
        require_depth(len(self._open))

    def _is_innermost(self, tag: str) -> bool:
        return next(own for own in reversed(self._open) if own == tag or own in _CONTAINERS) == tag

    def _end(self, tag: str, start: int, end: int) -> None:
        while self._counts[tag]:
            closed = self._open.pop()
            self._counts[closed] -= 1
            self.n_hidden -= closed in _HIDDEN
            self._gathering.close(end)
            if closed in _LEVELS:
                self._gathering.close_heading(end)
            if closed == tag:
                break
        if tag in _BLOCKS:
            self._gathering.gap(start)


def read(text: str) -> Gathering:
    HtmlReader(text, gathering := Gathering("html")).read(0, len(text))
    return gathering
