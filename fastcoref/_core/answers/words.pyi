from typing import Any

from fastcoref._util.arrays import Array

class Row:
    cluster: int
    start: int
    end: int
    token_start: int
    token_end: int
    head_start: int
    head_end: int
    head_token_start: int
    head_token_end: int
    sentence: int
    kind: int
    entity_type: int
    antecedent: int
    confidence: int
    reason: int
    candidate: int
    root: int
    form: int
    role: int
    number: int
    gender: int
    sure_of_gender: int
    opens_commonly: int
    speaker_start: int
    speaker_end: int

def read_rows(array: Array) -> list[Row]: ...

class Words:
    layout: Any
    text: str
    tags: bytes
    n_tokens: int
    def __init__(self, layout: object) -> None: ...
    def start(self, token: int) -> int: ...
    def end(self, token: int) -> int: ...
    def written(self, token: int) -> str: ...
    def lower(self, token: int) -> str: ...
    def opens_sentence(self, token: int) -> bool: ...
    def touches_previous(self, token: int) -> bool: ...
    def is_punctuation(self, token: int) -> bool: ...
    def possessive_ending(self, *, is_plural: bool) -> str: ...
    def among(self, words: frozenset[str], tags: bytes) -> list[int]: ...
    def after_blank_lines(self) -> list[int]: ...
