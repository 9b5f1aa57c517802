"""The names that the kernels found in a text, and the one that each cluster goes by."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from operator import eq
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from fastcoref._core.clusters.notes import notes_from_rows
from fastcoref._core.marks.aliases import core_of, shortens, usual_name
from fastcoref._core.mentions.candidates import Form, Kind
from fastcoref._layout import NAME_NOTE, ROW_NOTE, Layout, Notes
from fastcoref._util.arrays import Array
from fastcoref._util.caching import lazy_attribute

MENTIONS_PER_NAME, DESCRIPTIONS_PER_NAME = 20, 3  # with more, a cluster's names may be strays

_NOMINAL = int(Kind.KIND_NOMINAL)
_ROLE = re.compile(r"q|a|speaker|interviewe[re]|host|guest|caller|agent|customer|user|assistant|\d+")


class Name(NamedTuple):
    start: int  # tokens
    end: int
    head_end: int  # "Bank" ends there in "Bank of Spain"
    noun_class: int
    is_common: int  # its last word is also an everyday one
    is_cut: int  # a capital, a number or a hyphen beside it may belong to it
    text: str


class Naming(NamedTuple):
    name: str | None
    aliases: dict[str, int]
    borne: list[Name | None]  # by each mention


def noted(layout: Layout, rows: Array) -> Notes:
    """With the names, which a stored result may lack."""
    if (notes := layout.notes).row_bytes is None:
        layout.notes = Notes(*notes[:3], *notes_from_rows(layout.as_doc(), notes.token_bytes, rows))
    return layout.notes


class Names:
    """It holds no layout, so that it goes when that does."""

    def __init__(self, layout: Layout, rows: Array) -> None:
        notes = noted(layout, rows)
        self._read, self._n_found = layout.as_read, notes.n_found
        self._fields = np.frombuffer(notes.name_bytes, NAME_NOTE).tolist()
        numbers = np.frombuffer(notes.row_bytes or b"", ROW_NOTE)["name"].tolist()
        self.borne = [None if number < 0 else self._name(self._fields[number]) for number in numbers]
        self._labels = Counter(str(layout.speaker_of(own)).casefold() for own, _ in layout.labels)

    def _name(self, fields: Sequence[int]) -> Name:
        text, starts, ends = self._read
        written = text[starts.item(fields[0]) : ends.item(fields[1] - 1)]
        return tuple.__new__(Name, (*fields, " ".join(written.split())))

    @lazy_attribute
    def all(self) -> list[Name]:
        """In text order, whether or not they are mentions."""
        return list(map(self._name, self._fields[: self._n_found]))

    @lazy_attribute
    def at(self) -> dict[int, Name]:
        return {token: name for name in self.all for token in range(name.start, name.end)}

    def of_cluster(self, layout: Layout, rows: Array, first: int, end: int) -> Naming:
        borne = self.borne[first:end]
        written = [name.text for name in borne if name]
        name, aliases = usual_name(written)
        is_long = written and len(borne) > MENTIONS_PER_NAME
        if is_long and _are_strays(layout, rows[first:end], len(written), opens=any(borne[:2])):
            name = None
        if (layout.speakers or layout.narrator) and (label := _speaker_of(layout, rows[first:end])):
            label = next((own for own in aliases if own.casefold() == label.casefold()), label)
            aliases[label] = aliases.get(label, 0) + self._labels[label.casefold()]
            aliases = dict(sorted(aliases.items(), key=lambda item: -item[1]))
            name = name if name and (_is_role(label) or shortens(label, name)) else label
        return Naming(name, aliases, borne)


_FOUND = WeakKeyDictionary[Layout, Names]()


def names_in(layout: Layout, rows: Array) -> Names:
    if (names := _FOUND.get(layout)) is None:
        names = _FOUND[layout] = Names(layout, rows)
    return names


def unusual_names(layout: Layout, rows: Array) -> dict[int, str | None]:
    """Of the clusters that may go by a speaker's label or by none, and so not by their usual name."""
    clusters = rows["cluster"].tolist()
    doubtful = (
        rows["cluster"][rows["form"] == Form.FORM_I].tolist() if layout.speakers or layout.narrator else []
    )
    large = compress(clusters, map(eq, clusters, clusters[MENTIONS_PER_NAME:]))
    bounds = {own: (bisect_left(clusters, own), bisect_right(clusters, own)) for own in {*doubtful, *large}}
    return {own: names_in(layout, rows).of_cluster(layout, rows, *span).name for own, span in bounds.items()}


def _are_strays(layout: Layout, rows: Array, n_names: int, *, opens: bool) -> bool:
    """Among many descriptions, as for a book's "my aunt". Fewer are enough if no name `opens` the cluster."""
    n_descriptions, most = (rows["kind"] == _NOMINAL).sum(), n_names * (MENTIONS_PER_NAME + 1)
    if n_descriptions > (most if opens else max(n_names * DESCRIPTIONS_PER_NAME, MENTIONS_PER_NAME)):
        return True
    is_narrator = not layout.notes.tokens["is_quoted"][rows["token_start"][rows["form"] == Form.FORM_I]].all()
    return len(rows) > most and not (opens or is_narrator)


def _speaker_of(layout: Layout, rows: Array) -> str | None:
    is_quoted = layout.notes.tokens["is_quoted"]
    for token in rows["token_start"][rows["form"] == Form.FORM_I].tolist():
        if not is_quoted[token]:
            speaker = layout.speaker_of(token)
            return layout.narrator if speaker is None else speaker if isinstance(speaker, str) else None
    return None


def _is_role(label: str) -> bool:
    return any(map(_ROLE.fullmatch, core_of(label)))
