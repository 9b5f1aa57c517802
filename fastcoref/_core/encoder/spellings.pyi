from enum import IntEnum

from fastcoref._core.base.doc import Doc
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._util.arrays import Array

class Field(IntEnum):
    FIELD_WORD = 0
    FIELD_PREFIX = 1
    FIELD_SUFFIX = 2
    FIELD_ENDING = 3
    FIELD_NOUN = 4
    FIELD_VERB = 5
    FIELD_NAME = 6
    FIELD_PRONOUNS = 7
    FIELD_CLUSTER = 8
    FIELD_CAPITALISED_CLUSTER = 9
    FIELD_SHAPE = 10
    N_FIELDS = 11

def spell(doc: Doc, lexicon: Lexicon) -> tuple[Array, Array, Array, Array]: ...
