from collections.abc import Iterable
from enum import IntEnum

from fastcoref._util.arrays import Array

class Cut(IntEnum):
    AFTER_HEADING = 0
    WORD = 1
    SENTENCE = 2
    LINE = 3
    ROW = 4
    PARAGRAPH = 5
    HEADING = 6
    FURNITURE = 7

class PageWords:
    def __init__(self, shown: object, layout: object) -> None: ...
    def cut_at_tokens(self, tokens: Iterable[int], kind: Cut) -> None: ...
    def raise_cut(self, place: int, kind: Cut) -> None: ...
    def join_to_heading(self, place: int) -> None: ...
    def arrays(self) -> tuple[Array, Array, Array]: ...
