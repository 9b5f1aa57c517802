from fastcoref._core.base.doc import Doc
from fastcoref._core.marks.gazetteer import Gazetteer
from fastcoref._core.mentions.candidates import Described, _Scored
from fastcoref._util.arrays import Array

def take_notes(
    scored: _Scored, described: Described, rows: Array, titles: Gazetteer | None
) -> tuple[bytes, bytes, bytes, bytes, int, bytes]: ...
def notes_from_rows(
    doc: Doc, token_bytes: bytes, rows: Array, titles: Gazetteer | None = None
) -> tuple[bytes, int, bytes]: ...
