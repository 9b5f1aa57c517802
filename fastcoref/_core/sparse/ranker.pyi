from fastcoref._core.linear.features import FeatureRows
from fastcoref._util.arrays import Array, Arrays

class Trace:
    rows: FeatureRows
    def offers(self) -> Array: ...

class EntityRanker:
    def __init__(self, arrays: Arrays, offset: int) -> None: ...
