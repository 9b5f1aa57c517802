"""What a COPA result's hyperedges say of one cluster."""

from collections.abc import Sequence

import numpy as np

from fastcoref._explanation import Edges, Evidence
from fastcoref._mentions import Mention


class Explainer:
    """Indexes the edges by their members once, so that a cluster costs only its own."""

    def __init__(self, edges: Edges) -> None:
        self._edges = edges
        owners = np.repeat(np.arange(len(edges.bounds) - 1), np.diff(edges.bounds))
        self._edges_of: dict[int, list[int]] = {}
        for edge, candidate in zip(owners.tolist(), edges.members.tolist(), strict=True):
            self._edges_of.setdefault(candidate, []).append(edge)

    def evidence_for(self, mentions: Sequence[Mention]) -> list[Evidence]:
        """The edges that hold two or more of the mentions, the heaviest first."""
        from fastcoref._core.copa.relations import RELATIONS

        by_candidate = {mention._field("candidate"): mention for mention in mentions}
        held: dict[int, list[Mention]] = {}
        for candidate, mention in sorted(by_candidate.items()):
            for edge in self._edges_of.get(candidate, ()):
                held.setdefault(edge, []).append(mention)
        evidence = [
            Evidence(RELATIONS[self._edges.relations[edge]], float(self._edges.weights[edge]), tuple(members))
            for edge, members in sorted(held.items())
            if len(members) > 1
        ]
        return sorted(evidence, key=lambda item: -item.weight)
