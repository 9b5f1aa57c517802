from fastcoref._core.encoder.spans import TokenHeads
from fastcoref._core.encoder.states import Encoder
from fastcoref._core.encoder.traits import TokenCandidates
from fastcoref._util.arrays import Array, Arrays

class LinkScorer:
    def __init__(self, arrays: Arrays, encoder: Encoder, least_score: int) -> None: ...
    def score(self, heads: TokenHeads) -> tuple[TokenCandidates, Array, Array, Array, Array]: ...
