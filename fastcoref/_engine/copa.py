"""COPA: mentions become a hypergraph of relations, which is partitioned into clusters."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastcoref._core.copa.consistency import split_clashes
from fastcoref._core.copa.hypergraph import N_CONTEXTS, build_edges
from fastcoref._core.copa.relations import RELATIONS, detect_mentions
from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._core.mentions.mentions import Mentions
from fastcoref._engine.linking import Demands, Linked
from fastcoref._engine.scoring import Scored
from fastcoref._engine.sparse import mentions_of
from fastcoref._explanation import Edges
from fastcoref._store.settings import CopaSettings, read_settings
from fastcoref._util.arrays import Array, Arrays, damaged, require

BY_RULE = {"copa": False, "copa-paper": True}  # for each method, whether it learns nothing about mentions
TABLE_SHAPE = (len(RELATIONS), N_CONTEXTS)
LEAST_WEIGHT = 1e-30  # so that distance cannot take one below what the partitioner accepts
ALL_RELATIONS = (1 << len(RELATIONS)) - 1


@dataclass(frozen=True)
class Copa:
    table: Array  # the weight of each relation in each context
    settings: CopaSettings
    singletons: bool
    by_rule: bool
    relations: int = ALL_RELATIONS  # a bit for each relation in use

    @classmethod
    def read(cls, method: str, arrays: Arrays, metadata: Mapping[str, Any], singletons: bool) -> "Copa":
        table = require(arrays, f"{method}.weights", np.float64, TABLE_SHAPE)
        settings = read_settings(CopaSettings, metadata.get(method))
        if not ((table >= LEAST_WEIGHT) & (table <= 1)).all():
            raise damaged(f"a weight of {method} is not from {LEAST_WEIGHT} to 1")
        if min(settings.alpha, settings.beta, settings.distance_decay) < 0:
            raise damaged(f"a setting of {method} is negative")
        return cls(table, settings, singletons, BY_RULE[method])

    def kept(self, scored: Scored, demands: Demands) -> Array:
        """A flag for each candidate that is a vertex."""
        if self.by_rule and not demands.mentions_given:
            return detect_mentions(mentions_of(scored)).view(np.uint8)
        least = -round(self.settings.head_offset * SCORE_ONE)
        return (demands.head_scores(scored.head_scores) > least).astype(np.uint8)

    def edges(self, found: Mentions, kept: Array) -> tuple[Edges, Array]:
        """Also the context in which each member joined its edge."""
        rules = {**vars(self.settings), "relations": self.relations}
        *edges, contexts = build_edges(found, kept, self.table, rules)
        return Edges(*edges), contexts

    def partition(self, n_vertices: int, edges: Edges) -> Array:
        from fastcoref._engine.partition import Hypergraph, partition  # LAPACK is slow to import

        graph = Hypergraph(n_vertices, edges.bounds, edges.members, edges.weights)
        return partition(graph, self.settings.alpha, self.settings.beta)

    def link(self, scored: Scored, demands: Demands) -> Linked:
        found, kept = mentions_of(scored), self.kept(scored, demands)
        edges, _ = self.edges(found, kept)
        parts = self.partition(len(found), edges)
        clusters, antecedents = split_clashes(
            found, kept, parts, edges.bounds, edges.members, edges.weights, self.singletons
        )
        linked = Linked.unranked(clusters, antecedents, self.singletons)
        return linked._replace(edges=edges, widened=self.settings.learned_boundaries)
