from fastcoref._core.base.doc import Doc
from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._util.arrays import Array, Arrays

SCORE_UNIT: int

class SentenceSplitter:
    def __init__(self, arrays: Arrays, lexicon: Lexicon, sparing: bool = False) -> None: ...
    def split(self, doc: Doc) -> None: ...
    def examples(self, doc: Doc, rows: FeatureRows, keep_sentences: bool) -> Array: ...
