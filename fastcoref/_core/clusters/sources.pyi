from enum import IntEnum
from typing import Protocol

from fastcoref._util.arrays import Array

FEATURES: tuple[str, ...]

class Bearing(IntEnum):
    NOT_ITS_NAME = 0
    SOME_FORM = 1
    SHORT_FORM = 2
    FULL_FORM = 3

class _Notes(Protocol):
    @property
    def token_bytes(self) -> bytes: ...
    @property
    def row_bytes(self) -> bytes | None: ...

def list_options(rows: Array, notes: _Notes, bearings: bytes, nominals: bool) -> tuple[Array, Array]: ...
def weighed(options: Array, features: Array, weights: Array) -> list[tuple[int, int, bool, float]]: ...
