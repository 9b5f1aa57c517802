"""The product of the confidences on the path between two mentions, in logarithmic time."""

from collections.abc import Iterable
from typing import NamedTuple

from fastcoref._mentions import Mention


class _Step(NamedTuple):
    to: Mention
    product: float


class _Node(NamedTuple):
    """A root's steps lead to itself."""

    depth: int
    link: _Step
    jump: _Step  # its length depends only on the depth, as in Myers's skew-binary lists


class LinkPaths:
    def __init__(self, mentions: Iterable[Mention]) -> None:
        self._nodes: dict[Mention, _Node] = {}
        for mention in mentions:
            unplaced: dict[Mention, None] = {}
            tip: Mention | None = mention
            while tip is not None and tip not in self._nodes and tip not in unplaced:
                unplaced[tip] = None
                tip = tip.antecedent
            for own in reversed(unplaced):
                self._nodes[own] = self._node_of(own)

    def _node_of(self, mention: Mention) -> _Node:
        nodes, antecedent = self._nodes, mention.antecedent
        if antecedent is None or antecedent not in nodes:
            return _Node(0, _Step(mention, 1.0), _Step(mention, 1.0))
        jump = link = _Step(antecedent, mention.confidence or 0.0)
        parent = nodes[antecedent]
        above = nodes[parent.jump.to]
        if parent.depth - above.depth == above.depth - nodes[above.jump.to].depth:
            jump = _Step(above.jump.to, link.product * parent.jump.product * above.jump.product)
        return _Node(parent.depth + 1, link, jump)

    def product_between(self, one: Mention, other: Mention) -> float | None:
        """None if no links join them."""
        nodes, product = self._nodes, 1.0
        while one != other:
            if nodes[one].depth < nodes[other].depth:
                one, other = other, one
            deep, shallow = nodes[one], nodes[other]
            if not deep.depth:
                return None
            if deep.depth > shallow.depth:
                one, factor = deep.jump if nodes[deep.jump.to].depth >= shallow.depth else deep.link
                product *= factor
            else:
                apart = deep.jump.to != shallow.jump.to
                (one, first), (other, second) = (own.jump if apart else own.link for own in (deep, shallow))
                product *= first * second
        return product
