"""A stretch of a document that stands alone. Pickles name this module."""

from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from fastcoref._mentions import Cluster, Mention
from fastcoref._rewriting import Replacement


class Passage(NamedTuple):
    start: int
    end: int
    text: str
    resolved_text: str
    replacements: list[Replacement]  # their new offsets index `resolved_text`
    unresolved: list[Mention]
    headings: list[str]
    clusters: list[Cluster]

    def _mentions(self) -> list[list[Mention]]:
        """Those of each cluster that lie whole in it."""
        groups = []
        for cluster in self.clusters:
            bounds = (
                bisect_left(cluster.mentions, own, key=attrgetter("start")) for own in (self.start, self.end)
            )
            groups.append([own for own in cluster.mentions[slice(*bounds)] if own.end <= self.end])
        return list(filter(None, groups))
