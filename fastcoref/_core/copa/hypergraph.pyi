from typing import Any

from fastcoref._arrays import Array
from fastcoref._core.mentions.mentions import Mentions

N_CONTEXTS: int

def build_edges(
    found: Mentions, kept: Array, table: Array, rules: dict[str, Any]
) -> tuple[Array, Array, Array, Array, Array]: ...
