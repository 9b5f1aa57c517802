"""The apostrophe that keeps a spreadsheet from running a cell as a formula. Our reader takes it off again.

Spans in a table index the text's cell, so they move with its apostrophe.
"""

import re
from typing import Any

from fastcoref.formats._fields import (
    HINT_KEYS,
    SPARE_PREFIX,
    are_clusters,
    are_details,
    are_quotations,
    is_hint,
    is_span,
)

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")  # a value's own apostrophes must not pass for ours
_NUMBER = re.compile(r"'*-?[0-9]+(?:\.[0-9]+)?")
_OFFSETS = ("start", "end", "head_start", "head_end")
_QUOTATION_OFFSETS = ("start", "end", "mention_start", "mention_end")


def guarded(value: str) -> str:
    return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guarded(cell[1:]) == cell else cell


def moved_spans(record: dict[str, Any], step: int, size: int) -> dict[str, Any]:
    """The fields that hold spans of a text of `size` characters, with each span `step` characters later."""

    def move(offset: Any) -> Any:
        return max(offset + step, 0) if type(offset) is int else offset

    moved: dict[str, Any] = {}
    for key, value in record.items():
        name = str(key).removeprefix(SPARE_PREFIX)
        if name.endswith("clusters") and are_clusters(value):
            if any(value) and all(0 <= start < end <= size for cluster in value for start, end in cluster):
                moved[key] = [[list(map(move, span)) for span in cluster] for cluster in value]
        elif name.endswith("mentions") and are_details(value):
            moved[key] = [row | {n: move(row[n]) for n in _OFFSETS if n in row} for row in value]
        elif name.endswith("quotations") and are_quotations(value):
            moved[key] = [row | {n: move(row[n]) for n in _QUOTATION_OFFSETS if n in row} for row in value]
        elif name.endswith("unresolved") and f"{key.removesuffix('unresolved')}passage" in record:
            if are_clusters([value]):
                moved[key] = [list(map(move, span)) for span in value]
        elif name == "speakers" and is_hint(name, value, None):
            moved[key] = [[move(start), move(end), speaker] for start, end, speaker in value]
        elif name in HINT_KEYS and name != "genders" and is_hint(name, value, None):
            moved[key] = [
                [list(map(move, side)) if is_span(side) else side for side in pair] for pair in value
            ]
    return moved
