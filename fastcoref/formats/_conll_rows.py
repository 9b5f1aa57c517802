"""A CoNLL document's rows, and what their columns hold. Dialects agree only that coreference comes last."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fastcoref._document import Source
from fastcoref.formats._base import fault
from fastcoref.formats._columns import BLANKS
from fastcoref.formats._conll_brackets import has_brackets, is_coreference
from fastcoref.formats._tags import UNIVERSAL_TAGS

NAME, PART, NUMBER, WORD, TAG, PARSE_BIT, SPEAKER, NAME_BIT = 0, 1, 2, 3, 4, 5, 9, 10  # in CoNLL-2012 itself
_FULL_WIDTH = 12
_NUMBER = re.compile(r"[0-9]+(?:[-_.:][0-9]+)*")


class Row(NamedTuple):
    offset: int  # of its line in the source
    columns: list[str]
    end: int  # of the last column in the line


class Dialect(NamedTuple):
    word: int = WORD
    is_standard: bool = True  # whether tags, parse bits, speakers and names are where CoNLL-2012 has them
    has_coreference: bool = True


def row_of(line: str, offset: int = 0) -> Row:
    content = line.rstrip("\r\n")
    if content.endswith("\t_\t") and content.count("\t") >= _FULL_WIDTH:  # LitBank leaves the last one empty
        return Row(offset, content.split("\t"), len(content))
    content = content.rstrip()
    columns = content.split("\t")
    if len(columns) == 1 or " " in columns[-1].strip():
        return Row(offset, content.split(), len(content))
    return Row(offset, [column.strip() for column in columns] if " " in content else columns, len(content))


def is_row(line: str) -> bool:
    columns = row_of(line).columns
    return len(columns) > 1 and is_coreference(columns[-1])


def sentences_in(lines: list[str], offsets: range) -> list[list[Row]]:
    """A line that begins with # is a comment, unless it has the shape of the other rows."""
    rows = [row_of(lines[offset], offset) for offset in offsets]
    marked = {row.offset for row in rows if lines[row.offset].startswith("#")}
    if marked:
        plain = [row for row in rows if row.columns and row.offset not in marked]
        shapes = {_shape(row, lines) for row in plain or (row for row in rows if is_row(lines[row.offset]))}
        rows = [row for row in rows if row.offset not in marked or _shape(row, lines) in shapes]
    sentences: list[list[Row]] = [[]]
    for row in rows:
        if row.columns:
            sentences[-1].append(row)
        else:
            sentences.append([])
    return list(filter(None, sentences))


def _shape(row: Row, lines: list[str]) -> tuple[int, bool, bool]:
    return len(row.columns), "\t" in lines[row.offset], is_coreference(row.columns[-1])


def dialect_of(sentences: list[list[Row]], source: Source) -> Dialect:
    rows = [row for sentence in sentences for row in sentence]
    if not rows:
        return Dialect()
    has_coreference = _has_coreference(sentences, rows)
    width = max(len(row.columns) for row in rows) - has_coreference
    if width > WORD and _is_standard(sentences):
        dialect = Dialect(WORD, True, has_coreference)
    else:
        dialect = Dialect(_word_column(sentences, width), False, has_coreference)
    for row in rows:
        if len(row.columns) - has_coreference <= dialect.word:
            cause = f"a row needs its word in column {dialect.word + 1}, and then a coreference column"
            raise fault(source, row.offset, cause)
    return dialect


def _has_coreference(sentences: list[list[Row]], rows: list[Row]) -> bool:
    """Only a regular table may go without, so that prose or a garbled file is still refused."""
    last = (row.columns[-1] for row in rows if len(row.columns) > 1)
    if any(map(has_brackets, last)) or 2 * sum(row.columns[-1] in BLANKS for row in rows) > len(rows):
        return True
    is_table = all(len({len(row.columns) for row in sentence}) == 1 for sentence in sentences)
    return not (is_table and len(rows) > len(sentences))


def _values(sentences: list[list[Row]], column: int) -> Iterator[str]:
    return (columns[column] for rows in sentences for _, columns, _ in rows if len(columns) > column)


def _is_numbers(sentences: list[list[Row]], column: int) -> bool:
    return all(map(_NUMBER.fullmatch, set(_values(sentences, column))))


def _varies(sentences: list[list[Row]], column: int) -> bool:
    return any(len({cells[column] for _, cells, _ in rows if len(cells) > column}) > 1 for rows in sentences)


def _is_standard(sentences: list[list[Row]]) -> bool:
    """A name, a part and a number come before the word."""
    return (
        not _varies(sentences, NAME)
        and not _varies(sentences, PART)
        and _is_numbers(sentences, NUMBER)
        and not (_is_numbers(sentences, WORD) and not _varies(sentences, NUMBER) and _varies(sentences, WORD))
    )


def _word_column(sentences: list[list[Row]], width: int) -> int:
    """The first that holds neither numbers, nor tags, nor one value for a whole sentence."""
    after_numbers = None
    for column in range(width):
        if _is_numbers(sentences, column):
            after_numbers = after_numbers if after_numbers not in (None, column) else column + 1
        elif _varies(sentences, column) and not _is_tags(set(_values(sentences, column))):
            return column
    return max(0, min(after_numbers or 0, width - 1))


def _is_tags(values: set[str]) -> bool:
    return any(map(str.isupper, values)) and values <= UNIVERSAL_TAGS.keys()
