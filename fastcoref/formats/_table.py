"""Reading CSV and TSV: a header, then a record in each row. Lists and objects are JSON inside a cell."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from fastcoref._document import Document, Source
from fastcoref.errors import InputError
from fastcoref.formats import _json
from fastcoref.formats._base import Block, Options, Refusal, fault, line_end_of
from fastcoref.formats._cells import Cell, Row, Rows
from fastcoref.formats._fields import HINT_KEYS, SPARE_PREFIX, are_clusters
from fastcoref.formats._files import PIECE, InputFile, look_ahead, require_readable
from fastcoref.formats._formulas import moved_spans, unguarded
from fastcoref.formats._header import find_header
from fastcoref.formats._records import Record, to_document

_MAX_ROWS_AHEAD = 1000  # to find a column's first value, the rest of a broken row, or the end of empty rows
_MAX_LINES_TO_HEADER = 20
_PART = re.compile(r"0|[1-9][0-9]{0,8}")
_STRAY_QUOTE = 'a quoted cell does not end at its closing quote; inside quotes, write each " as ""'
_BROKEN_ROW = (
    "this row and the next may be one, with a line break in a cell; put quotes around that cell, "
    "or else give this row as many cells as the header"
)


class Header(NamedTuple):
    format: str
    keys: list[str]  # what the records call the columns: distinct, and without padding
    cells: list[Cell]
    delimiter: str
    preamble: str  # a byte-order mark, and any title above the header
    line_end: str
    blank_is_ours: bool = True  # false if the column "clusters" holds the user's own values


class TableRow(NamedTuple):
    header: Header
    cells: list[Cell]


def split(file: InputFile, options: Options, format: str) -> Iterator[Source]:
    ahead, lines = look_ahead(file.lines())
    top: list[str] = []
    filled = 0
    for line in ahead:
        top.append(line)
        filled += bool(line.strip())
        if filled == _MAX_LINES_TO_HEADER or len(line) > PIECE or len(top) > PIECE:
            break
    if not filled and len(top) <= PIECE:
        list(lines)  # which raises if the file is damaged, and not empty
        return
    (block, cells), delimiter, keys = find_header(top, file.name, options, format)
    used = block.first - 1 + block.count
    require_readable(Source(format, file.name, 1, top[:used]))
    ahead_rows, rows = look_ahead(Rows(islice(lines, used, None), delimiter, used + 1, len(keys)))
    keys, blank_is_ours = _with_meanings(keys, ahead_rows)
    preamble = "\ufeff" * file.has_mark + "".join(top[: block.first - 1])
    line_end = line_end_of(block.lines[-1:])
    file.header = header = Header(format, keys, cells or [], delimiter, preamble, line_end, blank_is_ours)
    yield from _sources(rows, header, file.name, options.text_field or "text")


def _with_meanings(keys: list[str], rows: Iterator[Row]) -> tuple[list[str], bool]:
    """A column's first value tells whether "Speakers" stands for "speakers", and whose "clusters" is."""
    keys, blank_is_ours = list(keys), True
    waiting = {
        column
        for column, key in enumerate(keys)
        if key == "clusters" or (key.lower() in ("clusters", *HINT_KEYS) and key.lower() not in keys)
    }
    rows = islice(rows, _MAX_ROWS_AHEAD)
    while waiting and (row := next(rows, None)):
        for column, cell in enumerate(row.cells or ()):
            if column in waiting and cell.value.strip() not in ("", "[]"):
                waiting.remove(column)
                name = keys[column].lower()
                value = _value(name, cell.value)
                is_ours = are_clusters(value) if name == "clusters" else isinstance(value, list | dict)
                if keys[column] == "clusters":
                    blank_is_ours = is_ours or cell.value.startswith("[[[")
                elif is_ours and name not in keys:
                    keys[column] = name
    return keys, blank_is_ours


def _sources(rows: Iterator[Row], header: Header, path: str, text_key: str) -> Iterator[Source]:
    """A row of empty cells is a record, except at the end, where spreadsheets pad a table with them."""
    keeps_empty_rows = text_key in header.keys and header.format != "gap"
    empty: list[Source] = []
    for block, cells in _with_broken_rows_joined(rows, header, text_key):
        source = block.source(
            header.format, path, cells if isinstance(cells, Refusal) else TableRow(header, cells)
        )
        if isinstance(cells, Refusal) or not _is_blank(cells):
            yield from empty
            empty.clear()
            yield source
        elif keeps_empty_rows and len(cells) >= max(len(header.keys), 2):
            empty.append(source)
            if len(empty) > _MAX_ROWS_AHEAD:
                yield empty.pop(0)


