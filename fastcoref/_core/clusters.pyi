from fastcoref._arrays import Array
from fastcoref._core.antecedents import Antecedents

def form_clusters(
    shortlists: Antecedents,
    scores: Array,
    kept: Array,
    constrained: bool,
    singletons: bool,
    summed: bool = False,
) -> tuple[Array, Array, Array]: ...
