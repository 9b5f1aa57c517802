from fastcoref._arrays import Array
from fastcoref._core.mentions.antecedents import Antecedents
from fastcoref._core.sparse.ranker import EntityRanker, Trace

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
