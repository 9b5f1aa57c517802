from enum import IntEnum

Run = tuple[int, int, str, int, int]

class Gap(IntEnum):
    NONE = 0
    SPACE = 1
    LINE = 2
    BLOCK_IN_CELL = 3
    CELL = 4
    ROW = 5
    PARAGRAPH = 6
    FURNITURE = 7

class Kind(IntEnum):
    PROSE = 0
    ASIDE = 1
    BARE_NOTE_MARK = 2
    CODE = 3
    PREFORMATTED = 4

def prose_pieces(runs: list[Run]) -> tuple[list[tuple[int, int, str]], tuple[int, ...]]: ...
