from fastcoref._core.markup.runs import Run
from fastcoref._core.markup.source import Source

class Walk:
    runs: list[Run]
    headings: list[tuple[int, int, int]]
    openings: dict[int, int]
    closings: dict[int, int]
    title: str

def walk_of(source: Source, *, for_passages: bool) -> Walk: ...
