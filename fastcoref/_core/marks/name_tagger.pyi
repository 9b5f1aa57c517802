from enum import IntEnum

from fastcoref._core.marks.chunker import Chunker
from fastcoref._core.text.analysis import Analysis
from fastcoref._util.arrays import Arrays

class NameType(IntEnum):
    PERSON = 0
    ORGANISATION = 1
    PLACE = 2
    OTHER = 3

class NameTagger(Chunker):
    def __init__(self, arrays: Arrays) -> None: ...
    def mark(self, analysis: Analysis) -> None: ...

def marked_classes(analysis: Analysis) -> list[int]: ...
