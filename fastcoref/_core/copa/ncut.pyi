import numpy as np
from numpy.typing import NDArray

from fastcoref._core.copa.subgraph import Subgraph

class Sweep:
    def __init__(self, graph: Subgraph, eigenvector: NDArray[np.float64]) -> None: ...
    @property
    def ncut(self) -> float: ...
    def groups(self, peel_below: float = 0) -> NDArray[np.int32]: ...
