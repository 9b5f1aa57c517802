"""CoNLL-2012, with the dialects of LitBank, WinoBias and GUM. The last column holds the coreference."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from fastcoref._document import Document, Source, Span
from fastcoref.formats._base import (
    Block,
    Options,
    copy_annotation,
    fault,
    in_text_order,
    split_line_end,
    terminated,
)
from fastcoref.formats._columns import cell, require_nesting, require_tokens, token_speakers
from fastcoref.formats._files import InputFile

BEGIN = re.compile(r"#\s*begin document\b(.*)")
_END = re.compile(r"#\s*end document\b")
_NAME = re.compile(r"\((?P<id>.*)\);?(?:\s*part\s+(?P<part>[0-9]{1,9}))?")
# GUM puts the entity's type before its number, and a Wikipedia title after it.
_BRACKET = re.compile(
    r"\|?(?P<opens>\()?(?:(?P<type>[A-Za-z_]+)-)?(?P<number>[0-9]+)(?:-[^()|]+)?(?P<closes>(?(opens)\)?|\)))"
)
_BLANKS = ("-", "_", "")

WORD, TAG, PARSE_BIT, SPEAKER, NAME_BIT = 3, 4, 5, 9, 10
_FULL_WIDTH = 12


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


def split(file: InputFile, options: Options) -> Iterator[Source]:
    block = Block()
    begun = ended = False
    for line in file.lines():
        is_row = bool(line.strip()) and not line.startswith("#")
        begins = BEGIN.match(line) is not None
        if (begins and begun) or (is_row and ended):
            yield block.source("conll", file.name)
            block, ended = block.following(), False
        begun = begun or begins or is_row
        ended = ended or (begun and _END.match(line) is not None)
        block.add(line)
    if begun or block.is_overlong:
        yield block.source("conll", file.name)


def _columns(content: str) -> tuple[list[str], int]:
    """A row's columns, and where the last one ends."""
    if content.endswith("\t_\t") and content.count("\t") >= _FULL_WIDTH:  # LitBank leaves it empty
        return content.split("\t"), len(content)
    content = content.rstrip()
    columns = [column.strip() for column in content.split("\t")]
    return (content.split() if len(columns) == 1 or " " in columns[-1] else columns), len(content)


