from collections.abc import Iterable, Mapping

from fastcoref._core.base.doc import Doc
from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._util.arrays import Array

class Driver:
    def __init__(
        self, front_end: object, scorer: object, decoding: Mapping[str, int], calibrator: Calibrator
    ) -> None: ...
    def begin_text(self, text: str) -> Pass | None: ...
    def begin(self, doc: Doc) -> Pass: ...
    def run(self, passes: Iterable[Pass]) -> None: ...

class Pass:
    doc: Doc
    is_finished: bool
    def outcome(self) -> tuple[Array, tuple[bytes, bytes, bytes, bytes, int, bytes]]: ...
