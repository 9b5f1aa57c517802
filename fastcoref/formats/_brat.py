"""brat: the annotations of an `.ann` file, over the `.txt` file beside it. Read only."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise, product
from typing import NamedTuple
from unicodedata import normalize

from fastcoref._document import Document, Source, Span
from fastcoref.formats._base import Options, fault
from fastcoref.formats._files import uncompressed_name
from fastcoref.formats._standoff import linked_clusters, means_identity, note_on_relations

_TEXT_BOUND = re.compile(
    r"(?P<id>T\S*)\s+(?P<type>\S+) (?P<parts>[0-9]{1,12} [0-9]{1,12}(?:;[0-9]{1,12} [0-9]{1,12})*)"
    r"(?:\s+(?P<words>.*))?"
)
_IGNORED = re.compile(r"[AMN#]\S*\s")  # attributes, normalisations and notes
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")

_Place = Callable[[int], int]  # from a stated offset to the text's


class _Bound(NamedTuple):
    offset: int  # of its line
    type: str
    parts: list[Span]
    words: str | None


class _Relation(NamedTuple):
    offset: int
    type: str
    ends: list[str]


def parse(source: Source, options: Options) -> Document:
    text: str = source.layout.text
    bounds, triggers, relations = _read_lines(source)
    passed = [r.type for r in relations if options.annotations and not means_identity(r.type)]
    # To a writer this is a plain text, since nothing can be written back as brat.
    bare = Source("text", source.path, source.line, [], note_on_relations(source.path, passed))
    document = Document(text, id=os.path.splitext(uncompressed_name(source.path))[0], source=bare)
    if not options.annotations:
        return document
    place = _counting(list(bounds.values()), text, source)
    spans = {name: _span(bound, text, place) for name, bound in bounds.items()}
    links: list[tuple[str, str]] = []
    for relation in (relation for relation in relations if means_identity(relation.type)):
        ends = [triggers.get(name, name) for name in relation.ends]
        for name in (name for name in ends if name not in spans):
            raise fault(source, relation.offset, f"the relation names {name}, which no line defines")
        links += pairwise(ends)
    document.clusters = linked_clusters(spans, links)
    document.entity_types = {spans[name]: bound.type for name, bound in reversed(bounds.items())}
    return document


def _read_lines(source: Source) -> tuple[dict[str, _Bound], dict[str, str], list[_Relation]]:
    """The marked spans, each event's trigger, and the relations."""
    bounds: dict[str, _Bound] = {}
    triggers, relations = {}, []
    lines: list[str] = re.split(r"\r\n?|\n", "".join(source.lines))
    for offset, line in enumerate(lines):
        line = line.strip(" \t\x1a")
        name, kind, *rest = [*line.split(), "", ""]
        arguments = [argument.rpartition(":")[2] for argument in rest if argument]
        if found := _TEXT_BOUND.fullmatch(line):
            if name in bounds:
                raise fault(source, offset, f"{name} is defined twice; give each annotation its own id")
            numbers = list(map(int, re.split("[ ;]", found["parts"])))
            parts = list(zip(numbers[::2], numbers[1::2], strict=True))
            bounds[name] = _Bound(offset, kind, parts, found["words"])
        elif name == "*" and arguments:
            relations.append(_Relation(offset, kind, arguments))
        elif name.startswith("R") and len(arguments) >= 2:
            relations.append(_Relation(offset, kind, arguments[:2]))
        elif name.startswith("E") and ":" in kind:
            triggers[name] = kind.rpartition(":")[2]
        elif name in ("MENTION", "COREF"):
            raise fault(source, offset, "this is LitBank's own table and not brat; give its .conll file")
        elif line and not _IGNORED.match(line):
            raise fault(
                source, offset, f"expected an annotation such as 'T1<tab>Person 0 4<tab>Ines': {line!r:.60}"
            )
    return bounds, triggers, relations


def _counting(bounds: list[_Bound], text: str, source: Source) -> _Place:
    """Tools count line ends, emoji and a byte-order mark in different ways. The quoted words tell which."""
    misfits = []
    for ways in product((False, True), repeat=3):
        place = _placer(text, *ways)
        misfit = next((bound for bound in bounds if not _fits(bound, text, place)), None)
        if misfit is None:
            return place
        misfits.append(misfit)
    bound = max(misfits)
    found = " ".join(text[start:end] for start, end in bound.parts)
    cause = (
        f"the text has {found!r:.80} there, not {bound.words!r:.80}; "
        "check that the .txt file is the one that was annotated, unchanged"
    )
    raise fault(source, bound.offset, cause)


def _placer(text: str, short_line_ends: bool, utf16: bool, counts_mark: bool) -> _Place:
    steps = [(found.start(), 1) for found in re.finditer("\r\n", text) if short_line_ends]
    steps += [(found.start(), -1) for found in _ASTRAL.finditer(text) if utf16]
    stated: list[int] = []
    shifts = [-int(counts_mark)]
    for position, step in sorted(steps):
        stated.append(position - shifts[-1])
        shifts.append(shifts[-1] + step)
    return lambda offset: offset + shifts[bisect_left(stated, offset)]


def _fits(bound: _Bound, text: str, place: _Place) -> bool:
    parts = [(place(start), place(end)) for start, end in bound.parts]
    if not all(0 <= start < end <= len(text) for start, end in parts):
        return False
    found = " ".join(text[start:end] for start, end in parts)
    return bound.words is None or normalize("NFC", found).split() == normalize("NFC", bound.words).split()


def _span(bound: _Bound, text: str, place: _Place) -> Span:
    """Of a discontinuous mention, the first part. brat also cuts a mention at each line end."""
    (start, end), *others = sorted((place(start), place(end)) for start, end in bound.parts)
    for next_start, next_end in others:
        if text[end:next_start].strip():
            break
        end = max(end, next_end)
    return start, end
