from collections.abc import Iterable

from fastcoref._core.base.doc import Doc
from fastcoref._core.text.lexicon import Gender, Lexicon
from fastcoref._document import Span
from fastcoref._util.arrays import Array, Arrays

class Encoder:
    instruction_set: str
    def __init__(self, arrays: Arrays, lexicon: Lexicon, instruction_set: str | None = None) -> None: ...

class States:
    doc: Doc
    def __init__(self, encoder: Encoder, doc: Doc, genders: Iterable[tuple[Span, Gender]] = ()) -> None: ...
    def arrays(self) -> tuple[Array, Array, Array]: ...
