from fastcoref._util.arrays import Array

FIXED_POINT: dict[str, int]
INSTRUCTION_SETS: tuple[str, ...]

def chosen_instruction_set(name: str | None = None) -> str: ...
def column_loads(matrix: Array, groups: int = 2) -> Array: ...
