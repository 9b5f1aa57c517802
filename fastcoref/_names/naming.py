"""The name that each mention bears, and the one that its cluster goes by."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from fastcoref._core.clusters.output import KINDS
from fastcoref._core.mentions.candidates import Form
from fastcoref._core.text.lexicon import NounClass
from fastcoref._engine.rereading import notes_for
from fastcoref._layout import Layout
from fastcoref._names.finding import (
    LONGEST_NAME,
    LONGEST_TEXT,
    NO_ENTITIES,
    Name,
    Names,
    may_be_name,
    names_in,
)
from fastcoref._names.words import ROLES, TITLE_WORDS, core_of, shortens
from fastcoref._util.arrays import Array

RARE_NAME = 10  # times rarer than the entity's commonest name
DESCRIPTIONS_PER_NAME = 20  # with more, as for a book's "my aunt", the names are strays

_NAME, _NOMINAL, _PRONOUN = map(KINDS.index, ("name", "nominal", "pronoun"))


class Place(NamedTuple):
    """The fields of MENTION_DTYPE that tell where a mention's name is."""

    token_start: int
    token_end: int
    head_token_start: int
    head_token_end: int
    kind: int
    form: int
    entity_type: int


def places_of(rows: Array) -> list[Place]:
    return list(map(Place._make, rows[list(Place._fields)].tolist()))


def name_of(place: Place, layout: Layout, names: Names) -> Name | None:
    start, end, head_start, head_end, kind, form, noun_class = place
    if kind == _PRONOUN:
        return None
    name = names.at.get(head_end - 1)
    if form == Form.FORM_COORDINATION:  # unless "and" is inside the name
        is_whole = name is not None and name.start < head_end and name.end >= end - 1 > head_start
        return name if name and is_whole and {"and", "&"} & {*name.text.split()} else None
    if whole := _numbered(place, layout) or _title(place, layout):
        return whole
    if name is not None and start < name.head_end <= end:
        return name
    if kind == _NAME:
        return _cut(layout, head_start, head_end, noun_class)
    # "the mayor, Ann Lee" and "my friend Ann"
    name = names.at.get(after := head_end + (layout.words(head_end, head_end + 1) == [","]))
    is_apposed = (
        name is not None and name.start == after and name.end <= end and name.noun_class == noun_class
    )
    return name if is_apposed and (after == head_end or _ends_phrase(layout, name, end)) else None


def _numbered(place: Place, layout: Layout) -> Name | None:
    """ "Apollo 11" and "the iPhone 15". Only the mention tells such a number from a score or a count."""
    start, end = place.token_start, place.token_end
    if place.entity_type in NO_ENTITIES or not layout.spelled(end - 1, end).isdecimal():
        return None
    words = layout.words(start, end)
    start += words[0].lower() == "the"
    own = words[start - end : -1]
    return _cut(layout, start, end, place.entity_type) if own and not any(map(_is_small, own)) else None


def _title(place: Place, layout: Layout) -> Name | None:
    """Of a work, such as "The Catcher in the Rye"."""
    if place.entity_type != NounClass.CLASS_ABSTRACT or place.kind != _NAME:
        return None
    start, end = place.token_start, min(place.token_end, place.token_start + LONGEST_NAME)
    words = layout.words(start, end)
    own = words[words[0].lower() == "the" :]
    small = [word for word in own if _is_small(word)]
    is_title = bool(small) and TITLE_WORDS.issuperset(small) and not (_is_small(own[0]) or _is_small(own[-1]))
    return _cut(layout, end - len(own), end, place.entity_type) if is_title else None


def _is_small(word: str) -> bool:
    return word == word.lower()


def _ends_phrase(layout: Layout, name: Name | None, end: int) -> bool:
    return name is not None and (name.end == end or layout.words(name.end, name.end + 1) == [","])


def _cut(layout: Layout, start: int, end: int, noun_class: int) -> Name | None:
    while start < end and not may_be_name(layout, start, layout.spelled(start, start + 1)):
        start += 1
    text = layout.spelled(start, end) if start < end else ""
    return (
        Name(start, end, end, text, noun_class, False)
        if len(text) <= LONGEST_TEXT and core_of(text)
        else None
    )


def tallied(names: Iterable[str]) -> dict[str, int]:
    """Commonest first. Names that differ only in case are one, in mixed case if any has it."""
    spellings: dict[str, Counter[str]] = {}
    for name in names:
        spellings.setdefault(name.casefold(), Counter())[name] += 1
    counts = {
        max(own, key=lambda name: (not name.isupper() and not name.islower(), own[name])): own.total()
        for own in spellings.values()
    }
    return dict(sorted(counts.items(), key=lambda item: -item[1]))


def usual_name(aliases: dict[str, int], first: str) -> str:
    """The commonest, or a fuller form of it that is not rare or that introduced it."""
    commonest = next(iter(aliases))
    fuller = [
        name
        for name, count in aliases.items()
        if shortens(commonest, name) and (count * RARE_NAME >= aliases[commonest] or name == first)
    ]
    return max(fuller or [commonest], key=lambda name: sum(len(word) > 1 for word in core_of(name)))


class Naming(NamedTuple):
    name: str | None
    aliases: dict[str, int]
    borne: list[Name | None]  # by each mention

    @classmethod
    def of(cls, layout: Layout, places: list[Place]) -> "Naming":
        """For the mentions of one cluster."""
        names = names_in(layout)
        borne = [name_of(place, layout, names) for place in places]
        written = [name.text for name in borne if name]
        if len(set(written)) <= 1:  # as in most
            name, aliases = written[0] if written else "", dict.fromkeys(written, len(written))
        else:
            name = usual_name(aliases := tallied(written), written[0])
        most_nominals = len(written) * (DESCRIPTIONS_PER_NAME + 1)
        if (
            name
            and len(places) > most_nominals
            and sum(own.kind == _NOMINAL for own in places) > most_nominals
        ):
            name = ""
        if (layout.speakers or layout.narrator) and (label := _speaker_of(layout, places)):
            label = next((own for own in aliases if own.casefold() == label.casefold()), label)
            spoken = next(
                (n for own, n in names.n_labels.items() if str(own).casefold() == label.casefold()), 0
            )
            aliases[label] = aliases.get(label, 0) + spoken
            aliases = dict(sorted(aliases.items(), key=lambda item: -item[1]))
            name = name if name and (_is_role(label) or shortens(label, name)) else label
        return cls(name or None, aliases, borne)


def _speaker_of(layout: Layout, places: list[Place]) -> str | None:
    is_quoted = notes_for(layout).tokens["is_quoted"]
    for place in places:
        if place.form == Form.FORM_I and not is_quoted[place.token_start]:
            speaker = layout.speaker_of(place.token_start)
            return layout.narrator if speaker is None else speaker if isinstance(speaker, str) else None
    return None


def _is_role(label: str) -> bool:
    return any(word in ROLES or word.isdecimal() for word in core_of(label))
