"""One document's named entities, each with the key by which it joins those of other documents."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from fastcoref._core.base.symbols import Tag
from fastcoref._core.marks.aliases import acronyms_of, core_of, is_acronym, plain, shortens
from fastcoref._core.mentions.candidates import Form
from fastcoref._core.text.lexicon import NounClass
from fastcoref._core.text.words import COMPANY_ENDINGS, COURTESIES, OFFICES
from fastcoref._layout import Layout
from fastcoref._mentions.naming import Name, names_in
from fastcoref._util.arrays import Array

_PERSON, _PLACE = NounClass.CLASS_PERSON, NounClass.CLASS_PLACE
_MODIFIERS = (Tag.TAG_DT, Tag.TAG_JJ, Tag.TAG_VBN, Tag.TAG_POS, Tag.TAG_CD, Tag.TAG_PRP_POSSESSIVE)
_OPENING_MARKS = ('"', "“", "‘")
BODIES = (_PLACE, NounClass.CLASS_ORGANISATION)
NO_ENTITIES = (NounClass.CLASS_DATE, NounClass.CLASS_QUANTITY)
_TITLES = COURTESIES | OFFICES
MOST_RIVALS = 8  # a word of more names than this tells none of them


@dataclass(slots=True)
class Local:
    name: str
    noun_class: int
    n_mentions: int
    names: list[tuple[Name, int | None]]  # each with its cluster
    key: str = ""
    is_fixed: bool = False  # the user's table gave its name
    core: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        self.core = core_of(self.name)


def alias_key(name: str) -> str:
    return " ".join(name.casefold().split())


def _found(layout: Layout, rows: Array) -> list[Local]:
    named_here, forms, found, taken, end = names_in(layout, rows), rows["form"].tolist(), [], set[int](), 0
    for cluster, size in Counter(rows["cluster"].tolist()).items():
        start, end = end, end + size
        name, _, borne = named_here.of_cluster(layout, rows, start, end)
        names = [(own_name, cluster) for own_name in borne if own_name and own_name.start not in taken]
        if name and (names or not any(borne)):
            taken.update(token for own_name, _ in names for token in range(own_name.start, own_name.end))
            votes = [own_name.noun_class for own_name, _ in names]
            votes += [
                _PERSON for form in forms[start:end] if form in (Form.FORM_I, Form.FORM_HE, Form.FORM_SHE)
            ]
            found.append(Local(name, max(set(votes), key=votes.count), size, list(dict.fromkeys(names))))
    found += [
        Local(own.text, own.noun_class, 1, [(own, None)]) for own in named_here.all if own.start not in taken
    ]
    named = (own for own in found if len(own.name) > 1 and not COMPANY_ENDINGS.issuperset(own.core))
    return [own for own in named if own.noun_class not in NO_ENTITIES]


def _is_too_vague(own: Local, layout: Layout) -> bool:
    """Whether another document may well mean somebody or something else by it."""
    if own.names and all(name.is_cut for name, _ in own.names):
        return True
    if len(own.core) > 1:
        is_titled = own.noun_class == _PERSON and own.core[0] in _TITLES and own.core[1] == "of"
        return is_titled or own.core[-1] in OFFICES
    if own.noun_class == _PERSON or not own.names:
        return not is_acronym(own.name) or not own.names
    name = own.names[0][0]
    before = "".join(layout.words(max(name.start - 1, 0), name.start)).lower()
    if before in _OPENING_MARKS:  # many works share a title of one word
        return True
    if name.is_common:  # "the Council", but not "Apple"
        is_modified = name.start > 0 and layout.notes.tokens["tag"][name.start - 1] in _MODIFIERS
        return not is_acronym(own.name) and (is_modified or own.noun_class not in BODIES)
    return own.noun_class != _PLACE and bool(layout.notes.tokens["sex"][name.end - 1])


def _fuller(own: Local, holders: Mapping[str, list[Local]]) -> Local | None:
    """The one name of this document that a surname, a first name or an acronym shortens."""
    if len(rivals := holders.get(own.core[0], [])) > MOST_RIVALS or not rivals:
        return None
    if not is_acronym(own.name):
        if own.names and own.names[0][1] is not None:  # the resolver has kept the two apart
            return None
        if plain(own.name.split()[0]) in COURTESIES:
            return None
        rivals = [other for other in rivals if other.noun_class == _PERSON == own.noun_class]
    rivals = [other for other in rivals if shortens(own.name, other.name)]
    return rivals[0] if len({other.core for other in rivals}) == 1 else None


def locals_in(layout: Layout, rows: Array, document_id: object, table: Mapping[str, str]) -> list[Local]:
    found, holders, digest = _found(layout, rows), dict[str, list[Local]](), ""
    found = [part for own in found for part in _overruled(own, table)] if table else found
    has_acronyms = any(own.name.isupper() for own in found)
    for own in found:
        if own.is_fixed or len(own.core) > 1:
            for word in {*own.core, *acronyms_of(own.core)} if has_acronyms else set(own.core):
                holders.setdefault(word, []).append(own)
        if own.is_fixed:
            own.key = " ".join(own.core) if len(own.core) > 1 else f"={alias_key(own.name)}"
        elif _is_too_vague(own, layout):
            digest = digest or hashlib.sha256(ascii((document_id, layout.text)).encode()).hexdigest()[:16]
            own.key = f"{digest}:{alias_key(own.name)}"
        elif is_acronym(own.name):  # "APEX" is not Apex
            own.key = own.core[0].upper()
        else:  # "Mrs. John Lee" is not John Lee
            own.key = " ".join(("mrs", *own.core) if own.name.startswith("Mrs") else own.core)
    for own in found:
        if len(own.core) == 1 and not own.is_fixed and (fuller := _fuller(own, holders)):
            own.key, own.name, own.noun_class, own.is_fixed = (
                fuller.key,
                fuller.name,
                fuller.noun_class,
                fuller.is_fixed,
            )
    return found


def _overruled(own: Local, table: Mapping[str, str]) -> list[Local]:
    """Where the table sends a cluster's names different ways, the rest goes with its usual name."""
    sent = [table.get(alias_key(name.text)) for name, _ in own.names]
    main = table.get(alias_key(own.name)) or next(filter(None, sent), None)
    if main is None:
        return [own]
    parts = {main: Local(main, own.noun_class, own.n_mentions, [], is_fixed=True)}
    for entry, target in zip(own.names, sent, strict=True):
        if target not in (None, main):
            assert target is not None
            parts.setdefault(target, Local(target, entry[0].noun_class, 0, [], is_fixed=True)).n_mentions += 1
            parts[main].n_mentions -= 1
        parts[target or main].names.append(entry)
    return list(parts.values())
