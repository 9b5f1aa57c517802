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
    stripped: str | None = None  # `plain_text`, which the pickles of 0.2.0 lack
    names: dict[str, float] = {}  # noqa: RUF012 (only those pickles share it)

    @property
    def plain_text(self) -> str:
        """`resolved_text` without its markup. Code and the rows of tables are kept."""
        if self.stripped is not None:
            return self.stripped
        from fastcoref._reading.markup.page import page_of

        markup = self.clusters[0].mentions[0]._layout.markup if self.clusters else None
        return page_of(self.resolved_text, markup.language if markup else "none").shown.text

    def _mentions(self) -> list[list[Mention]]:
        """Those of each cluster that lie whole in it."""
        groups = []
        for cluster in self.clusters:
            bounds = (
                bisect_left(cluster.mentions, own, key=attrgetter("start")) for own in (self.start, self.end)
            )
            groups.append([own for own in cluster.mentions[slice(*bounds)] if own.end <= self.end])
        return list(filter(None, groups))
