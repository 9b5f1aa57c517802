from fastcoref._core.mentions.mentions import Mentions
from fastcoref._util.arrays import Array

def split_clashes(
    found: Mentions,
    kept: Array,
    parts: Array,
    bounds: Array,
    members: Array,
    weights: Array,
    singletons: bool,
) -> tuple[Array, Array]: ...
