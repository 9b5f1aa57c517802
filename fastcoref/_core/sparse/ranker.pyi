from fastcoref._arrays import Array, Arrays
from fastcoref._core.linear.features import FeatureRows

class Trace:
    rows: FeatureRows
    def offers(self) -> Array: ...

class EntityRanker:
    def __init__(self, arrays: Arrays, offset: int) -> None: ...
