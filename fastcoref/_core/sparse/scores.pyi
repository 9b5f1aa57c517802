from enum import IntEnum

from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.mentions.antecedents import Antecedents
from fastcoref._util.arrays import Array, Arrays

class Column(IntEnum):
    AS_HEAD = 0
    AS_NEW_ENTITY = 1
    BEFORE_PRONOUN = 2
    BEFORE_PHRASE = 3
    N_COLUMNS = 4

class FeatureScorer:
    def __init__(self, arrays: Arrays, groups: int) -> None: ...
    def scores(self, shortlists: Antecedents) -> tuple[Array, Array]: ...
    def training_rows(
        self, shortlists: Antecedents, wanted: Array, mentions: FeatureRows, pairs: FeatureRows
    ) -> Array: ...
