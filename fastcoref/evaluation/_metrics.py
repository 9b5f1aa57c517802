"""The coreference metrics, as counts that add up over documents.

MUC, B3, CEAF and BLANC follow the reference scorer (Pradhan et al. 2014; Luo et al. 2014), and LEA follows
Moosavi and Strube (2016). All are computed from one sparse table: how many mentions each key cluster
shares with each response cluster.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import add
from typing import NamedTuple, TypeVar

from fastcoref.evaluation._assignment import Cell, best_pairing

Mention = TypeVar("Mention", bound=Hashable)
Clusters = Iterable[Iterable[Hashable]]


class Tally(NamedTuple):
    """The numerator and denominator of one metric's recall, and of its precision."""

    recalled: float = 0.0
    in_key: float = 0.0
    correct: float = 0.0
    in_response: float = 0.0

    def __add__(self, other: "Tally") -> "Tally":  # type: ignore[override]
        return Tally(*map(add, self, other))

    @property
    def recall(self) -> float:
        return self.recalled / self.in_key if self.in_key else 0.0

    @property
    def precision(self) -> float:
        return self.correct / self.in_response if self.in_response else 0.0

    @property
    def f1(self) -> float:
        total = self.recall + self.precision
        return 2 * self.recall * self.precision / total if total else 0.0


class Counts(NamedTuple):
    """Every metric's tally. `Counts()` is the zero of `+`."""

    muc: Tally = Tally()
    bcub: Tally = Tally()
    ceafe: Tally = Tally()
    mentions: Tally = Tally()
    ceafm: Tally = Tally()
    lea: Tally = Tally()
    links: Tally = Tally()  # BLANC's two halves
    non_links: Tally = Tally()

    def __add__(self, other: "Counts") -> "Counts":  # type: ignore[override]
        return Counts(*map(add, self, other))

    @property
    def conll(self) -> float:
        return (self.muc.f1 + self.bcub.f1 + self.ceafe.f1) / 3

    def to_dict(self) -> dict[str, dict[str, float]]:
        # BLANC averages over the kinds of pair that the key has.
        halves = [tally for tally in (self.links, self.non_links) if tally.in_key]
        return {
            "muc": mean_scores([self.muc]),
            "bcub": mean_scores([self.bcub]),
            "ceafm": mean_scores([self.ceafm]),
            "ceafe": mean_scores([self.ceafe]),
            "blanc": mean_scores(halves or [Tally()]),
            "lea": mean_scores([self.lea]),
            "mentions": mean_scores([self.mentions]),
        }


def mean_scores(tallies: list[Tally]) -> dict[str, float]:
    names = ("recall", "precision", "f1")
    return {name: sum(getattr(tally, name) for tally in tallies) / len(tallies) for name in names}


def partition(clusters: Iterable[Iterable[Mention]], *, singletons: bool = True) -> list[list[Mention]]:
    """Keep the first copy of each mention, and the clusters that are then large enough."""
    least = 1 if singletons else 2
    seen: set[Mention] = set()
    kept = []
    for cluster in clusters:
        fresh = [mention for mention in dict.fromkeys(cluster) if mention not in seen]
        if len(fresh) >= least:
            seen.update(fresh)
            kept.append(fresh)
    return kept


def count_document(
    key: Clusters, response: Clusters, *, singletons: bool = True, conll_only: bool = False
) -> Counts:
    """Compare two clusterings. `conll_only` counts just MUC, B3, CEAF-e and mentions, for tuning loops."""
    key_clusters = partition(key, singletons=singletons)
    response_clusters = partition(response, singletons=singletons)
    owner = {mention: number for number, cluster in enumerate(key_clusters) for mention in cluster}
    shared = Counter(
        (owner[mention], number)
        for number, cluster in enumerate(response_clusters)
        for mention in cluster
        if mention in owner
    )
    table = _Overlaps(shared, [len(c) for c in key_clusters], [len(c) for c in response_clusters])
    return (
        Counts(table.muc(), table.bcub(), table.ceafe(), table.mentions()) if conll_only else table.counts()
    )


def count_with_repeats(key: Sequence[Sequence[Hashable]], response: Sequence[Sequence[Hashable]]) -> Counts:
    """Compare as the reference scorer does, which lets a mention stand more than once.

    It drops only the response's later copies of a key mention. All other copies count in their clusters'
    sizes, and MUC and B3 look a key mention up in the last cluster that has it.
    """
    if all(len(set(chain(*side))) == sum(map(len, side)) for side in (key, response)):
        return count_document(key, response)
    in_key = _clusters_by_mention(key)
    seen: set[Hashable] = set()
    kept = []
    for cluster in response:
        fresh = []
        for mention in cluster:
            if mention not in seen:
                fresh.append(mention)
            if mention in in_key:
                seen.add(mention)
        if fresh:
            kept.append(fresh)
    in_response = _clusters_by_mention(kept)
    sizes = [len(cluster) for cluster in key], [len(cluster) for cluster in kept]
    found = [(in_key[mention], own[0]) for mention, own in in_response.items() if mention in in_key]
    last = _Overlaps(Counter((ks[-1], r) for ks, r in found), *sizes)
    copies = _Overlaps(Counter((k, r) for ks, r in found for k in ks), *sizes)
    shared = _Overlaps(Counter((k, r) for ks, r in found for k in set(ks)), *sizes)
    products = [(cell, n * shared.shared[cell]) for cell, n in last.shared.items()]
    bcub = last.per_mention(*(sum(n / sizes[side][cell[side]] for cell, n in products) for side in (0, 1)))
    mentions = Tally(len(found), len(in_key), len(found), len(in_response))
    ours, theirs = list(in_key.values()), list(in_response.values())
    linked = _linked([[(k, r) for k in set(ks)] for ks, r in found])
    # A mention that stands in two clusters is apart from every other, and from itself.
    apart = _Overlaps(
        Counter((ks[0] if len(set(ks)) == 1 else ~n, r) for n, (ks, r) in enumerate(found)), [], []
    )
    both = apart.non_links().correct
    links, non_links = (
        Tally(n, count(ours), n, count(theirs)) for n, count in ((linked, _linked), (both, _unlinked))
    )
    return Counts(last.muc(), bcub, copies.ceafe(), mentions, copies.ceafm(), shared.lea(), links, non_links)


