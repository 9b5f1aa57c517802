"""Reading CoNLL-2012 and its dialects."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from fastcoref._document import Document, Source
from fastcoref.formats._base import Block, Options, copy_annotation, fault
from fastcoref.formats._columns import BLANKS, speaker_hints
from fastcoref.formats._conll_brackets import BracketReader
from fastcoref.formats._conll_rows import (
    NAME_BIT,
    PARSE_BIT,
    SPEAKER,
    TAG,
    Dialect,
    dialect_of,
    is_row,
    sentences_in,
)
from fastcoref.formats._files import InputFile

BEGIN = re.compile(r"\s*#\s*begin document\b(.*)")
END = re.compile(r"\s*#\s*end document\b")
_NAME = re.compile(r"\((?P<id>.*)\);?(?:\s*part\s+(?P<part>[0-9]{1,9}))?")
UNNAMED = re.compile(r"unnamed-document-[0-9]+")  # what we write for a document without an id


@dataclass
class Layout:
    """Each list but `sentences` has one item for every token. A column that the file lacks reads as "-"."""

    tags: list[str] = field(default_factory=list)
    parse_bits: list[str] = field(default_factory=list)
    name_bits: list[str] = field(default_factory=list)
    cells: list[tuple[int, int, int]] = field(default_factory=list)  # line offset, start and end in the line
    blank: str = "-"  # how the file spells "no mention here"
    sentences: list[list[str]] = field(default_factory=list)
    annotation: object = None  # as it was read
    dialect: Dialect | None = None  # None in a pickle of 0.1.0, which has none of the fields below
    name: tuple[str | None, int | None] = (None, None)  # the id and the part
    speakers: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def split(file: InputFile, options: Options) -> Iterator[Source]:
    """Lines outside all documents stay with a neighbour, unless they are a document without a header."""
    ended: Block | None = None  # the last document, which waits for what follows it
    block, begun = Block(), False
    for line in file.lines():
        begins = "#" in line and BEGIN.match(line) is not None
        if begins and ended is not None and not block.is_overlong:
            block = _joined(ended, block)
        elif begins and ended is not None:
            yield ended.source("conll", file.name)
        if begins and (begun or ended is not None or _is_document(block)):
            yield block.source("conll", file.name)
            block, ended = block.following(), None
        begun = begun or begins
        block.add(line)
        if "#" in line and END.match(line) and (begun or _is_document(block)):
            if ended is not None:
                yield ended.source("conll", file.name)
            ended, block, begun = block, block.following(), False
    if ended is not None and not _is_document(block):
        block = _joined(ended, block)
    elif ended is not None:
        yield ended.source("conll", file.name)
    if begun or ended is not None or block.is_overlong or any(map(_has_content, block.lines)):
        yield block.source("conll", file.name)


def _joined(block: Block, following: Block) -> Block:
    for line in following.lines:
        block.add(line)
    return block


def _has_content(line: str) -> bool:
    return bool(line.strip(" \t\r\n\x1a")) and not line.startswith("#")


def _is_document(block: Block) -> bool:
    rows = list(filter(_has_content, block.lines))
    return block.is_overlong or 2 * sum(map(is_row, rows)) > len(rows)


def parse(source: Source, options: Options) -> Document:
    header, body = _frame(source)
    rows = sentences_in(source.lines, body)
    dialect = dialect_of(rows, source)
    layout = Layout(dialect=dialect, name=_name(header), notes=_stray_lines(source, body))
    layout.sentences = [[row.columns[dialect.word] for row in sentence] for sentence in rows]
    brackets, speakers = BracketReader(source), []
    for offset, columns, end in (row for sentence in rows for row in sentence):
        value = columns.pop() if dialect.has_coreference else ""
        if value not in BLANKS:
            brackets.add(value, len(layout.cells), offset)
        elif dialect.has_coreference:
            layout.blank = value
        layout.cells.append((offset, end - len(value), end))
        known = len(columns) if dialect.is_standard else 0
        layout.tags.append(columns[TAG] if known > TAG else "-")
        layout.parse_bits.append(columns[PARSE_BIT] if known > PARSE_BIT else "-")
        layout.name_bits.append(columns[NAME_BIT] if known > NAME_BIT else "-")
        speakers.append(columns[SPEAKER] if known > SPEAKER and columns[SPEAKER] not in BLANKS else "")
    layout.speakers = tuple(speakers)

    document = Document(sentences=list(map(list, layout.sentences)), source=replace(source, layout=layout))
    document.id, document.part = layout.name
    document.hints = speaker_hints(speakers, layout.sentences)
    clusters = brackets.finish()  # even if unwanted: unbalanced brackets show that a file was cut or garbled
    if options.annotations and dialect.has_coreference:
        document.clusters, document.entity_types = clusters, brackets.entity_types
        layout.annotation = copy_annotation(document)
    return document


def _frame(source: Source) -> tuple[str, range]:
    """What the header names, and the lines between it and the end."""
    marked = [(offset, line) for offset, line in enumerate(source.lines) if "#" in line]
    first, header = next(((o + 1, found[1]) for o, line in marked if (found := BEGIN.match(line))), (0, ""))
    end = next((offset for offset, line in marked if offset >= first and END.match(line)), None)
    if first and end is None:
        raise fault(source, first - 1, "this document has no '#end document'; is the file cut short?")
    if not first and end is not None and not any(map(_has_content, source.lines[:end])):
        raise fault(source, end, "this '#end document' ends nothing; is its '#begin document' missing?")
    return header.strip(), range(first, len(source.lines) if end is None else end)


def _stray_lines(source: Source, body: range) -> tuple[str, ...]:
    outside = (*range(body.start - 1), *range(body.stop + 1, len(source.lines)))
    stray = [source.line + offset for offset in outside if _has_content(source.lines[offset])]
    if not stray:
        return ()
    more = f" and {len(stray) - 1} more" if len(stray) > 1 else ""
    return (f"{source.path}: passed over line {stray[0]}{more}, outside '#begin document' and its end",)


def _name(header: str) -> tuple[str | None, int | None]:
    name, part = header, None
    if parts := _NAME.fullmatch(header):
        name, part = parts["id"], int(parts["part"]) if parts["part"] else None
    return None if UNNAMED.fullmatch(name) else name or None, part
