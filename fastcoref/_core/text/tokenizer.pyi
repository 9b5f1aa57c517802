from fastcoref._core.base.doc import Doc
from fastcoref._util.arrays import Arrays

MAX_LISTED_LENGTH: int

class Tokenizer:
    def __init__(self, arrays: Arrays) -> None: ...
    def tokenize(self, text: str) -> Doc: ...
