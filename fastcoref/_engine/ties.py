"""The hints `must_link` and `cannot_link`: the candidates they name, and the links they refuse or lack."""

from collections.abc import Hashable, Iterator, Mapping

import numpy as np

from fastcoref._core.mentions.candidates import Candidates, Kind, Source
from fastcoref._document import Span
from fastcoref._engine.scoring import Heads, Reading
from fastcoref._reading.link_hints import LinkHints, Referent
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError


def with_tied(heads: Heads, hints: LinkHints, reading: Reading) -> Heads:
    """What must link has to be a candidate."""
    names = [place for referent in hints.tied() if referent.is_name for place in referent.places]
    heads.add_spans(reading.heads_of(names), Source.FROM_NAMES)
    return heads.with_mentions(sorted({own.places[0] for own in hints.tied() if not own.is_name}))


Given = str | Span


class _Groups:
    """A union-find forest whose sets know which referents they hold."""

    def __init__(self, rivals: Mapping[Given, set[Given]]) -> None:
        self.parents: dict[Hashable, Hashable] = {}
        self.holds: dict[Hashable, set[Given]] = {}
        self._rivals = rivals
        self._parted: set[tuple[Hashable, Hashable]] = set()  # sets only grow, so these stay rivals

    def root(self, node: Hashable) -> Hashable:
        while (parent := self.parents.get(node, node)) != node:
            self.parents[node] = node = self.parents.get(parent, parent)
        return node

    def _by_size(self, one: Hashable, other: Hashable) -> tuple[Hashable, Hashable]:
        """Work on the smaller set alone keeps the total near linear."""
        one, other = self.root(one), self.root(other)
        is_larger = len(self.holds.get(one, ())) >= len(self.holds.get(other, ()))
        return (one, other) if is_larger else (other, one)

    def are_rivals(self, one: Hashable, other: Hashable) -> bool:
        large, small = roots = self._by_size(one, other)
        if large != small and small in self.holds and roots not in self._parted:
            held = self.holds[large]
            if any(not self._rivals[own].isdisjoint(held) for own in self.holds[small] - held):
                self._parted.add(roots)
        return roots in self._parted

    def merge(self, one: Hashable, other: Hashable) -> None:
        """On a tie, the first set's root stays."""
        kept, gone = self._by_size(one, other)
        if kept != gone:
            self.parents[gone] = kept
            if gone in self.holds:
                self.holds[kept] |= self.holds.pop(gone)


