from collections.abc import Iterable
from enum import IntEnum

from fastcoref._core.analysis import Analysis
from fastcoref._core.chunker import Chunker
from fastcoref._document import Span

class Source(IntEnum):
    FROM_TAGGER = 1
    FROM_NAMES = 2
    FROM_TITLES = 4
    FROM_KNOWN_HEADS = 8
    FROM_TREES = 16
    FROM_CALLER = 32

def find_heads(text: Analysis, spans: Iterable[Span], *, conjunctions: bool = True) -> list[Span]: ...

class Heads:
    text: Analysis
    def __init__(self, text: Analysis) -> None: ...
    def __len__(self) -> int: ...
    def add_tagged(self, tagger: Chunker) -> None: ...
    def add_noun_phrases(self) -> None: ...
    def add_given(self, spans: Iterable[Span], heads: Iterable[Span] | None = None) -> None: ...
    def spans(self) -> list[tuple[int, int, int]]: ...
