import numpy as np

from fastcoref._core.mentions.candidates import Described, _Linked
from fastcoref._util.arrays import Array

FULL_CONFIDENCE: int
REASONS: tuple[str, ...]
KINDS: tuple[str, ...]
ENTITY_TYPES: tuple[str | None, ...]
MENTION_DTYPE: np.dtype[np.void]

def mention_rows(described: Described, linked: _Linked, confidences: Array | None = None) -> Array: ...
def span_lists(rows: Array, in_tokens: bool) -> list[list[tuple[int, int]]]: ...
def placed_rows(rows: Array, read_starts: Array, read_ends: Array, starts: Array, ends: Array) -> Array: ...
