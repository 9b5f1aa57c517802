"""COPA: mentions become a hypergraph of relations, which is partitioned into clusters."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fastcoref._core.clusters.output import mention_rows
from fastcoref._core.copa.consistency import split_clashes
from fastcoref._core.copa.hypergraph import N_CONTEXTS, build_edges
from fastcoref._core.copa.relations import RELATIONS, detect_mentions
from fastcoref._core.mentions.heads import Heads
from fastcoref._core.mentions.mentions import Mentions
from fastcoref._core.sparse.boundaries import Boundaries
from fastcoref._core.sparse.linker import SCORE_ONE
from fastcoref._core.text.analysis import Analysis
from fastcoref._engine.decoding import Linked
from fastcoref._explanation import Edges
from fastcoref._store.settings import CopaSettings, read_settings
from fastcoref._util.arrays import Array, Arrays, damaged, require

COPA_METHODS = ("copa", "copa-paper")
TABLE_SHAPE = (len(RELATIONS), N_CONTEXTS)
ALL_RELATIONS = (1 << len(RELATIONS)) - 1


def noun_phrases(text: Analysis) -> Heads:
    """The candidates of the published system, which learns nothing about mentions."""
    heads = Heads(text)
    heads.add_noun_phrases()
    heads.add_named_entities()
    return heads


class Vertices(NamedTuple):
    """A document's candidates. They are chosen by head score, or else by rule."""

    found: Mentions
    head_scores: Array | None = None

    def kept(self, head_offset: float) -> Array:
        if self.head_scores is None:
            return detect_mentions(self.found).view(np.uint8)
        return (self.head_scores > -round(head_offset * SCORE_ONE)).astype(np.uint8)


@dataclass(frozen=True)
class Copa:
    table: Array  # the weight of each relation in each context
    settings: CopaSettings
    boundaries: Boundaries
    singletons: bool
    relations: int = ALL_RELATIONS  # a bit for each relation in use

    @classmethod
    def read(
        cls,
        method: str,
        arrays: Arrays,
        metadata: Mapping[str, Any],
        boundaries: Boundaries,
        singletons: bool,
    ) -> "Copa":
        table = require(arrays, f"{method}.weights", np.float64, TABLE_SHAPE)
        settings = read_settings(CopaSettings, metadata.get(method))
        if not ((table > 0) & (table <= 1)).all():
            raise damaged(f"a weight of {method} is not above 0 and at most 1")
        if min(settings.alpha, settings.beta, settings.distance_decay) < 0:
            raise damaged(f"a setting of {method} is negative")
        return cls(table, settings, boundaries, singletons)

    def edges(self, vertices: Vertices) -> tuple[Edges, Array]:
        """Also the context in which each member joined its edge."""
        rules = {**vars(self.settings), "relations": self.relations}
        kept = vertices.kept(self.settings.head_offset)
        *edges, contexts = build_edges(vertices.found, kept, self.table, rules)
        return Edges(*edges), contexts

    def partition(self, n_vertices: int, edges: Edges) -> Array:
        from fastcoref._engine.partition import Hypergraph, partition  # LAPACK is slow to import

        graph = Hypergraph(n_vertices, edges.bounds, edges.members, edges.weights)
        return partition(graph, self.settings.alpha, self.settings.beta)

    def link(self, vertices: Vertices) -> Linked:
        found, kept = vertices.found, vertices.kept(self.settings.head_offset)
        edges, _ = self.edges(vertices)
        parts = self.partition(len(found), edges)
        clusters, antecedents = split_clashes(
            found, kept, parts, edges.bounds, edges.members, edges.weights, self.singletons
        )
        return Linked.unranked(clusters, antecedents, self.singletons)._replace(edges=edges)

    def extents(self, found: Mentions, linked: Linked) -> tuple[Array, Array, Array]:
        # A mention that is not to be widened keeps its whole phrase in the tree.
        learned = self.settings.learned_boundaries
        return self.boundaries.extents(
            found, linked.clusters if learned else np.full_like(linked.clusters, -1)
        )

    def rows(self, vertices: Vertices) -> Array:
        """The mentions, without confidences."""
        linked = self.link(vertices)
        starts, ends, _ = self.extents(vertices.found, linked)
        return mention_rows(
            vertices.found, linked.clusters, linked.antecedents, starts, ends, self.singletons
        )
