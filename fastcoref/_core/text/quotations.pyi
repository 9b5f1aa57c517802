from fastcoref._core.base.doc import Doc
from fastcoref._util.arrays import Array

def quotation_numbers(doc: Doc) -> Array: ...
