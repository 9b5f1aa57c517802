"""Reading CSV and TSV: a header, then a record in each row. Lists and objects are JSON inside a cell."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from fastcoref._document import Document, Source
from fastcoref.errors import InputError
from fastcoref.formats import _json
from fastcoref.formats._base import Options, Refusal, fault, line_end_of
from fastcoref.formats._cells import Cell, Rows
from fastcoref.formats._files import PIECE, InputFile, look_ahead, require_readable
from fastcoref.formats._records import HINT_KEYS, Record, missing_text, to_document

_DELIMITERS = ",;\t|"
_MAX_LINES_TO_HEADER = 20
_PART = re.compile(r"0|[1-9][0-9]{0,8}")
_STRAY_QUOTE = 'a quoted cell does not end at its closing quote; inside quotes, write each " as ""'


class Header(NamedTuple):
    format: str
    keys: list[str]  # what the records call the columns: distinct, and without padding
    cells: list[Cell]
    delimiter: str
    preamble: str  # a byte-order mark, and any title above the header
    line_end: str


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
    header, used = _find_header(top, file, options, format)
    file.header = header
    for block, cells in Rows(islice(lines, used, None), header.delimiter, used + 1, len(header.keys)):
        if cells is None or block.is_overlong:
            yield block.source(format, file.name, Refusal(_STRAY_QUOTE))
        elif any(cell.spelled.strip(" \x1a") for cell in cells):
            yield block.source(format, file.name, TableRow(header, cells))


def _find_header(top: list[str], file: InputFile, options: Options, format: str) -> tuple[Header, int]:
    """The first row that names the text's column, if only titles are above it, and its last line's number."""
    widest: list[str] = []
    for delimiter in options.delimiter or ("," if format == "csv" else "\t") + _DELIMITERS:
        for block, cells in Rows(top, delimiter):
            names = [cell.value.strip() for cell in cells or ()]
            if cells and (keys := _keys(names, options, format, f"{file.name}, line {block.first}")):
                used = block.first - 1 + block.count
                require_readable(Source(format, file.name, 1, top[:used]))
                preamble = "\ufeff" * file.has_mark + "".join(top[: block.first - 1])
                return Header(format, keys, cells, delimiter, preamble, line_end_of(block.lines[-1:])), used
            if any(names) and not block.lines[0].startswith(("#", "sep=")):
                if len(names) > len(widest):
                    widest = names
                if sum(map(bool, names)) > 1:
                    break
    advice = "" if len(widest) > 1 else ", or what parts the cells with --delimiter"
    raise InputError(f"{file.name}: the header {missing_text(widest, options)}{advice}")


def _keys(names: list[str], options: Options, format: str, place: str) -> list[str] | None:
    """None unless the names are a header's. Spreadsheets capitalise, so "Text" will do for "text"."""
    keys = list(names)
    wanted = options.text_field or "text"
    columns = [n for n, name in enumerate(names) if name == wanted.strip()]
    columns = columns or [n for n, name in enumerate(names) if name.lower() == wanted.strip().lower()]
    if len(columns) > 1:
        raise InputError(f"{place}: {len(columns)} columns are named {wanted!r}; rename all but one")
    if columns:
        keys[columns[0]] = wanted
    elif "sentences" not in names or options.text_field:
        return None
    if format == "gap" and "ID" in keys:
        keys[keys.index("ID")] = "id"
    distinct: dict[str, None] = {}
    for column, key in enumerate(keys, 1):
        while key in distinct:
            key += f".{column}"
        distinct[key] = None
    return list(distinct)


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
    record: Record = {
        key: cell.value if key == text_key else _value(key, cell.value)
        for key, cell in zip(header.keys, cells, strict=True)
    }
    return to_document(record, source, options, TableRow(header, cells))


def _value(key: str, cell: str) -> Any:
    """A string, except in the columns that have a meaning here."""
    if key == "part" and _PART.fullmatch(cell):
        return int(cell)
    if key == "sentences" or key.endswith(("clusters", "mentions")) or key in HINT_KEYS:
        if not cell.strip():
            return None
        if cell.lstrip().startswith(("[", "{")):
            try:
                return _json.loads(cell)
            except ValueError:
                pass  # whatever needs the value will say that it has the wrong shape
    return cell
