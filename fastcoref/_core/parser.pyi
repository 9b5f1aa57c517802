from fastcoref._arrays import Array, Arrays
from fastcoref._core.doc import Doc

ARC_SCALE: float
FIXED_POINT: dict[str, int]
INSTRUCTION_SETS: tuple[str, ...]
MAX_CHUNK_TOKENS: int
OUTPUT_COLUMNS: dict[str, slice]
SPELLING_FIELDS: tuple[str, ...]

class Parser:
    instruction_set: str
    def __init__(self, arrays: Arrays, instruction_set: str | None = None) -> None: ...
    def parse(self, doc: Doc) -> None: ...

def best_tree(scores: Array, instruction_set: str | None = None) -> list[int]: ...
def distance_buckets() -> Array: ...
def spelling_keys(tokens: Array) -> Array: ...
