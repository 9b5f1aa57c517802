from collections.abc import Iterable

from fastcoref._core.encoder.spans import TokenHeads
from fastcoref._core.linear.features import FeatureRows
from fastcoref._core.mentions.candidates import _Scored
from fastcoref._util.arrays import Array

RULES: tuple[str, ...]

class Rules:
    def __init__(self, speakers: Array, switches: object) -> None: ...
    def nominate(self, group: Iterable[TokenHeads]) -> list[Ruling]: ...

class Ruling:
    def __init__(self, rules: Rules, heads: TokenHeads | None = None) -> None: ...
    def apply(self, scored: _Scored) -> Array: ...
    def speaker_rows(self, scored: _Scored, rows: FeatureRows) -> Array: ...
