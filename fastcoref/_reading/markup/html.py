"""Walks the tree that the HTML standard gives a document, and notes what a reader sees."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import turbohtml
from turbohtml import Element, Node, Text

from fastcoref._layout import Heading
from fastcoref._reading.markup import elements
from fastcoref._reading.markup.elements import GAPS, KINDS, LEVELS, UNSEEN
from fastcoref._reading.markup.runs import Gap, Kind, Run
from fastcoref._reading.markup.source import DEEPEST_NESTING, NUMBER_MARK, Source, decoded, too_deep
from fastcoref.errors import InputError

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_STYLING = re.compile(r"<(?:a|b|big|em|font|i|nobr|s|small|span|strike|strong|u)(?=[\s/>])", re.I)
_NOTABLE = {*UNSEEN, *KINDS, *GAPS, "sup", "span"}
_NO_GAP = Gap.NONE  # looking it up in the enum takes long


class _Within(NamedTuple):
    """What holds inside an element."""

    kind: Kind = Kind.PROSE
    is_power: bool = False
    in_cell: bool = False
    in_heading: bool = False


class Walk:
    """For passages it passes over furniture, and finds the tags that open and close around each run."""

    def __init__(self, source: Source, written: str, *, for_passages: bool) -> None:
        self.runs: list[Run] = []
        self.headings: list[Heading] = []
        self.openings: dict[int, int] = {}  # by the start of a run
        self.closings: dict[int, int] = {}  # by the end of one
        self._source, self._for_passages = source, for_passages
        self._gap, self._end, self._is_in_order = Gap.NONE, 0, True
        self._opened: Element | None = None  # the outermost that has no text yet
        self._last_end: int | None = None  # of the text that the next end tag would follow
        tree = turbohtml.parse(written, source_locations=for_passages, allow_declarative_shadow_roots=False)
        titles = (own for own in tree.iter_elements("title") if own.namespace == turbohtml.Namespace.HTML)
        self.title = next((source.restored(own.text) for own in titles), "") if for_passages else ""
        self._walk(tree)
        if not self._is_in_order:
            self._restore_order()

    def _walk(self, tree: Node) -> None:
        """The tree may be too deep for recursion."""
        children: Iterator[Node] = iter(tree)
        within, stack = _Within(), list[tuple[Element, int, Iterator[Node], _Within]]()
        while True:
            for node in children:
                if type(node) is Text:
                    self._text(node.data, within)
                elif type(node) is Element and (inner := self._enter(node, within)):
                    stack.append((node, len(self.runs), children, within))
                    if len(stack) > DEEPEST_NESTING:
                        raise too_deep()
                    children, within = iter(node), inner
                    break
            else:
                if not stack:
                    return
                element, first, children, within = stack.pop()
                if self._for_passages or element.tag in GAPS:
                    self._leave(element, first, within)

    def _enter(self, element: Element, within: _Within) -> _Within | None:
        """None if nothing in it is wanted."""
        tag = element.tag
        if self._for_passages and tag not in UNSEEN and tag not in ("html", "body"):
            if elements.is_furniture(element):
                self._gap, self._opened, self._last_end = Gap.FURNITURE, None, None
                return None
            if self._opened is None and element.source_location:
                self._opened = element
        if tag not in _NOTABLE and not within.in_heading:
            return within
        if tag in UNSEEN:
            return None
        if tag in ("a", "span") and elements.is_link_mark(
            element, self._source.restored(element.text) if within.in_heading else ""
        ):
            self._leave(element, len(self.runs), within)
            return None
        self._part(tag, within)
        if tag in ("td", "th"):
            if self._for_passages and any(type(own) is Element for own in element.previous_siblings):
                self._add(self._end, self._end, "\t", Kind.PREFORMATTED)
                self._gap = Gap.CELL
            return within._replace(in_cell=True)
        if tag == "sup" and within.kind == Kind.PROSE:
            text, before = self._source.restored(element.text), self.runs[-1][2] if self.runs else ""
            kind = elements.kind_of_superscript(element, text, before)
            return within._replace(is_power=True) if kind is None else within._replace(kind=kind)
        if tag in KINDS:
            return within._replace(kind=max(within.kind, KINDS[tag]))
        return within._replace(in_heading=True) if tag in LEVELS else within

    def _part(self, tag: str, within: _Within) -> None:
        gap = GAPS.get(tag, Gap.NONE)
        self._gap = max(self._gap, Gap.BLOCK_IN_CELL if within.in_cell and gap == Gap.PARAGRAPH else gap)

    def _leave(self, element: Element, first: int, within: _Within) -> None:
        self._part(tag := element.tag, within)
        if tag in LEVELS and first < len(self.runs) and not within.in_heading:
            self.headings.append(Heading(self.runs[first][0], self._end, LEVELS[tag]))
        if self._opened == element:
            self._opened = None
        if self._opened is not None or self._last_end is None or tag in ("html", "body"):
            return
        if location := element.source_location:
            end = self._source.place((location.end_tag or location.start_tag).end_offset, is_end=True)
            self.closings[self._last_end] = max(end, self.closings.get(self._last_end, 0))

    def _text(self, data: str, within: _Within) -> None:
        unnumbered, *numbered = data.split(NUMBER_MARK)
        if unnumbered:
            self._unnumbered(unnumbered, within.kind)
        kind, is_flowing = within.kind, within.kind != Kind.PREFORMATTED
        for place in range(0, len(numbered), 2):
            start, end, string, is_html = self._source.stretches[int(numbered[place])]
            if within.is_power:
                string = string if "&" in string else string.translate(_RAISED)
            n_read = end - start if is_html else 0
            if is_html and is_flowing:
                string = string.replace("\n", " ").replace("\r", " ").replace("\t", " ").replace("\f", " ")
            if is_html and "&" in string:
                pieces = decoded(start, string)
                n_read = sum(len(piece[2]) for piece in pieces)
                for first, last, own in pieces:
                    self._add(first, last, own.translate(_RAISED) if within.is_power else own, kind)
            else:
                self._add(start, end, string, kind)
            if len(numbered[place + 1]) > n_read:
                self._unnumbered(numbered[place + 1][n_read:], kind)

    def _unnumbered(self, data: str, kind: Kind) -> None:
        """White space between tags, or what only looks like a tag, as in a `textarea`."""
        if kind == Kind.PREFORMATTED or (kind and not data.isspace()):
            self._add(self._end, self._end, data.replace("\f\n", "\n"), kind)
        elif not self._gap:
            self._gap = Gap.SPACE

    def _add(self, start: int, end: int, string: str, kind: Kind) -> None:
        if start < self._end:
            self._is_in_order = False
        self.runs.append((start, end, string, self._gap, kind))
        self._gap, self._end = _NO_GAP, end
        if self._for_passages and string.strip():
            if self._opened is not None and (location := self._opened.source_location):
                self.openings[start] = self._source.place(location.start_tag.start_offset, is_end=False)
            self._opened, self._last_end = None, end

    def _restore_order(self) -> None:
        """The standard moves a table's stray text before the table, but offsets must rise."""
        runs, previous = self.runs, -1
        self.runs = []
        for number in sorted(range(len(runs)), key=lambda own: runs[own][:2]):
            start, end, string, gap, kind = runs[number]
            self.runs.append((start, end, string, gap if number == previous + 1 else max(gap, Gap.ROW), kind))
            previous = number
        self.headings.sort()


def walk_of(source: Source, *, for_passages: bool) -> Walk:
    """Old pages leave hundreds of tags of style open. As comments of their length, they nest no more."""
    written = source.written()
    try:
        return Walk(source, written, for_passages=for_passages)
    except InputError:
        flat = _STYLING.sub(lambda found: "<?" + found[0][2:], written)
        return Walk(source, flat, for_passages=for_passages)
