"""GAP: a table whose rows ask which of two names a pronoun refers to."""

import re
from typing import NamedTuple

from fastcoref._document import Document, Source, Span
from fastcoref.errors import InputError
from fastcoref.formats import _table
from fastcoref.formats._base import Options, in_text_order

_OFFSET = re.compile(r"([0-9]{1,9})(?:\.0+)?")  # pandas writes a column with gaps as floats


class Question(NamedTuple):
    pronoun: Span
    names: list[tuple[Span, bool]]  # with whether the pronoun refers to each


def parse(source: Source, options: Options) -> Document:
    document = _table.parse(source, options)
    if options.annotations and document.clusters is None:  # a resolved file has a column of its own
        pronoun, names = question_of(document)
        linked = [pronoun, *(span for span, refers in names if refers)]
        document.clusters = in_text_order([linked, *([span] for span, refers in names if not refers)])
    return document


def question_of(document: Document) -> Question:
    names = [(_span(document, name), _answer(document, f"{name}-coref")) for name in "AB"]
    return Question(_span(document, "Pronoun"), names)


def _cell(document: Document, column: str) -> str:
    name = next((name for name in document.fields if name.strip().lower() == column.lower()), None)
    if name is None:
        raise InputError(f"{document._label()} is not a row of GAP: it has no {column!r}")
    return str(document.fields[name]).strip()


def _span(document: Document, column: str) -> Span:
    words, offset = _cell(document, column), _cell(document, f"{column}-offset")
    found = _OFFSET.fullmatch(offset)
    if not (words and found and (document.text or "").startswith(words, int(found[1]))):
        raise InputError(
            f"{document._label()}: the text does not have {words!r} at {column}-offset {offset!r}"
        )
    return int(found[1]), int(found[1]) + len(words)


def _answer(document: Document, column: str) -> bool:
    answer = _cell(document, column)
    if answer.upper() not in ("TRUE", "FALSE"):
        raise InputError(f"{document._label()}: {column} must be TRUE or FALSE, not {answer!r}")
    return answer.upper() == "TRUE"