class _Brackets:
    """Matches a document's brackets, with one stack per id."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.open: dict[str, list[tuple[int, int]]] = defaultdict(list)  # tokens and line offsets
        self.clusters: dict[str, list[Span]] = {}
        self.entity_types: dict[Span, str] = {}

    def add(self, bracket: re.Match[str], token: int, offset: int) -> None:
        entity_type, number = bracket["type"], bracket["number"]
        cluster = self.clusters.setdefault(number, [])
        if bracket["opens"]:
            self.open[number].append((token, offset))
        if bracket["closes"]:
            if not self.open[number]:
                raise fault(self.source, offset, f"a mention of {number} is closed but was never opened")
            span = (self.open[number].pop()[0], token + 1)
            cluster.append(span)
            if entity_type:
                self.entity_types.setdefault(span, entity_type)

    def finish(self) -> list[list[Span]]:
        for number, stack in self.open.items():
            for _, offset in stack:
                raise fault(self.source, offset, f"a mention of {number} is never closed")
        return in_text_order(self.clusters.values())


def _find_brackets(value: str, source: Source, offset: int) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(value):
        bracket = _BRACKET.match(value, position)
        if bracket is None:
            cause = f"the last column must hold coreference, such as (3), (3, 3) or -, but has {value!r}"
            raise fault(source, offset, cause)
        position = bracket.end()
        yield bracket


def parse(source: Source, options: Options) -> Document:
    layout, brackets = Layout(), _Brackets(source)
    sentences: list[list[str]] = [[]]
    speakers: list[str] = []
    for offset, line in enumerate(source.lines):
        if line.startswith("#"):
            continue
        if not line.strip():
            sentences.append([])
            continue
        columns, end = _columns(split_line_end(line)[0])
        if len(columns) < 2:
            raise fault(source, offset, "a CoNLL-2012 row needs at least a word and a coreference column")
        *known, value = columns
        if value in _BLANKS:
            layout.blank = value
        else:
            for bracket in _find_brackets(value, source, offset):
                brackets.add(bracket, len(layout.cells), offset)
        sentences[-1].append(known[min(WORD, len(known) - 1)])  # short dialects end with the word
        layout.cells.append((offset, end - len(value), end))
        layout.tags.append(known[TAG] if len(known) > TAG else "-")
        layout.parse_bits.append(known[PARSE_BIT] if len(known) > PARSE_BIT else "-")
        layout.name_bits.append(known[NAME_BIT] if len(known) > NAME_BIT else "-")
        speakers.append(known[SPEAKER] if len(known) > SPEAKER else "")

    layout.sentences = [list(sentence) for sentence in sentences if sentence]
    document = Document(sentences=list(filter(None, sentences)), source=replace(source, layout=layout))
    document.id, document.part = _identify(source)
    document.hints = speaker_hints(speakers, layout.sentences)
    clusters = brackets.finish()  # even if unwanted: unbalanced brackets show that a file was cut or garbled
    if options.annotations:
        document.clusters, document.entity_types = clusters, brackets.entity_types
        layout.annotation = copy_annotation(document)
    return document


def speaker_hints(names: list[str], sentences: list[list[str]]) -> dict[str, list[str]]:
    """From a name for each token: one for each sentence, unless the speaker changes inside a sentence."""
    names = ["" if name in _BLANKS else name for name in names]
    if not any(names):
        return {}
    by_sentence: list[str] = []
    first = 0
    for sentence in sentences:
        distinct = set(names[first : first + len(sentence)]) or {""}
        if len(distinct) > 1:
            return {"speakers": names}
        by_sentence += distinct
        first += len(sentence)
    return {"speakers": by_sentence}


def _identify(source: Source) -> tuple[str | None, int | None]:
    for offset, line in enumerate(source.lines):
        if header := BEGIN.match(line):
            if not any(_END.match(later) for later in reversed(source.lines)):
                raise fault(source, offset, "this document has no '#end document'; is the file cut short?")
            name = header[1].strip()
            if parts := _NAME.fullmatch(name):
                return parts["id"] or None, int(parts["part"]) if parts["part"] else None
            return name or None, None
    return None, None


def render(document: Document, position: int, options: Options) -> str:
    source = document.source
    if source is None or source.format != "conll" or source.layout.sentences != document.sentences:
        return _lay_out(document)
    layout: Layout = source.layout
    lines = terminated(source.lines)
    if document.clusters is not None and layout.annotation != copy_annotation(document):
        values = _bracket_column(document)
        for token, (offset, start, end) in enumerate(layout.cells):
            lines[offset] = lines[offset][:start] + values.get(token, layout.blank) + lines[offset][end:]
    if position and not any(map(BEGIN.match, lines)):
        lines = ["#begin document\n", *lines, "#end document\n"]
    return "".join(lines)


def _bracket_column(document: Document) -> dict[int, str]:
    require_nesting(document)
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    mentions = [(span, number) for number, cluster in enumerate(document.clusters or ()) for span in cluster]
    for (start, end), number in sorted(mentions, key=lambda m: (m[0][0], -m[0][1])):
        if end - start == 1:
            opening[start].append(f"({number})")
        else:
            opening[start].append(f"({number}")
            closing[end - 1].insert(0, f"{number})")
    return {token: "|".join(opening[token] + closing[token]) for token in {*opening, *closing}}


def _lay_out(document: Document) -> str:
    sentences = require_tokens(document)
    name, part = cell(document.id or ""), document.part or 0
    first_column = "_".join(name.lstrip("#").split()) or "-"
    values, speakers = _bracket_column(document), token_speakers(document)
    lines = [f"#begin document ({name}); part {part:03d}"]
    token = 0
    for sentence in filter(None, sentences):
        for number, word in enumerate(sentence):
            tag = document.syntax.tags[token] if document.syntax else "-"
            speaker, value = cell(speakers[token]) or "-", values.get(token, "-")
            lines.append(
                f"{first_column}\t{part}\t{number}\t{word}\t{tag}\t-\t-\t-\t-\t{speaker}\t*\t{value}"
            )
            token += 1
        lines.append("")
    return "\n".join([*lines, "#end document\n"])
