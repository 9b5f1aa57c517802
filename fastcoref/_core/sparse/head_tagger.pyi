from fastcoref._arrays import Arrays
from fastcoref._core.marks.chunker import Chunker

class HeadTagger(Chunker):
    def __init__(self, arrays: Arrays, name: str, groups: int, offset: int = 0) -> None: ...
