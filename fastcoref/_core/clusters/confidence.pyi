from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.mentions.candidates import Described, _Linked, _Scored
from fastcoref._util.arrays import Array, Arrays

class Calibrator:
    def __init__(self, arrays: Arrays, name: str) -> None: ...
    def confidences(self, scored: _Scored, linked: _Linked, described: Described) -> Array: ...
    def training_rows(
        self, scored: _Scored, linked: _Linked, described: Described, rows: FeatureRows
    ) -> Array: ...
