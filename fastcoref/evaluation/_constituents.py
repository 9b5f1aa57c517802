"""The trees and names in a CoNLL-2012 file's bracket columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from fastcoref._document import Source, Span
from fastcoref.formats._base import fault
from fastcoref.formats._conll import Layout

_PARSE_BIT = re.compile(r"(?P<opened>(?:\([^()*]+)*)\*(?P<closed>\)*)")
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=].*")
_NUMERIC_ENTITIES = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}


@dataclass
class Constituent:
    """A phrase, or a word with its tag as the label and no children."""

    label: str
    start: int
    end: int
    children: list["Constituent"] = field(default_factory=list)


def read_trees(source: Source) -> Iterator[Constituent]:
    """The tree of each sentence that has parse bits."""
    layout: Layout = source.layout
    start = 0
    for sentence in layout.sentences:
        end = start + len(sentence)
        if any("(" in bit and "*" in bit for bit in layout.parse_bits[start:end]):
            yield _read_tree(source, start, end)
        start = end


def _read_tree(source: Source, start: int, end: int) -> Constituent:
    layout: Layout = source.layout
    stack = [Constituent("TOP", start, end)]
    for token in range(start, end):
        bit = _PARSE_BIT.fullmatch(layout.parse_bits[token])
        line = layout.cells[token][0]
        if bit is None:
            raise fault(source, line, f"expected a parse bit such as (NP*, not {layout.parse_bits[token]!r}")
        for label in bit["opened"].split("(")[1:]:
            stack.append(Constituent(_FUNCTION_TAGS.sub("", label), token, end))
            stack[-2].children.append(stack[-1])
        stack[-1].children.append(Constituent(layout.tags[token], token, token + 1))
        if len(bit["closed"]) >= len(stack):
            raise fault(source, line, "the parse bit closes a bracket that was never opened")
        for _ in bit["closed"]:
            stack.pop().end = token + 1
    if len(stack) > 1:
        raise fault(source, layout.cells[stack[-1].start][0], "the parse bit's bracket is never closed")
    return stack[0]


def read_names(layout: Layout) -> dict[int, Span]:
    """For each token in a named entity other than a number or a date, the span of that entity."""
    names: dict[int, Span] = {}
    start = None
    for token, bit in enumerate(layout.name_bits):
        if bit.startswith("("):
            start = None if bit.strip("(*)") in _NUMERIC_ENTITIES else token
        if bit.endswith(")") and start is not None:
            names |= dict.fromkeys(range(start, token + 1), (start, token + 1))
            start = None
    return names
