from fastcoref._arrays import Array
from fastcoref._core.mentions.mentions import Mentions

class Antecedents:
    found: Mentions
    def __init__(self, found: Mentions, n_nearest: int = 0) -> None: ...
    def arrays(self) -> tuple[Array, Array]: ...
