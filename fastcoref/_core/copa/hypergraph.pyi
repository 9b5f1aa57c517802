from typing import Any

from fastcoref._core.mentions.mentions import Mentions
from fastcoref._util.arrays import Array

N_CONTEXTS: int

def build_edges(
    found: Mentions, kept: Array, table: Array, rules: dict[str, Any]
) -> tuple[Array, Array, Array, Array, Array]: ...
