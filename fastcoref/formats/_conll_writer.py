"""Writing CoNLL-2012. The source's own lines serve for whatever the document has not changed."""

import re

from fastcoref._document import Document
from fastcoref.formats import _conll
from fastcoref.formats._base import DEFAULTS, Options, copy_annotation, line_end_of, terminated
from fastcoref.formats._columns import cell, require_tokens, teller_of, token_speakers
from fastcoref.formats._conll import BEGIN, END, UNNAMED, Layout
from fastcoref.formats._conll_brackets import bracket_column
from fastcoref.formats._conll_rows import NAME, PART, SPEAKER, row_of


def render(document: Document, position: int, options: Options) -> str:
    source, speakers = document.source, token_speakers(document)
    if source is None or source.format != "conll":
        return _lay_out(document, speakers, position)
    if source.layout.dialect is None:
        source = _conll.parse(source, DEFAULTS).source
        assert source is not None
    layout: Layout = source.layout
    if layout.sentences != document.sentences:
        return _lay_out(document, speakers, position)
    lines = terminated(source.lines)
    _replace_coreference(lines, layout, document)
    if tuple(speakers) != layout.speakers and not _replace_speakers(lines, layout, speakers):
        return _lay_out(document, speakers, position)
    is_renamed = (document.id, document.part) != layout.name
    if is_renamed:
        _replace_name(lines, layout, document, position)
    if gone := {*layout.speakers, layout.name[0]} - {*speakers, document.id, "", None}:
        rows, tells = {offset for offset, _, _ in layout.cells}, teller_of(gone)
        lines = [
            line
            for offset, line in enumerate(lines)
            if offset in rows or BEGIN.match(line) or END.match(line) or not tells(line)
        ]
    if is_renamed or (document.id is None and (position or any(map(UNNAMED.search, lines[:1])))):
        lines = _framed(lines, _header(document, position))
    return "".join(lines)


def _name(document: Document, position: int) -> str:
    """The reference scorer keeps only one of the documents that share a header."""
    return cell("" if document.id is None else document.id) or f"unnamed-document-{position + 1}"


def _header(document: Document, position: int) -> str:
    return f"#begin document ({_name(document, position)}); part {document.part or 0:03d}"


def _first_column(document: Document, position: int) -> str:
    return "_".join(_name(document, position).lstrip("#").split()) or "-"


def _framed(lines: list[str], header: str) -> list[str]:
    line_end = line_end_of(lines)
    lines = [f"#end document{line_end}" if END.match(line) else line for line in lines]
    if any(map(BEGIN.match, lines)):
        return [header + line_end if BEGIN.match(line) else line for line in lines]
    return [header + line_end, *lines, *([] if any(map(END.match, lines)) else [f"#end document{line_end}"])]


def _replace_coreference(lines: list[str], layout: Layout, document: Document) -> None:
    assert layout.dialect is not None
    has_column = layout.dialect.has_coreference
    if document.clusters is None and not has_column:
        return
    if document.clusters is not None and layout.annotation == copy_annotation(document):
        return
    values = bracket_column(document)
    for token, (offset, start, end) in enumerate(layout.cells):
        line = lines[offset]
        gap = "" if has_column else " " if " " in line and "\t" not in line else "\t"
        lines[offset] = line[:start] + gap + values.get(token, layout.blank) + line[end:]


def _replace_speakers(lines: list[str], layout: Layout, speakers: list[str]) -> bool:
    """False if the rows have no column for them."""
    assert layout.dialect is not None
    for (offset, _, _), speaker in zip(layout.cells, speakers, strict=True):
        if not layout.dialect.is_standard or len(row_of(lines[offset]).columns) <= SPEAKER + 1:
            return False
        lines[offset] = _with_cells(lines[offset], {SPEAKER: cell(speaker) or "-"})
    return True


def _replace_name(lines: list[str], layout: Layout, document: Document, position: int) -> None:
    assert layout.dialect is not None
    name = _first_column(document, position)
    for offset, _, _ in layout.cells:
        leading = row_of(lines[offset]).columns[: layout.dialect.word]
        if layout.dialect.is_standard:
            values = {NAME: name} | ({PART: str(document.part or 0)} if leading[PART].isdecimal() else {})
        else:
            values = {column: name for column, value in enumerate(leading) if value == layout.name[0]}
        lines[offset] = _with_cells(lines[offset], values)


def _with_cells(line: str, values: dict[int, str]) -> str:
    """The line with other values in some columns before the last, and its white space as it was."""
    pieces = line.split("\t")
    if len(pieces) > 1 and " " not in line.rstrip().rpartition("\t")[2].strip():
        return "\t".join(values.get(column, piece) for column, piece in enumerate(pieces))
    pieces = re.split(r"(\S+)", line)
    for column, value in values.items():
        pieces[2 * column + 1] = "_".join(value.split())
    return "".join(pieces)


def _lay_out(document: Document, speakers: list[str], position: int) -> str:
    sentences, values = require_tokens(document), bracket_column(document)
    start = f"{_first_column(document, position)}\t{document.part or 0}"
    lines = [_header(document, position)]
    token = 0
    for sentence in filter(None, sentences):
        for number, word in enumerate(sentence):
            tag = document.syntax.tags[token] if document.syntax else "-"
            speaker, value = cell(speakers[token]) or "-", values.get(token, "-")
            lines.append(f"{start}\t{number}\t{word}\t{tag}\t-\t-\t-\t-\t{speaker}\t*\t{value}")
            token += 1
        lines.append("")
    return "\n".join([*lines, "#end document\n"])
