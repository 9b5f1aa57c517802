"""Replaces every name of some entities, and says where their words are left."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from fastcoref._answers.rewriting.guard import Guard
from fastcoref._document import Span
from fastcoref._layout import Layout
from fastcoref._mentions import Cluster
from fastcoref._names.finding import names_in
from fastcoref._names.words import PARTICLES, core_of, shortens
from fastcoref._renaming import Renamed
from fastcoref.errors import UsageError

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t]+([^<>\r\n]*[^\s<>])")
_LETTERS = re.compile(r"(?:[^\W\d_]|[\xad\u0300-\u036f])+")
SMALL_WORDS = PARTICLES | {"of", "the", "and", "for"}


class _Target(NamedTuple):
    new: str
    names: list[str]
    clusters: list[Cluster]

    def has(self, name: str) -> bool:
        return any(shortens(name, own) for own in self.names)


def _target(key: Any, new: Any, clusters: list[Cluster], by_name: dict[str, list[Cluster]]) -> _Target:
    if not isinstance(new, str):
        raise UsageError(f"The new name for {key!r:.80} must be a string, not {type(new).__name__}.")
    if isinstance(key, Cluster):
        if key.id >= len(clusters) or key.mentions != clusters[key.id].mentions:
            raise UsageError(f"{key!r} belongs to another result. Give one of this result's clusters.")
        own, names = [clusters[key.id]], []
    elif isinstance(key, str) and core_of(key):
        own, names = by_name.get(" ".join(key.casefold().split()), []), [key]
    else:
        raise UsageError(f"rename takes clusters and names, not {key!r:.80}.")
    return _Target(new, [*names, *(name for cluster in own for name in cluster.aliases)], own)


class _Renaming:
    def __init__(self, layout: Layout, clusters: list[Cluster], targets: list[_Target]) -> None:
        self.layout, self.clusters, self.targets = layout, clusters, targets
        self.by_word: dict[str, list[_Target]] = {}
        for target in targets:
            for word in {word for name in target.names for word in core_of(name)} - SMALL_WORDS:
                self.by_word.setdefault(word, []).append(target)

    def owner(self, name: str) -> _Target | None:
        """The one target that may be meant. Of two that share a surname, neither has it."""
        near = {id(own): own for word in core_of(name) for own in self.by_word.get(word, ())}.values()
        exact = [own for own in near if name.casefold() in map(str.casefold, own.names)]
        fitting = exact or [own for own in near if own.has(name)]
        return fitting[0] if len({own.new for own in fitting}) == 1 else None

    def claims(self) -> Iterator[tuple[Span, _Target | None]]:
        """The tokens of names, the surest first. None keeps one for somebody else."""
        layout, chosen = self.layout, {own.id: target for target in self.targets for own in target.clusters}
        for start, end in layout.labels:
            yield (start, end - 1), self.owner(layout.spelled(start, end - 1))
        for cluster in sorted(self.clusters, key=lambda own: own.id not in chosen):
            target = chosen.get(cluster.id) or (self.owner(cluster.name) if cluster.name else None)
            yield from (((name.start, name.end), target) for name in cluster._naming.borne if name and target)
            if target is None and cluster.name:
                own = (name for name in cluster._naming.borne if name and shortens(name.text, cluster.name))
                yield from (((name.start, name.end), None) for name in own if self.is_another(cluster.name))
        for name in names_in(layout).all:
            if (target := self.owner(name.text)) or self.is_another(name.text):
                yield (name.start, name.end), target
        words, start = layout.words(), 0
        while start < len(words):  # what the tagger missed
            end = start
            while end < len(words) and words[end][0].isupper() and words[end].casefold() in self.by_word:
                end += 1
            if end > start and len(words[start]) > 1:
                yield (start, end), self.owner(layout.spelled(start, end))
            start = max(end, start + 1)

    def is_another(self, name: str) -> bool:
        return len(core_of(name)) > 1 and self.owner(name) is None

    def edits(self) -> Iterator[tuple[int, int, str]]:
        """Markup inside a name stays."""
        layout, guard, taken = self.layout, Guard(self.layout), set[int]()
        for (start, end), target in self.claims():
            if start < end and taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                if target is not None and not guard.is_frozen(start, end):
                    spans = [layout.to_characters((token, token + 1)) for token in range(start, end)]
                    yield (*spans[0], guard.escaped(target.new, start))
                    for (_, gap), (first, last) in pairwise(spans):
                        yield (first if layout.text[gap:first].strip() else gap), last, ""
        if (
            layout.markup is not None and layout.markup.language == "webvtt"
        ):  # a voice that goes on is not read
            for voice in _VOICE.finditer(layout.text):
                if not range(*layout.tokens_at(voice.span(1))) and (target := self.owner(voice[1])):
                    yield (*voice.span(1), guard.escaped(target.new, 0))

    def leftovers(self, text: str, new_spans: set[Span]) -> list[Span]:
        """In any case or number, and also where an address runs words or initials together."""
        names = {name for target in self.targets for name in target.names}
        words = {_bare(word) for word in self.by_word if len(word) > 1}
        for core in filter(lambda own: len(own) > 1, map(core_of, names)):
            first, last = _bare(core[0]), _bare(core[-1])
            words |= {first + last, last + first, first[:1] + last, first + last[:1]}
        parts = (_LETTERS.findall(word) for name in names for word in name.split())
        words |= {_bare("".join(own)) for own in parts if len(own) > 1}  # "oneil"
        words |= {word + ending for word in words if len(word) > 2 for ending in ("s", "es")}
        inside = {place for span in new_spans for place in range(*span)}
        return [
            own.span()
            for own in _LETTERS.finditer(text)
            if _bare(own[0]) in words and own.start() not in inside
        ]


def _bare(word: str) -> str:
    return (
        word.lower()
        if word.isascii()
        else "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word.casefold())))
    )


def renamed(layout: Layout, clusters: list[Cluster], names: Mapping[Any, str]) -> Renamed:
    if not isinstance(names, Mapping):
        raise UsageError(
            f'rename takes a dictionary such as {{"Ann Berg": "P1"}}, not {type(names).__name__}.'
        )
    by_name: dict[str, list[Cluster]] = {}
    for cluster in clusters:
        for alias in cluster.aliases:
            by_name.setdefault(alias.casefold(), []).append(cluster)
    renaming = _Renaming(layout, clusters, [_target(*item, clusters, by_name) for item in names.items()])
    pieces, new_spans, position, length = [], set(), 0, 0
    for start, end, new in sorted(renaming.edits()):
        if start >= position:
            pieces += [layout.text[position:start], new]
            length += start - position + len(new)
            new_spans.add((length - len(new), length))
            position = end
    text = "".join([*pieces, layout.text[position:]])
    return Renamed(text, renaming.leftovers(text, new_spans))
