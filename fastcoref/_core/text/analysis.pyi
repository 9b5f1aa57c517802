from fastcoref._core.base.doc import Doc
from fastcoref._core.text.lexicon import Gender, Lexicon

class Analysis:
    doc: Doc
    def __init__(self, doc: Doc, lexicon: Lexicon) -> None: ...
    def set_gender(self, start: int, end: int, gender: Gender) -> None: ...
