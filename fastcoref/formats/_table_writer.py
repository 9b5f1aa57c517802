"""Writing CSV and TSV. A table's own cells come back as they were, and no other cell can be a formula."""

import re
from typing import IO

from fastcoref._document import Document
from fastcoref.errors import InputError
from fastcoref.formats import _json
from fastcoref.formats._base import Options, encoded
from fastcoref.formats._formulas import guarded, moved_spans
from fastcoref.formats._records import Record, is_same, layout_of, text_key_of, to_record
from fastcoref.formats._spool import Spool
from fastcoref.formats._table import Header, TableRow, values_of

# The last case is a formula to a spreadsheet that expects another delimiter.
_NEEDS_QUOTES = re.compile(r'["\r\n]|[,;\t][^\S\t]*[=+\-@]')


def _as_text(value: object) -> str:
    if value is not None and not isinstance(value, str):
        value = _json.dumps(value)
        if not value.startswith('"') and value != "null":
            return value
        value = _json.loads(value)  # a date or the like
    return guarded(value or "")


def _moved_with_guard(record: Record, text: str) -> Record:
    moved = moved_spans(record, 1, len(text))
    if mistaken := moved_spans(record | moved, -1, len(text) + 1).keys() - moved.keys():
        raise ValueError(f"{min(mistaken)!r} would be read back as spans of the text")
    return moved


class CsvSink:
    """Rows of a table are written as they come. Other records may differ in their keys, so they wait."""

    formats: tuple[str, ...] = ("csv",)
    delimiter = ","

    def __init__(self, stream: IO[bytes], options: Options) -> None:
        self._stream = stream
        self._options = options
        self._columns: dict[str, str] = {}  # each key's cell in the header
        self._preamble, self._line_end = "", "\n"
        self._spool: Spool | None = None
        self._begun = False

    def write(self, document: Document) -> None:
        layout = layout_of(document)
        row = layout.row if layout and isinstance(layout.row, TableRow) else None
        if not self._begun:
            self._adopt(row.header if row else None)
        cells = self._cells(document, row)
        added = {key: self._quote(_as_text(key)) for key in cells if key not in self._columns}
        encoded("".join([*added.values(), *cells.values()]), document)
        if added and self._begun and self._spool is None:
            raise InputError(
                f"{document._label()} has the field {next(iter(added))!r}, which the first row lacks; "
                "add --output-prefix if it is a result, write it to a file of its own, or write JSON Lines"
            )
        self._columns |= added
        if not self._begun:
            self._begun = True
            if row is None:
                self._spool = Spool()
            else:
                self._write_header()
        if self._spool is None:
            self._write_row(cells)
        else:
            self._spool.add(cells)

    def close(self, header: object) -> None:
        if not self._begun:
            self._adopt(header if isinstance(header, Header) else None)
            keys = (
                [] if self._columns else list(getattr(header, "names", [self._options.text_field or "text"]))
            )
            keys += [] if self._options.annotations else [f"{self._options.output_prefix}clusters"]
            self._columns |= {key: self._quote(_as_text(key)) for key in keys if key not in self._columns}
            self._write_header()
        elif self._spool is not None:
            self._write_header()
            for cells in self._spool.drain():
                self._write_row(cells)

    def _adopt(self, header: Header | None) -> None:
        self._columns, self._preamble, self._line_end = {}, "", "\n"
        if header is None:
            self.delimiter = self._options.delimiter or type(self).delimiter
            return
        if header.format in self.formats:
            self.delimiter = self._options.delimiter or header.delimiter
        same = header.delimiter == self.delimiter
        self._line_end = header.line_end
        self._preamble = header.preamble if same else "\ufeff" * header.preamble.startswith("\ufeff")
        for key, cell in zip(header.keys, header.cells, strict=True):
            self._columns[key] = cell.spelled if same else self._quote(cell.value)

    def _cells(self, document: Document, row: TableRow | None) -> dict[str, str]:
        record, layout = to_record(document, self._options), layout_of(document)
        text_key, text = text_key_of(document, self._options), document.text or ""
        cells: dict[str, str] = {}
        is_guarded, was_guarded = guarded(text) != text, False
        if row is not None and layout is not None:
            same = row.header.delimiter == self.delimiter
            read = values_of(row, layout.text_key)  # afresh, since a list may have been edited in place
            for key, cell in zip(row.header.keys, row.cells, strict=True):
                if key == layout.text_key:
                    was_guarded = cell.value != read[key]
                if key in record and is_same(record[key], read[key]):
                    cells[key] = cell.spelled if same else self._quote(cell.value)
            is_guarded = was_guarded if text_key in cells and text_key == layout.text_key else is_guarded
        try:
            if is_guarded != was_guarded:
                moving = moved_spans(record, 0, len(text))
                cells = {key: cell for key, cell in cells.items() if key not in moving}
            if is_guarded:
                record |= _moved_with_guard(record, text)
            return {str(key): cells.get(key) or self._quote(_as_text(value)) for key, value in record.items()}
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"{document._label()} has a field that a table cannot hold: {error}") from None

    def _quote(self, value: str) -> str:
        if self.delimiter in value or _NEEDS_QUOTES.search(value):
            return '"' + value.replace('"', '""') + '"'
        return value

    def _write_header(self) -> None:
        self._stream.write(self._preamble.encode())
        self._write_row(self._columns)

    def _write_row(self, cells: dict[str, str]) -> None:
        line = self.delimiter.join(cells.get(key, "") for key in self._columns)
        if not line.strip(self.delimiter + " \x1a"):  # it would be read as a blank line
            line = self.delimiter.join(f'"{cells.get(key, "")}"' for key in self._columns)
        self._stream.write((line + self._line_end).encode())


class TsvSink(CsvSink):
    formats = ("tsv", "gap")
    delimiter = "\t"
