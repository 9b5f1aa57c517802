from fastcoref._core.base.doc import Doc
from fastcoref._util.arrays import Array, Arrays

ARC_SCALE: float
EMBEDDING_SCALE: int
MAX_CHUNK_TOKENS: int
OUTPUT_COLUMNS: dict[str, slice]
SPELLING_FIELDS: tuple[str, ...]

class Parser:
    instruction_set: str
    def __init__(self, arrays: Arrays, instruction_set: str | None = None) -> None: ...
    def parse(self, *docs: Doc) -> None: ...

def best_tree(scores: Array, instruction_set: str | None = None) -> list[int]: ...
def distance_buckets() -> Array: ...
def spelling_keys(tokens: Array) -> Array: ...
