"""A corpus's named entities, merged across its documents."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from fastcoref._answers.local_entities import alias_key, joined_people, locals_in
from fastcoref._core.clusters.output import ENTITY_TYPES
from fastcoref._core.marks.aliases import acronyms_of, core_of, is_acronym
from fastcoref._core.text.lexicon import NounClass
from fastcoref._layout import Layout
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError, UsageError

# Initials also match by chance. About this many letters open words equally often, so a corpus of N long names
# has N / 15**3 that fit any acronym of three letters.
USUAL_INITIALS, MOST_BY_CHANCE = 15, 0.05
USUAL_SHARE, LEAST_USES = 0.9, 5  # of an acronym's uses beside an expansion

Occurrence = dict[str, Any]


@dataclass(slots=True)
class _Entity:
    n_mentions: int = 0
    n_documents: int = 0
    aliases: dict[str, int] = field(default_factory=dict)
    votes: dict[tuple[str, int], int] = field(default_factory=dict)  # for a name with a class
    fixed: str | None = None

    def winner(self, part: int) -> Any:
        """Ties go by value, so that the order of the documents does not matter."""
        if len(self.votes) == 1:  # as most have
            return next(iter(self.votes))[part]
        counts: dict[Any, int] = {}
        for vote, count in self.votes.items():
            counts[vote[part]] = counts.get(vote[part], 0) + count
        return max(counts, key=lambda value: (counts[value], value))


def _add(counts: dict[Any, int], key: Any, count: int = 1) -> None:
    counts[key] = counts.get(key, 0) + count


def _table_of(aliases: Any) -> dict[str, str]:
    if not isinstance(aliases, Mapping):
        raise UsageError(
            f'aliases must be a dictionary such as {{"UN": "United Nations"}}, not {type(aliases).__name__}.'
        )
    table: dict[str, str] = {}
    for alias, name in aliases.items():
        if not all(isinstance(own, str) and core_of(own) for own in (alias, name)):
            raise InputError(f"An alias and its name must both be words, not {alias!r:.80} and {name!r:.80}.")
        if table.setdefault(alias_key(alias), name) != name:
            raise InputError(f"The aliases give {alias!r:.80} two names. Remove one.")
    return {alias_key(name): name for name in table.values()} | table


class Register:
    """Its memory grows with the entities alone. Call `add` for each result, and then `close`."""

    def __init__(self, aliases: Mapping[str, str] | None = None) -> None:
        self._table = {} if aliases is None else _table_of(aliases)
        self._entities: dict[str, _Entity] = {}
        self._merged: dict[str, str] = {}
        self._n_results = 0

    def add(self, layout: Layout, rows: Array, own_id: object) -> list[tuple[str, Occurrence]]:
        """Each occurrence, with a key for `id_of`."""
        seen, found = set(), []
        document, self._n_results = self._n_results if own_id is None else own_id, self._n_results + 1
        starts, ends = layout.token_starts.tolist(), layout.token_ends.tolist()
        for local in locals_in(layout, rows, own_id, self._table):
            entity = self._entities.get(local.key) or self._entities.setdefault(local.key, _Entity())
            entity.n_mentions += local.n_mentions
            entity.n_documents += local.key not in seen
            entity.fixed = min(local.name, entity.fixed or local.name) if local.is_fixed else entity.fixed
            seen.add(local.key)
            _add(entity.votes, (local.name, local.noun_class), len(local.names) or 1)
            for name, cluster in local.names:
                _add(entity.aliases, name.text)
                span = {"start": starts[name.start], "end": ends[name.end - 1]}
                found.append((local.key, {"document": document, "cluster": cluster, **span}))
        return sorted(found, key=lambda own: own[1]["start"])

    def close(self) -> None:
        for key, joined in joined_people(self._entities, keeps_marks=False).items():
            if joined != key:
                self._merge(key, joined)
        for acronym, key in list(self._usual_expansions()):
            self._merge(acronym, key)

    def _usual_expansions(self) -> Iterator[tuple[str, str]]:
        """Of the acronyms that some documents spell out and others do not."""
        entities, documented = self._entities, dict[str, Counter[str]]()
        long = [key for key in entities if " " in key and ":" not in key]
        for key in long:
            for alias, uses in entities[key].aliases.items():
                acronym = alias.replace(".", "")
                fits = is_acronym(alias) and acronym.lower() in acronyms_of(tuple(key.split()))
                if fits and acronym in entities and entities[key].winner(1) != NounClass.CLASS_PERSON:
                    documented.setdefault(acronym, Counter())[key] += uses
        for acronym, keys in documented.items():
            [(key, uses)] = keys.most_common(1)
            is_telling = len(long) < MOST_BY_CHANCE * USUAL_INITIALS ** len(acronym) or uses >= LEAST_USES
            if is_telling and uses >= USUAL_SHARE * keys.total() and is_acronym(entities[acronym].winner(0)):
                yield acronym, key

    def _merge(self, key: str, into: str) -> None:
        part, whole = self._entities.pop(key), self._entities.setdefault(into, _Entity())
        self._merged[key] = into
        whole.n_mentions += part.n_mentions
        whole.n_documents += part.n_documents
        whole.aliases = dict(Counter(whole.aliases) + Counter(part.aliases))
        if not is_acronym(key):  # the row goes by the expansion
            whole.votes = dict(Counter(whole.votes) + Counter(part.votes))

    def id_of(self, key: str) -> str:
        """It starts with a letter, so that no spreadsheet takes it for a number."""
        return "n" + hashlib.sha256(ascii(self._merged.get(key, key)).encode()).hexdigest()[:15]

    def rows(self) -> Iterator[dict[str, Any]]:
        """The most mentioned first."""
        for key in sorted(self._entities, key=lambda key: (-self._entities[key].n_mentions, key)):
            entity = self._entities[key]
            yield {
                "id": self.id_of(key),
                "name": entity.fixed or entity.winner(0),
                "type": ENTITY_TYPES[entity.winner(1)],
                "aliases": dict(sorted(entity.aliases.items(), key=lambda item: (-item[1], item[0]))),
                "n_mentions": entity.n_mentions,
                "n_documents": entity.n_documents,
            }
