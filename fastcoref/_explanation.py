"""The hyperedges that a COPA result keeps, and what they tell. Pickles name this module."""

from typing import Any, NamedTuple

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
    mentions: tuple[Any, ...]  # of `Mention`, which is a higher layer's
