"""Documents with their candidates, under one set of the sparse scorer's weights."""

from collections.abc import Sequence

from fastcoref._engine.scoring import ScoredOnce
from fastcoref._engine.sparse import SparseReading, Tables, sparse_joining
from fastcoref._store.settings import SparseSettings
from fastcoref._util.arrays import Arrays
from fastcoref.training._calibration.tuning import Tuner
from fastcoref.training._sparse.links import Prepared


def _scored_once(document: Prepared, tables: Tables) -> ScoredOnce:
    reading = SparseReading(document.example.analysis, lambda analysis: document.heads, tables)
    return ScoredOnce(reading, document.heads, tables.score(document.shortlists))


class HeldOut(Tuner):
    def __init__(self, documents: Sequence[Prepared], arrays: Arrays, sparse: SparseSettings) -> None:
        self.documents, self.arrays, self.sparse = documents, arrays, sparse
        tables = Tables.read(arrays, sparse)
        readings = [_scored_once(document, tables) for document in documents]
        super().__init__(
            [document.example for document in documents], readings, sparse_joining(arrays, sparse)
        )
