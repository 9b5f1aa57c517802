from enum import IntEnum

from fastcoref._core.base.doc import Doc
from fastcoref._core.text.lexicon import Lexicon

LONGEST_OPENING: int

class WordKind(IntEnum):
    UNKNOWN = 0
    FIRST_NAME = 1
    PERSON = 2
    THING = 3

def may_need_cleaning(text: str) -> bool: ...
def lines_to_try(text: str) -> list[int]: ...
def kinds_of_words(words: Doc, lexicon: Lexicon) -> list[WordKind]: ...
