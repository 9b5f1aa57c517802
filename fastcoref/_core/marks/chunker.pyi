from collections.abc import Iterable

from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.text.analysis import Analysis
from fastcoref._util.arrays import Array

class Chunker:
    n_labels: int
    offset: int
    def chunks(self, analysis: Analysis) -> list[tuple[int, int, int]]: ...
    def first_layer(self, analysis: Analysis) -> Array: ...
    def training_rows(
        self,
        analysis: Analysis,
        chunks: Iterable[tuple[int, int, int]],
        rows: FeatureRows,
        first_layer: Array | None = None,
    ) -> Array: ...
