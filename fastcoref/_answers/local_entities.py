"""One document's named entities, each with the key by which it joins those of other documents."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from fastcoref._answers.titles import TITLES, sex_of_titles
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
_ENDINGS = COMPANY_ENDINGS | {"company", "corporation", "incorporated", "limited"}
_JOB = re.compile(r"C[EFOT]O|[ES]?VP")
_WORD = re.compile(r"[^\W_]+")
_BETWEEN_NAME_AND_ACRONYM = 4  # tokens, as in `Board (the "RSB")`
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
        if self.noun_class != _PERSON and not is_acronym(self.name):  # King Street is not Queen Street
            words = _WORD.findall(self.name.casefold())
            while len(words) > 1 and words[-1] in _ENDINGS:
                words.pop()
            self.core = tuple(words)


def _persons_key(own: Local) -> str:
    """The name, and after bars what may tell two of its bearers apart: a title's sex, and middle initials."""
    first, *middle, last = own.core
    name = [first, *(word for word in middle if len(word) > 1), last]
    name = ["mrs", *name] if own.name.startswith("Mrs") else name  # "Mrs. John Lee" is not John Lee
    titles = {plain(used.text.split()[0]) for used, _ in own.names}.difference(own.core)
    initials = "".join(word for word in middle if len(word) == 1)
    return f"{' '.join(name)}|{sex_of_titles(titles) or ''}|{initials}"


def joined_people(keys: Iterable[str], *, keeps_marks: bool) -> dict[str, str]:
    """Where each person's key belongs. A title or an initial keeps people apart only if another competes."""
    by_name: dict[str, dict[str, list[str]]] = {}
    for key in keys:
        if "|" in key and key[0] != "=" and ":" not in key:
            name, *marks = key.split("|")
            by_name.setdefault(name, {})[key] = marks
    joined = {}
    for name, bearers in by_name.items():
        seen = [set(column) - {""} for column in zip(*bearers.values(), strict=True)]
        agreed = [min(own, default="") if keeps_marks else "" for own in seen]
        for key, marks in bearers.items():
            kept = [mark if len(own) > 1 else one for mark, own, one in zip(marks, seen, agreed, strict=True)]
            joined[key] = "|".join([name, *kept]) if keeps_marks or any(kept) else name
    return joined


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
    return [own for own in named if own.noun_class not in NO_ENTITIES and not _JOB.fullmatch(own.name)]


def _is_too_vague(own: Local, layout: Layout) -> bool:
    """Whether another document may well mean somebody or something else by it."""
    if own.names and all(name.is_cut for name, _ in own.names):
        return True
    if len(own.core) > 1:
        is_titled = own.noun_class == _PERSON and own.core[0] in TITLES and own.core[1] == "of"
        return is_titled or own.core[-1] in OFFICES
    if own.noun_class == _PERSON or not own.names:
        return not is_acronym(own.name) or not own.names
    if plain(own.name.split()[-1]) in _ENDINGS and " " in own.name:
        return False
    name = own.names[0][0]
    before = "".join(layout.words(max(name.start - 1, 0), name.start)).lower()
    if before in _OPENING_MARKS:  # many works share a title of one word
        return True
    if name.is_common:  # "the Council", but not "Apple"
        is_modified = name.start > 0 and layout.notes.tokens["tag"][name.start - 1] in _MODIFIERS
        return not is_acronym(own.name) and (is_modified or own.noun_class not in BODIES)
    return own.noun_class != _PLACE and bool(layout.notes.tokens["sex"][name.end - 1])


def _glosses(found: list[Local], layout: Layout) -> set[frozenset[str]]:
    """Pairs of names of which one explains the other, as in "Rail Safety Board (RSB)"."""
    starting, pairs = {name.start: own.name for own in found for name, _ in own.names}, set()
    for own in found:
        for name, _ in own.names:
            after = range(name.end + 1, name.end + 1 + _BETWEEN_NAME_AND_ACRONYM)
            if other := next(filter(None, map(starting.get, after)), None):
                gap = layout.words(name.end, name.end + 2)
                if gap[0] == "(" or gap == [",", "or"]:
                    pairs.add(frozenset((own.name, other)))
    return pairs


def _fuller(own: Local, holders: Mapping[str, list[Local]], glosses: set[frozenset[str]]) -> Local | None:
    """The one name of this document that a surname, a first name or an acronym shortens."""
    if len(rivals := holders.get(own.core[0], [])) > MOST_RIVALS or not rivals:
        return None
    if not is_acronym(own.name):
        if own.names and own.names[0][1] is not None:  # the resolver has kept the two apart
            return None
        if plain(own.name.split()[0]) in COURTESIES:
            return None
        rivals = [other for other in rivals if other.noun_class == _PERSON == own.noun_class]
    else:  # initials alone also fit by chance
        rivals = [other for other in rivals if frozenset((own.name, other.name)) in glosses]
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
        else:
            own.key = _persons_key(own) if own.noun_class == _PERSON else " ".join(own.core)
    joined = joined_people((own.key for own in found), keeps_marks=True)
    for own in found:
        own.key = joined.get(own.key, own.key)
    short = [own for own in found if len(own.core) == 1 and not own.is_fixed]
    glosses = _glosses(found, layout) if has_acronyms else set()
    fullers = [_fuller(own, holders, glosses) for own in short]
    spelled_out = {
        own.key: full for own, full in zip(short, fullers, strict=True) if is_acronym(own.name) and full
    }
    for own, fuller in zip(short, fullers, strict=True):
        if full := fuller or spelled_out.get(own.key):
            own.key, own.name, own.noun_class, own.is_fixed = (
                full.key,
                full.name,
                full.noun_class,
                full.is_fixed,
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
