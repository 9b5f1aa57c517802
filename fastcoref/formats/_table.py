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

_MAX_ROWS_AHEAD = 1000  # in which a column's first value is looked for, or the rest of a broken row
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


def split_csv(file: InputFile, options: Options) -> Iterator[Source]:
    return split(file, options, "csv")


def split_tsv(file: InputFile, options: Options) -> Iterator[Source]:
    return split(file, options, "tsv")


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
    """Short rows wait, since those that follow may complete them."""
    width, format = len(header.keys), header.format
    keeps_empty_rows = text_key in header.keys and format != "gap"
    text_is_first = header.keys[0] == text_key
    short: list[Row] = []

    def released() -> Iterator[Source]:
        for block, cells in short:
            if cells and not _is_blank(cells):
                yield block.source(format, path, TableRow(header, cells))
        short.clear()

    try:
        for row in rows:
            block, cells = row
            if cells is None or block.is_overlong:
                yield from released()
                yield block.source(format, path, Refusal(_STRAY_QUOTE))
                continue
            if short:
                joined = len(cells) + sum(len(part.cells or ()) - 1 for part in short)
                if (
                    joined > width
                    or len(short) > _MAX_ROWS_AHEAD
                    or not _may_continue(short[0], cells, text_is_first)
                ):
                    yield from released()
                elif joined == width:
                    whole = Block(short[0].block.first)
                    for line in (line for part in (*short, row) for line in part.block.lines):
                        whole.add(line)
                    short.clear()
                    yield whole.source(format, path, Refusal(_BROKEN_ROW))
                    continue
            if _is_blank(cells):
                if short and len(cells) == 1:
                    short.append(row)
                elif keeps_empty_rows and len(cells) >= max(width, 2):
                    yield block.source(format, path, TableRow(header, cells))
            elif len(cells) < width:
                short.append(row)
            else:
                yield block.source(format, path, TableRow(header, cells))
    except InputError:
        yield from released()
        raise
    yield from released()


def _is_blank(cells: list[Cell]) -> bool:
    return not any(cell.spelled.strip(" \x1a") for cell in cells)


def _may_continue(short: Row, cells: list[Cell], text_is_first: bool) -> bool:
    """Rows that only leave out their empty last cells begin alike, as with an id."""
    if _is_blank(cells):
        return len(cells) == 1
    assert short.cells is not None
    first, other = (
        (" " in cell.value, any(map(str.isdigit, cell.value))) for cell in (short.cells[0], cells[0])
    )
    return len(short.cells) == 1 if text_is_first else first != other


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
    return key.endswith(("clusters", "mentions")) or key.removeprefix(SPARE_PREFIX) in (
        "sentences",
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
