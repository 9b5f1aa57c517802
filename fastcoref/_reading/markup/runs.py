"""What a reader sees of a document, as runs of text. Both the prose and the passages are made of them."""

from enum import IntEnum

from fastcoref._reading.prose import Piece, Prose


class Gap(IntEnum):
    """What parts a run from the one before. Of several, the greatest counts."""

    NONE = 0
    SPACE = 1
    LINE = 2
    BLOCK_IN_CELL = 3
    CELL = 4
    ROW = 5
    PARAGRAPH = 6
    FURNITURE = 7


class Kind(IntEnum):
    """Only the first is resolved. Within an element of one kind, another counts if it is greater."""

    PROSE = 0
    ASIDE = 1  # such as a formula, or the "[3]" of a footnote
    BARE_NOTE_MARK = 2  # such as "3"
    CODE = 3
    PREFORMATTED = 4


Run = tuple[int, int, str, Gap, Kind]  # it begins as a `Piece` does

_IN_PROSE = ("", " ", "\n", *["\n\n"] * 5)


def prose_of(runs: list[Run]) -> tuple[Prose, tuple[int, ...]]:
    """And where inline code was left out."""
    pieces: list[Piece] = []
    code, pending, prose = [], Gap.NONE, Kind.PROSE
    for start, end, string, gap, kind in runs:
        if kind != prose:
            pending = max(pending, gap, Gap.SPACE)
            code += [start] * (kind == Kind.CODE)
            continue
        if pending or gap:
            if pieces:
                pieces.append((pieces[-1][1], pieces[-1][1], _IN_PROSE[max(pending, gap)]))
            pending = Gap.NONE
        pieces.append((start, end, string))
    return Prose.of(pieces), tuple(code)
