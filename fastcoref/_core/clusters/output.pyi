import numpy as np

from fastcoref._core.mentions.mentions import Mentions
from fastcoref._util.arrays import Array

FULL_CONFIDENCE: int
REASONS: tuple[str, ...]
KINDS: tuple[str, ...]
ENTITY_TYPES: tuple[str | None, ...]
MENTION_DTYPE: np.dtype[np.void]

def mention_rows(
    found: Mentions,
    clusters: Array,
    antecedents: Array,
    starts: Array,
    ends: Array,
    singletons: bool,
    confidences: Array | None = None,
    reasons: Array | None = None,
) -> Array: ...
