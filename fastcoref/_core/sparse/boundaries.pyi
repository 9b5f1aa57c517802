from collections.abc import Iterable

from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.mentions.mentions import Mentions
from fastcoref._util.arrays import Array, Arrays

class Boundaries:
    ranked: bool
    def __init__(self, arrays: Arrays, groups: int, ranked: bool) -> None: ...
    def extents(self, found: Mentions, clusters: Array) -> tuple[Array, Array, Array]: ...
    def training_rows(
        self, found: Mentions, extents: Iterable[tuple[int, int, int]], rows: FeatureRows
    ) -> list[tuple[int, int, int]]: ...
