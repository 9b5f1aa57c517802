from enum import IntEnum

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._util.arrays import Array, Arrays

LEXEME_DTYPE: np.dtype[np.void]

class Gender(IntEnum):
    GENDER_UNKNOWN = 0
    GENDER_MALE = 1
    GENDER_FEMALE = 2
    GENDER_NEUTER = 3

class NounClass(IntEnum):
    CLASS_UNKNOWN = 0
    CLASS_PERSON = 1
    CLASS_ORGANISATION = 2
    CLASS_GROUP = 3
    CLASS_PLACE = 4
    CLASS_DATE = 5
    CLASS_ANIMAL = 6
    CLASS_OBJECT = 7
    CLASS_EVENT = 8
    CLASS_QUANTITY = 9
    CLASS_ABSTRACT = 10

class LexemeFlag(IntEnum):
    SPEECH_VERB = 1
    COMMON_WORD = 2
    PROPER_NOUN = 4

class Lexicon:
    def __init__(self, arrays: Arrays) -> None: ...
    def look_up(self, doc: Doc) -> None: ...
    def lexeme_array(self) -> Array: ...
