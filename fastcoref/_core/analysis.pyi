from fastcoref._core.doc import Doc
from fastcoref._core.lexicon import Lexicon

class Analysis:
    doc: Doc
    def __init__(self, doc: Doc, lexicon: Lexicon) -> None: ...
