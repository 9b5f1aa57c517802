from fastcoref._arrays import Array
from fastcoref._core.mentions.mentions import Mentions

def split_clashes(
    found: Mentions,
    kept: Array,
    parts: Array,
    bounds: Array,
    members: Array,
    weights: Array,
    singletons: bool,
) -> tuple[Array, Array]: ...
