from fastcoref._core.mentions.antecedents import Antecedents
from fastcoref._core.sparse.ranker import EntityRanker, Trace
from fastcoref._util.arrays import Array

def form_clusters(
    shortlists: Antecedents,
    scores: Array,
    kept: Array,
    constrained: bool,
    singletons: bool,
    ranker: EntityRanker | None = None,
    head_scores: Array | None = None,
    trace: Trace | None = None,
) -> tuple[Array, Array, Array, Array]: ...
