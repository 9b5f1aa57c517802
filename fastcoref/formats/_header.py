"""A table's header: which row it is, what parts its cells, and what its columns are called."""

from collections.abc import Iterator
from typing import NamedTuple

from fastcoref.errors import InputError
from fastcoref.formats._base import Options
from fastcoref.formats._cells import Row, Rows
from fastcoref.formats._formulas import unguarded
from fastcoref.formats._records import missing_text

_DELIMITERS = ",;\t|"


class Found(NamedTuple):
    row: Row
    delimiter: str
    keys: list[str]


def find_header(top: list[str], path: str, options: Options, format: str) -> Found:
    """The first row that names the text's column and has only titles above it.

    A title may itself begin with "Text", so a row that does not read as a title is preferred.
    """
    delimiters = options.delimiter or ("," if format == "csv" else "\t") + _DELIMITERS
    first = None
    for delimiter in dict.fromkeys(delimiters):
        for found, is_followed_evenly in _candidates(top, delimiter, path, options, format):
            if not _is_title(found.row) and (first is None or is_followed_evenly):
                return found
            first = first or found
    if first:
        return first
    widest = max((_first_columns(top, delimiter) for delimiter in delimiters), key=len)
    advice = "" if len(widest) > 1 else ", or what parts the cells with --delimiter"
    raise InputError(f"{path}: the header {missing_text(widest, options)}{advice}")


def _filled_rows(top: list[str], delimiter: str) -> list[Row]:
    return [row for row in Rows(top, delimiter) if any(_names(row))]


def _candidates(
    top: list[str], delimiter: str, path: str, options: Options, format: str
) -> Iterator[tuple[Found, bool]]:
    """Each row that could be the header, and whether the next row has as many cells."""
    rows = _filled_rows(top, delimiter)
    widest_above = 0
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        is_set_off = following is not None and following.block.first > row.block.first + row.block.count
        place = f"{path}, line {row.block.first}"
        if _width(row) > widest_above and (keys := _keys(_names(row), options, format, place)):
            yield Found(row, delimiter, keys), not following or len(_names(following)) == len(keys)
        if not (_is_title(row) or is_set_off):  # a row of data is no wider than its header
            widest_above = max(widest_above, _width(row))


def _first_columns(top: list[str], delimiter: str) -> list[str]:
    rows = _filled_rows(top, delimiter)
    return next((_names(row) for row in [*(row for row in rows if not _is_title(row)), *rows]), [])


def _names(row: Row) -> list[str]:
    return [unguarded(cell.value).strip() for cell in row.cells or ()]


def _width(row: Row) -> int:
    return max(number for number, name in enumerate(_names(row), 1) if name)


def _is_title(row: Row) -> bool:
    """A comment, a single cell, or prose, where a space follows each comma."""
    later = [cell.spelled for cell in row.cells or () if cell.value.strip()][1:]
    return row.block.lines[0].startswith(("# ", "sep=")) or all(cell.startswith(" ") for cell in later)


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
