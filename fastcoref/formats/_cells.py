"""Cutting a table into rows, and those into cells as they are spelled.

The `csv` module forgets how a cell was quoted, has one size limit for the whole process, and either stops at
a stray quote or swallows the rows after it.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fastcoref.formats._base import Block, Overlong, split_line_end

_OPENING = re.compile(r' *"')
_QUOTES = re.compile(r'"+')


class Cell(NamedTuple):
    spelled: str
    value: str


class Row(NamedTuple):
    block: Block
    cells: list[Cell] | None  # None if its quotes do not pair up


def _closing_quote(line: str, position: int) -> int | None:
    """Where a quoted cell ends: after an odd run of quotes."""
    return next((run.end() for run in _QUOTES.finditer(line, position) if len(run[0]) % 2), None)


class Rows(Iterator[Row]):
    """Reads RFC 4180. Many tab-separated files never quote, so there a quote that fits no cell is text."""

    def __init__(self, lines: Iterable[str], delimiter: str, first: int = 1, width: int = 0) -> None:
        self._lines = iter(lines)
        self._returned: deque[str] = deque()
        self._delimiter = delimiter
        self._number = first
        self._width = width

    def _line(self) -> str:
        return self._returned.popleft() if self._returned else next(self._lines, "")

    def __next__(self) -> Row:
        line = self._line()
        if not line:
            raise StopIteration
        block = Block(self._number)
        block.add(line)
        cells = self._quoted(line, block) if '"' in line else self._plain(line)
        if '"' in line and not block.is_overlong:
            is_plain = self._is_unquoted(block.lines, cells)
            if cells is None or is_plain:
                self._returned.extendleft(reversed(block.lines[1:]))
                block.lines, block.count = [line], 1
                cells = self._plain(line) if is_plain else None
        self._number += block.count
        return Row(block, cells)

    def _plain(self, line: str) -> list[Cell]:
        return [Cell(value, value) for value in split_line_end(line)[0].split(self._delimiter)]

    def _is_unquoted(self, lines: list[str], cells: list[Cell] | None) -> bool:
        """Whether quotes that seem to join cells or lines are text, since the rows are whole without them."""
        if self._delimiter != "\t":
            return False
        if cells is None:
            return True
        joins = len(lines) > 1 or len(cells) != self._width
        return joins and self._width > 1 and all(line.count("\t") + 1 == self._width for line in lines)

    def _quoted(self, line: str, block: Block) -> list[Cell] | None:
        cells, position = [], 0
        while True:
            opening = (
                None if self._delimiter == line[position : position + 1] else _OPENING.match(line, position)
            )
            start, pieces, closed = position, [], None
            if opening:
                position = opening.end()
                while (closed := _closing_quote(line, position)) is None:
                    if not block.is_overlong:
                        pieces.append(line[start:])
                    line, start, position = self._line(), 0, 0
                    if not line:
                        return None
                    block.add(line)
                    if type(line) is Overlong:
                        return None
                position = closed
            end = line.find(self._delimiter, position)
            stop = len(split_line_end(line)[0]) if end < 0 else end
            spelled = "".join(pieces) + line[start:stop]
            if closed is not None and not line[closed:stop].strip(" "):
                cells.append(Cell(spelled, spelled.strip(" ")[1:-1].replace('""', '"')))
            elif closed is None or (self._delimiter == "\t" and not pieces and "\t" not in spelled):
                cells.append(Cell(spelled, spelled))
            else:
                return None
            if end < 0:
                return cells
            position = end + 1
