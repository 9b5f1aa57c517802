from fastcoref._core.mentions.candidates import _Scored
from fastcoref._core.mentions.ranking import Ranking
from fastcoref._util.arrays import Array

def form_clusters(
    scored: _Scored, kept: Array, constrained: bool, singletons: bool, ranking: Ranking | None = None
) -> tuple[Array, Array, Array, Array]: ...
def weighed(scores: Array, offset: int, scale: int) -> Array: ...
