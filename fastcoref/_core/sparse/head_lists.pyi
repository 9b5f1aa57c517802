from collections.abc import Iterable
from enum import IntEnum

from fastcoref._core.mentions.heads import Heads
from fastcoref._core.text.analysis import Analysis
from fastcoref._document import Span
from fastcoref._util.arrays import Arrays

FULL_PRECISION: int

class EntryFlag(IntEnum):
    LISTED_TITLE = 1
    LISTED_PREFIX = 2

def phrase_keys(analysis: Analysis, spans: Iterable[Span]) -> tuple[list[int], list[int]]: ...
def proposed_sources(heads: Heads) -> dict[Span, int]: ...

class HeadLists:
    def __init__(self, arrays: Arrays) -> None: ...
    def propose(self, heads: Heads, alpha: float, beta: float, sources: int) -> None: ...
    def occurrences(self, analysis: Analysis) -> tuple[list[int], list[int]]: ...
