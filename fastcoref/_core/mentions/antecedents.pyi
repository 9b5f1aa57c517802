from fastcoref._core.mentions.mentions import Mentions
from fastcoref._util.arrays import Array

class Antecedents:
    found: Mentions
    def __init__(self, found: Mentions, n_nearest: int = 0) -> None: ...
    def arrays(self) -> tuple[Array, Array]: ...
