from collections.abc import Iterable, Sequence
from enum import IntEnum

import numpy as np

from fastcoref._util.arrays import Array

MAX_CHARACTERS: int
SYNTAX_DTYPE: np.dtype[np.void]
TOKEN_DTYPE: np.dtype[np.void]

class TokenFlag(IntEnum):
    CAPITALISED = 1
    ALL_CAPS = 2
    HAS_LETTER = 4
    HAS_DIGIT = 8
    SPACE_BEFORE = 16
    LINE_BEFORE = 32
    PARAGRAPH_BEFORE = 64
    SENTENCE_START = 128
    SPEAKER_LABEL = 256
    ORNAMENT = 512

class Doc:
    text: str
    n_characters: int
    n_tokens: int
    n_sentences: int
    is_parsed: bool
    def __init__(self, text: str) -> None: ...
    @staticmethod
    def from_spans(text: str, spans: Iterable[Sequence[int]], sentence_starts: Iterable[int] = ()) -> Doc: ...
    @staticmethod
    def from_sentences(sentences: Iterable[Sequence[str]]) -> Doc: ...
    def set_syntax(self, tags: Iterable[int], heads: Iterable[int], labels: Iterable[int]) -> None: ...
    def set_speakers(self, speakers: Array | Sequence[int]) -> None: ...
    def set_cast(self, names: Iterable[str], narrator: str | None = None) -> None: ...
    def set_labels(self, spans: Iterable[Sequence[int]]) -> None: ...
    def token_offsets(self) -> tuple[Array, Array]: ...
    def syntax_array(self) -> Array: ...
    def token_array(self) -> Array: ...
    def sentence_array(self) -> Array: ...

def norm_hash(word: str) -> int: ...
