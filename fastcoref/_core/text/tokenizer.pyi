from fastcoref._arrays import Arrays
from fastcoref._core.base.doc import Doc

MAX_LISTED_LENGTH: int

class Tokenizer:
    def __init__(self, arrays: Arrays) -> None: ...
    def tokenize(self, text: str) -> Doc: ...
