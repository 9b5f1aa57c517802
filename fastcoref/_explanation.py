"""The hyperedges that a COPA result keeps, and what they say of one cluster."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastcoref._mentions import Mention
from fastcoref._util.arrays import Array


class Edges(NamedTuple):
    bounds: Array  # edge e has the members bounds[e]:bounds[e + 1]
    members: Array  # numbers of candidates, in text order
    relations: Array
    weights: Array


class Evidence(NamedTuple):
    """A relation among some mentions of a cluster."""

    relation: str
    weight: float
    mentions: tuple[Mention, ...]


def evidence_for(mentions: Sequence[Mention], edges: Edges) -> list[Evidence]:
    """The edges that hold two or more of the mentions, the heaviest first."""
    from fastcoref._core.copa.relations import RELATIONS

    by_candidate = {mention._field("candidate"): mention for mention in mentions}
    places = np.flatnonzero(np.isin(edges.members, list(by_candidate)))
    owners = np.searchsorted(edges.bounds, places, side="right") - 1
    held: dict[int, list[Mention]] = {}
    for edge, candidate in zip(owners.tolist(), edges.members[places].tolist(), strict=True):
        held.setdefault(edge, []).append(by_candidate[candidate])
    evidence = [
        Evidence(RELATIONS[edges.relations[edge]], float(edges.weights[edge]), tuple(members))
        for edge, members in held.items()
        if len(members) > 1
    ]
    return sorted(evidence, key=lambda item: -item.weight)
