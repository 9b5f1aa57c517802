"""A plural with the entities that it takes up. Pickles name this module."""

from typing import NamedTuple

from fastcoref._mentions import Mention


class SplitAntecedent(NamedTuple):
    mention: Mention
    members: tuple[Mention, ...]
    confidence: float
