"""The hyperedges that a COPA result keeps. Pickles name this module."""

from typing import NamedTuple

from fastcoref._util.arrays import Array


class Edges(NamedTuple):
    bounds: Array  # edge e has the members bounds[e]:bounds[e + 1]
    members: Array  # numbers of candidates, in text order
    relations: Array
    weights: Array