def _clusters_by_mention(clusters: Sequence[Sequence[Hashable]]) -> dict[Hashable, list[int]]:
    numbers: dict[Hashable, list[int]] = {}
    for number, cluster in enumerate(clusters):
        for mention in cluster:
            numbers.setdefault(mention, []).append(number)
    return numbers


def _linked(mentions: Sequence[Sequence[Hashable]]) -> int:
    """The pairs that share a cluster, given each mention's clusters. Two copies in one cluster are a pair."""
    kinds = Counter(map(frozenset, mentions))
    sizes = Counter(cluster for clusters in mentions for cluster in set(clusters))
    repeated: dict[Hashable, list[frozenset[Hashable]]] = defaultdict(list)
    for kind in (kind for kind in kinds if len(kind) > 1):
        for cluster in kind:
            repeated[cluster].append(kind)
    surplus = 0  # twice what the clusters' own pairs count more than once
    for kind, size in kinds.items():
        if len(kind) > 1:
            for other, common in Counter(other for cluster in kind for other in repeated[cluster]).items():
                surplus += (common - 1) * size * (kinds[other] - (other == kind))
    doubled = sum(len(set(clusters)) < len(clusters) for clusters in mentions)
    return sum(map(_pairs, sizes.values())) - surplus // 2 + doubled


def _unlinked(mentions: Sequence[Sequence[Hashable]]) -> int:
    alone = Counter(clusters[0] for clusters in mentions if len(set(clusters)) == 1)
    return _pairs(len(mentions)) - sum(map(_pairs, alone.values())) + len(mentions) - alone.total()


def _pairs(size: int) -> int:
    return size * (size - 1) // 2


@dataclass
class _Overlaps:
    shared: Mapping[Cell, int]  # by key cluster and response cluster
    key_sizes: list[int]
    response_sizes: list[int]

    def per_mention(self, recalled: float, correct: float) -> Tally:
        return Tally(recalled, sum(self.key_sizes), correct, sum(self.response_sizes))

    def counts(self) -> Counts:
        conll = (self.muc(), self.bcub(), self.ceafe(), self.mentions())
        return Counts(*conll, self.ceafm(), self.lea(), self.links(), self.non_links())

    def mentions(self) -> Tally:
        found = sum(self.shared.values())
        return self.per_mention(found, found)

    def muc(self) -> Tally:
        links = sum(self.shared.values()) - len(self.shared)
        key, response = self.key_sizes, self.response_sizes
        return Tally(links, sum(key) - len(key), links, sum(response) - len(response))

    def bcub(self) -> Tally:
        return self.per_mention(
            sum(n * n / self.key_sizes[k] for (k, _), n in self.shared.items()),
            sum(n * n / self.response_sizes[r] for (_, r), n in self.shared.items()),
        )

    def ceafm(self) -> Tally:
        best = sum(self.shared[cell] for cell in best_pairing(self.shared))
        return self.per_mention(best, best)

    def ceafe(self) -> Tally:
        key, response = self.key_sizes, self.response_sizes
        similarity = {(k, r): 2 * n / (key[k] + response[r]) for (k, r), n in self.shared.items()}
        best = sum(similarity[cell] for cell in best_pairing(similarity))
        return Tally(best, len(key), best, len(response))

    def lea(self) -> Tally:
        recalled = correct = 0.0
        for (k, r), n in self.shared.items():
            key_size, response_size = self.key_sizes[k], self.response_sizes[r]
            if key_size == response_size == 1:  # a singleton has one link, to itself
                recalled += 1
                correct += 1
            elif n > 1:
                recalled += key_size * _pairs(n) / _pairs(key_size)
                correct += response_size * _pairs(n) / _pairs(response_size)
        return self.per_mention(recalled, correct)

    def links(self) -> Tally:
        both = sum(map(_pairs, self.shared.values()))
        return Tally(both, sum(map(_pairs, self.key_sizes)), both, sum(map(_pairs, self.response_sizes)))

    def non_links(self) -> Tally:
        by_key: Counter[int] = Counter()
        by_response: Counter[int] = Counter()
        for (k, r), n in self.shared.items():
            by_key[k] += n
            by_response[r] += n
        # Of the pairs of shared mentions, those that neither side links: by inclusion and exclusion.
        both = _apart(by_key.values()) - sum(map(_pairs, by_response.values()))
        both += sum(map(_pairs, self.shared.values()))
        return Tally(both, _apart(self.key_sizes), both, _apart(self.response_sizes))


def _apart(sizes: Iterable[int]) -> int:
    """The number of pairs of mentions that lie in different clusters."""
    listed = list(sizes)
    return _pairs(sum(listed)) - sum(map(_pairs, listed))