class Ties:
    """The hints, matched with a document's candidates."""

    def __init__(self, hints: LinkHints, candidates: Candidates, reading: Reading) -> None:
        self._hints, traits = hints, candidates.array()
        self._heads: list[Span] = traits[["head_start", "head_end"]].tolist()
        self._by_extent: dict[Span, list[int]] = {}
        for number, extent in enumerate(traits[["start", "end"]].tolist()):
            self._by_extent.setdefault(extent, []).append(number)
        self._kinds, self._genders = traits["kind"], traits["gender"]
        self._by_token: dict[int, list[int]] = {}
        for number, head in enumerate(self._heads):
            for token in range(*head):
                self._by_token.setdefault(token, []).append(number)
        self._mentions = {referent.given: self._match(referent, reading) for referent in hints.referents()}
        self._rivals: dict[Given, set[Given]] = {}
        for one, other in hints.cannot:
            self._rivals.setdefault(one.given, set()).add(other.given)
            self._rivals.setdefault(other.given, set()).add(one.given)
        groups, members = self._seeded(), dict[Hashable, list[int]]()
        for number in sorted(
            {number for referent in hints.tied() for number in self._mentions[referent.given]}
        ):
            members.setdefault(groups.root(number), []).append(number)
        # Each group is led by its first mention that is no pronoun.
        self.groups = [sorted(group, key=self._is_pronoun) for group in members.values()]
        self._refuse_contradictions(groups)

    def _is_pronoun(self, number: int) -> bool:
        return bool(self._kinds[number] == Kind.KIND_PRONOUN)

    def _match(self, referent: Referent, reading: Reading) -> list[int]:
        """A name stands for the mentions of exactly that name, or else for those whose name holds it."""
        exact, loose = [], []
        for (start, end), head in zip(referent.places, reading.heads_of(referent.places), strict=True):
            exact += [] if referent.is_name else self._by_extent.get((start, end), [])
            for number in self._by_token.get(head[0], ()):
                first, last = self._heads[number]
                loose.append(number)
                if referent.is_name:
                    exact += [number] * (start <= first and last <= end)
        return exact or loose

    def _seeded(self) -> _Groups:
        groups = _Groups(self._rivals)
        for given in self._rivals:
            for node in (given, *self._mentions[given]):
                groups.holds.setdefault(node, set()).add(given)
        for one, other in self._hints.must:
            groups.merge(one.given, other.given)
        for referent in self._hints.tied():
            for number in self._mentions[referent.given]:
                groups.merge(referent.given, number)
        return groups

    def _refuse_contradictions(self, groups: _Groups) -> None:
        roots = {given: set(map(groups.root, (given, *self._mentions[given]))) for given in self._rivals}
        for one, other in self._hints.cannot:
            if not roots[one.given].isdisjoint(roots[other.given]):
                raise InputError(
                    f"cannot_link parts {one.given!r} and {other.given!r}, but they name the same mention, "
                    "or must_link joins them. Remove one of these hints."
                )
        hinted = {token for span in self._hints.genders for token in range(*span)}
        for group in self.groups:
            genders = {self._genders[own] for own in group if not hinted.isdisjoint(range(*self._heads[own]))}
            if len(genders) > 1:
                members = set(group)
                tied = (
                    own.given for own in self._hints.tied() if members.intersection(self._mentions[own.given])
                )
                raise InputError(
                    f"must_link joins {' and '.join(map(repr, tied))}, whose genders the hints set apart. "
                    "Remove one of these hints."
                )

    def required(self) -> list[int]:
        return [number for group in self.groups for number in group]

    def settled(self) -> list[int]:
        """Pronouns whose referent the hints give, and whose own links therefore do not count."""
        return [number for _, *others in self.groups for number in others if self._is_pronoun(number)]

    def confirmed(self, antecedents: Array) -> list[int]:
        """The mentions whose links the hints ask for too."""
        return [number for group in map(set, self.groups) for number in group if antecedents[number] in group]

    def refused(self, antecedents: Array) -> list[int]:
        """The mentions whose links, taken from left to right, would join what cannot link."""
        groups, refused = self._seeded(), []
        for anaphor in np.flatnonzero(antecedents >= 0).tolist():
            antecedent = int(antecedents[anaphor])
            if groups.are_rivals(antecedent, anaphor):
                refused.append(anaphor)
            else:
                groups.merge(antecedent, anaphor)
        return refused

    def missing_links(self, trees: Array) -> Iterator[tuple[int, int]]:
        """The (mention, antecedent) pairs that join each group's trees. `trees` has each mention's root.

        No tree has the mention of two pairs, and a leader's tree is the one that keeps its root.
        """
        tree_of: list[int] = trees.tolist()
        joined, bridges = _Groups({}), dict[Hashable, list[tuple[int, int]]]()
        for leader, *others in self.groups:
            for number in others:
                if joined.root(tree_of[leader]) != joined.root(tree_of[number]):
                    joined.merge(tree_of[leader], tree_of[number])
                    bridges.setdefault(tree_of[leader], []).append((leader, number))
                    bridges.setdefault(tree_of[number], []).append((number, leader))
        waiting = [tree for tree in bridges if joined.root(tree) == tree]
        while waiting:
            for near, far in bridges.pop(waiting.pop()):
                if tree_of[far] in bridges:
                    yield far, near
                    waiting.append(tree_of[far])