def _with_broken_rows_joined(
    rows: Iterator[Row], header: Header, text_key: str
) -> Iterator[tuple[Block, list[Cell] | Refusal]]:
    """Short rows wait, since those that follow may complete them."""
    width, text_is_first = len(header.keys), header.keys[0] == text_key
    short: list[tuple[Block, list[Cell]]] = []
    try:
        for block, cells in rows:
            if short:
                joined = len(cells or ()) + sum(len(part) - 1 for _, part in short)
                fits = cells and joined <= width and _may_continue(short[0][1], cells, text_is_first)
                if not fits or len(short) > _MAX_ROWS_AHEAD:
                    yield from short
                    short.clear()
                elif joined == width:
                    whole = Block(short[0][0].first)
                    for line in (*(line for part, _ in short for line in part.lines), *block.lines):
                        whole.add(line)
                    short.clear()
                    yield whole, Refusal(_BROKEN_ROW)
                    continue
            if cells is None or block.is_overlong:
                yield from short
                short.clear()
                yield block, Refusal(_STRAY_QUOTE)
            elif short or (len(cells) < width and not _is_blank(cells)):
                short.append((block, cells))
            else:
                yield block, cells
    except InputError:
        yield from short
        raise
    yield from short


def _is_blank(cells: list[Cell]) -> bool:
    return not any(cell.spelled.strip(" \x1a") for cell in cells)


def _may_continue(short: list[Cell], cells: list[Cell], text_is_first: bool) -> bool:
    """Rows that only leave out their empty last cells begin alike, as with an id."""
    if _is_blank(cells):
        return len(cells) == 1
    first, other = ((" " in cell.value, any(map(str.isdigit, cell.value))) for cell in (short[0], cells[0]))
    return len(short) == 1 if text_is_first else first != other


def parse(source: Source, options: Options) -> Document:
    header, cells = source.layout
    text_key, width = options.text_field or "text", len(header.keys)
    reaches_text = not {text_key, "sentences"}.isdisjoint(header.keys[: len(cells)])
    if not reaches_text or any(cell.value.strip() for cell in cells[width:]):
        cause = (
            f"the row has {len(cells)} cells and the header has {width}; put quotes around a cell that holds "
            f"{header.delimiter!r} or a line break, or name another --delimiter"
        )
        raise fault(source, 0, cause)
    cells = cells[:width] + [Cell("", "")] * (width - len(cells))  # some programs leave out empty last cells
    row = TableRow(header, cells)
    return to_document(values_of(row, text_key), source, options, row, blank_is_ours=header.blank_is_ours)


def values_of(row: TableRow, text_key: str) -> Record:
    cells = dict(zip(row.header.keys, row.cells, strict=True))
    record = {key: _value(key, cell.value) for key, cell in cells.items() if key != text_key}
    if text_key in cells:
        cell = cells[text_key].value
        record[text_key] = cell if row.header.format == "gap" else unguarded(cell)  # GAP has its own offsets
        if record[text_key] != cell:
            record |= moved_spans(record, -1, len(cell))
    return {key: record[key] for key in cells}


def _holds_json(key: str) -> bool:
    return key.endswith(("clusters", "mentions", "quotations")) or key.removeprefix(SPARE_PREFIX) in (
        "sentences",
        "read_as",
        *HINT_KEYS,
    )


def becomes_text(key: str, value: object) -> bool:
    """Whether a value that is no string would be read back from a table as one."""
    if isinstance(value, list | dict):
        return not _holds_json(key)
    return not (value is None or isinstance(value, str) or (key == "part" and type(value) is int))


def _value(key: str, cell: str) -> Any:
    """A string, except in the columns that have a meaning here."""
    if key == "part" and _PART.fullmatch(cell):
        return int(cell)
    if _holds_json(key):
        if not (cell.strip() if key in ("sentences", "clusters") else cell):
            return None
        if cell.lstrip().startswith(("[", "{")):
            try:
                return _json.loads(cell)
            except ValueError:
                pass  # whatever needs the value will say that it has the wrong shape
    return unguarded(cell)
