"""The coreference column of CoNLL-2012."""

import re
from collections import defaultdict

from fastcoref._document import Document, Source, Span
from fastcoref.formats._base import fault, in_text_order
from fastcoref.formats._columns import BLANKS, require_nesting

# GUM puts the entity's type before its number, and a Wikipedia title after it. The reference scorer passes
# over what parts the brackets, and over a mention of two entities, as in (1+2).
_BRACKET = re.compile(
    r"[|_]?(?:\([0-9]+\+[0-9]+\)|(?P<opens>\()?(?:(?P<type>[A-Za-z][A-Za-z_]*)-)?"
    r"(?P<number>-1(?![0-9])|[0-9]+)(?:-[^()|]+)?(?P<closes>\))?)"
)
_NO_ENTITY = "-1"  # marks the mentions of a file whose clusters are withheld


def _split(value: str) -> list[re.Match[str]] | None:
    brackets, position = [], 0
    while position < len(value):
        bracket = _BRACKET.match(value, position)
        if bracket is None:
            return None
        brackets.append(bracket)
        position = bracket.end()
    return brackets


def has_brackets(value: str) -> bool:
    return ("(" in value or ")" in value) and _split(value) is not None


def is_coreference(value: str) -> bool:
    return value in BLANKS or has_brackets(value)


class BracketReader:
    """Matches a document's brackets, with one stack per id."""

    def __init__(self, source: Source) -> None:
        self.entity_types: dict[Span, str] = {}
        self._source = source
        self._open: dict[str, list[tuple[int, int]]] = defaultdict(list)  # tokens and line offsets
        self._clusters: dict[str, list[Span]] = {}

    def add(self, value: str, token: int, offset: int) -> None:
        """Like the reference scorer, take a cell's one-word mentions, then its openings, then its ends."""
        brackets = _split(value)
        if brackets and len(brackets) > 1:
            brackets.sort(key=lambda bracket: (not bracket["opens"], not bracket["closes"]))
        for bracket in brackets or ():
            if bracket["opens"] or bracket["closes"]:
                self._take(bracket, token, offset)
            elif bracket["number"] and not self._is_inside(bracket["number"], token):
                brackets = None
        if brackets is None:
            cause = f"the last column must hold coreference, such as (3), (3, 3) or -, but has {value!r}"
            raise fault(self._source, offset, cause)

    def _is_inside(self, number: str, token: int) -> bool:
        """Some corpora repeat a mention's bare number on its inner words."""
        ends_here = any(end > token for _, end in self._clusters.get(number, [])[-1:])
        return ends_here or bool(self._open[number])

    def _take(self, bracket: re.Match[str], token: int, offset: int) -> None:
        entity_type, number = bracket["type"], bracket["number"]
        cluster = self._clusters.setdefault(number, [])
        if bracket["opens"]:
            self._open[number].append((token, offset))
        if bracket["closes"]:
            if not self._open[number]:
                raise fault(self._source, offset, f"a mention of {number} is closed but was never opened")
            span = (self._open[number].pop()[0], token + 1)
            cluster.append(span)
            if entity_type:
                self.entity_types.setdefault(span, entity_type)

    def finish(self) -> list[list[Span]]:
        for number, stack in self._open.items():
            for _, offset in stack:
                raise fault(self._source, offset, f"a mention of {number} is never closed")
        alone = [[span] for span in sorted(self._clusters.pop(_NO_ENTITY, []))]
        return in_text_order([*self._clusters.values(), *alone])


def bracket_column(document: Document) -> dict[int, str]:
    """The cell of each token that begins or ends a mention."""
    require_nesting(document)
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    mentions = [(span, number) for number, cluster in enumerate(document.clusters or ()) for span in cluster]
    for (start, end), number in sorted(mentions, key=lambda m: (m[0][0], -m[0][1])):
        if end - start == 1:
            opening[start].append(f"({number})")
        else:
            opening[start].append(f"({number}")
            closing[end - 1].append(f"{number})")
    return {token: "|".join(opening[token] + closing[token][::-1]) for token in {*opening, *closing}}
