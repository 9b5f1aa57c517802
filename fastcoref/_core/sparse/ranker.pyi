from fastcoref._core.linear.features import FeatureRows, Weights
from fastcoref._core.mentions.candidates import _Scored
from fastcoref._core.mentions.ranking import Ranking
from fastcoref._util.arrays import Array

class Trace:
    rows: FeatureRows
    def offers(self) -> Array: ...

class EntityRanking(Ranking):
    def __init__(
        self, weights: Weights, scored: _Scored, offset: int, trace: Trace | None = None
    ) -> None: ...
