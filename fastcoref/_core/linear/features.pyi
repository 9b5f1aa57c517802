from enum import IntEnum

from fastcoref._util.arrays import Array, Arrays

class FeatureGroup(IntEnum):
    GAZETTEER = 1
    PART_OF_SPEECH = 2
    WORDNET = 4
    NEIGHBOURS = 8
    LENGTH = 16
    NPMI = 32
    CONJUNCTIONS = 64
    TREE = 128
    REPETITION = 256
    ENTITY_TYPES = 512

ALL_GROUPS: int

class Weights:
    table: Array
    def __init__(self, arrays: Arrays, name: str, width: int, groups: int = ...) -> None: ...

class FeatureRows:
    def __len__(self) -> int: ...
    def arrays(self) -> tuple[Array, Array]: ...

def example_slot(n_bits: int, first: int, second: int) -> int: ...
