"""What each choice of a cluster would do to the CoNLL score, all other links staying as they are."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fastcoref._util.arrays import Array
from fastcoref.training._sparse.links import INVALID, Prepared

# About what each metric reaches, which sets the price of a wrong addition.
USUAL_MUC, USUAL_B3, USUAL_CEAF = 0.73, 0.65, 0.5


class Worth(NamedTuple):
    """The three metrics, made linear so that each cluster has its own value. The unit is a right link."""

    per_mention: float
    per_entity: float
    singletons: bool

    @classmethod
    def in_corpus(cls, documents: Sequence[Prepared], singletons: bool) -> "Worth":
        sizes = [len(cluster) for document in documents for cluster in document.example.key]
        n_links = sum(sizes) - len(sizes)
        return cls(n_links / max(sum(sizes), 1), n_links / max(len(sizes), 1), singletons)

    def of(self, cluster: Counter[int], key_sizes: Sequence[int]) -> float:
        """`cluster` counts its mentions by their annotated entities."""
        size = cluster.total()
        if size < (1 if self.singletons else 2):
            return 0.0
        shared = [(count, key_sizes[entity]) for entity, count in cluster.items() if entity != INVALID]
        muc = sum(count - 1 for count, _ in shared) - USUAL_MUC * (size - 1) / 2
        b3 = (sum(count**2 / whole + count**2 / size for count, whole in shared) - USUAL_B3 * size) / 2
        # CEAF pairs an entity with one cluster, which is surely this one if it holds half of the entity.
        match = max(
            (2 * count / (size + whole) for count, whole in shared if 2 * count >= whole), default=0.0
        )
        return muc + self.per_mention * b3 + self.per_entity * (match - USUAL_CEAF / 2)


def gains(document: Prepared, antecedents: Array, offers: Array, worth: Worth) -> list[float]:
    """For each offer, the gain if its anaphor and all that links to it join that cluster."""
    key_sizes = [len(cluster) for cluster in document.example.key]
    parents = [own if own < number else -1 for number, own in enumerate(antecedents.tolist())]
    subtrees = [Counter([gold.entity if gold else INVALID]) for gold in document.matches]
    for number in reversed(range(len(parents))):
        if parents[number] >= 0:
            subtrees[parents[number]].update(subtrees[number])
    roots: list[int] = []
    for number, parent in enumerate(parents):
        roots.append(number if parent < 0 else roots[parent])

    def gain(anaphor: int, root: int) -> float:
        moved = subtrees[anaphor]
        rest = subtrees[root] - moved if root == roots[anaphor] else subtrees[root]
        return worth.of(rest + moved, key_sizes) - worth.of(rest, key_sizes) - worth.of(moved, key_sizes)

    return [
        gain(anaphor, roots[antecedent]) for anaphor, antecedent in offers[["anaphor", "antecedent"]].tolist()
    ]
