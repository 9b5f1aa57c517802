from fastcoref._core.marks.chunker import Chunker
from fastcoref._util.arrays import Arrays

class HeadTagger(Chunker):
    def __init__(self, arrays: Arrays, name: str, groups: int, offset: int = 0) -> None: ...
