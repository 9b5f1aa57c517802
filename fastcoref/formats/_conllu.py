"""Reading CoNLL-U, with coreference as CorefUD or Stanza writes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from urllib.parse import unquote

from fastcoref._document import Document, Source, Span, Syntax
from fastcoref.errors import InputError
from fastcoref.formats._base import Block, Options, copy_annotation, fault, in_text_order
from fastcoref.formats._columns import BLANKS, speaker_hints
from fastcoref.formats._entities import WRITTEN_FIELDS, EntityReader, Node, NodeMention, stanza_brackets
from fastcoref.formats._files import PIECE, InputFile

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=(.*))?")
_NEW_PARAGRAPH = re.compile(r"#\s*newpar\b")
ENTITY_FIELDS = re.compile(r"#\s*global\.Entity\s*=(.*)")
SPEAKER = re.compile(r"#\s*speaker\s*=(.*)")
SENTENCE_ID = re.compile(r"#\s*sent_id\s*=")
TEXT = re.compile(r"#\s*text\s*=")
_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_STANDARD_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_RANGE = re.compile(r"[0-9]{1,9}-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_MAX_HELD = 1000  # comments that wait to learn which document they belong to


class AsRead(NamedTuple):
    """Copies by which the writer tells what has changed."""

    id: str | None
    speakers: tuple[str, ...]  # of each token
    syntax: Syntax | None
    spacing: list[str]


@dataclass
class Layout:
    entity_fields: str
    nodes: dict[int, Node] = field(default_factory=dict)  # by the offset of their line
    entities: list[list[NodeMention]] = field(default_factory=list)
    sentences: list[list[str]] = field(default_factory=list)
    annotation: object = None  # as it was read
    as_read: AsRead | None = None  # None in a pickle of 0.1.0
    splits: tuple[object, ...] = ()  # as they were read


def split(file: InputFile, options: Options) -> Iterator[Source]:
    block = Block()
    comments: list[str] = []  # those since the last row, which a "# newdoc" takes to its own document
    entity_fields = declared = WRITTEN_FIELDS  # a declaration holds for the rest of the file
    named = has_rows = False

    def keep_comments() -> None:
        for comment in comments:
            block.add(comment)
        comments.clear()

    for line in file.lines():
        if not line.startswith("#"):
            if line.strip():
                entity_fields, has_rows = declared, True
            keep_comments()
            block.add(line)
            continue
        if NEW_DOCUMENT.match(line):
            if not has_rows:
                keep_comments()
            if has_rows or named:
                yield block.source("conllu", file.name, Layout(entity_fields))
                block, has_rows = block.following(), False
            named = True
        elif declaration := ENTITY_FIELDS.match(line):
            declared = declaration[1].strip()
        elif (columns := _COLUMNS.match(line)) and columns[1].split() != _STANDARD_COLUMNS.split():
            kind = "Universal Anaphora" if "IDENTITY" in columns[1] else "CoNLL-U Plus"
            raise InputError(
                f"{file.name} is {kind}, which cannot be read; convert it to the ten columns of CoNLL-U, "
                "with its coreference as CorefUD's Entity="
            )
        comments.append(line)
        if len(comments) > _MAX_HELD or len(line) > PIECE:
            keep_comments()
    keep_comments()
    if has_rows or named or block.is_overlong:
        yield block.source("conllu", file.name, Layout(entity_fields))


class _Parser:
    def __init__(self, source: Source, options: Options) -> None:
        self.source = source
        self.layout = Layout(source.layout.entity_fields)
        self.annotations = options.annotations
        self.entities = EntityReader(source, self.layout.entity_fields)
        self.id: str | None = None
        self.sentences: list[list[str]] = []
        self.speakers: list[str] = []
        self.spacing: list[str] = []
        self.syntax = Syntax([], [], [])
        self.has_trees = True
        self.notations: set[str] = set()
        self.node = (-1, 0)  # the last one
        self.begin_sentence()

    def begin_sentence(self) -> None:
        self.rows: list[tuple[int, list[str]]] = []
        self.speaker = ""
        self.range_end = 0
        self.range_gap = " "
        self.empty_nodes = 0

    def comment(self, line: str) -> None:
        if found := NEW_DOCUMENT.match(line):
            self.id = (found[1] or "").strip() or None
        elif found := SPEAKER.match(line):
            self.speaker = found[1].strip()
        elif _NEW_PARAGRAPH.match(line) and self.spacing:
            self.spacing[-1] = "\n\n"

    def row(self, line: str, offset: int) -> None:
        columns = line.split("\t")
        while len(columns) > 10 and not columns[-1].strip():  # as a spreadsheet pads its rows
            columns.pop()
        if len(columns) != 10:
            cause = f"CoNLL-U has 10 columns parted by tabs, but this line has {len(columns)}"
            raise fault(self.source, offset, cause)
        misc = columns[MISC].rstrip(" ").split("|")
        gap = "" if "SpaceAfter=No" in misc else " "
        number = len(self.rows) + 1
        if columns[ID] == str(number):
            if number <= self.range_end:
                gap = self.range_gap if number == self.range_end else ""
            self.spacing.append(gap)
            self.rows.append((offset, columns))
            speaker = "Speaker=" in columns[MISC] and _value(misc, "Speaker=")
            speaker = unquote(speaker) if speaker else self.speaker
            self.speakers.append("" if speaker in BLANKS else speaker)
            self.empty_nodes = 0
        elif found := _RANGE.fullmatch(columns[ID]):
            self.range_end, self.range_gap = int(found[1]), gap
            return
        elif _EMPTY_NODE.fullmatch(columns[ID]):
            self.empty_nodes += 1
        else:
            raise fault(self.source, offset, f"expected word number {number}, found {columns[ID]!r}")
        # An empty node that opens a sentence comes after those that close the sentence before.
        node = (len(self.spacing) - 1, self.empty_nodes)
        if node <= self.node:
            node = (self.node[0], self.node[1] + 1)
        self.node = self.layout.nodes[offset] = node
        self.entities.add(node, self.brackets(misc, offset) if "=" in columns[MISC] else "", offset)
        if "Split" in columns[MISC]:
            self.entities.add_splits(node, _value(misc, "SplitAnte=") or _value(misc, "Split="))

    def brackets(self, misc: list[str], offset: int) -> str:
        entities, chains = _value(misc, "Entity="), _value(misc, "coref_chains=")
        if not chains and not entities:
            return ""
        self.notations.update(["entities"] if entities else [], ["chains"] if chains else [])
        if self.annotations and len(self.notations) > 1:
            cause = (
                "the document has both Entity= and Stanza's coref_chains=; remove the one that is not meant"
            )
            raise fault(self.source, offset, cause)
        return entities or (stanza_brackets(chains, self.source, offset) if self.annotations else "")

    def end_sentence(self) -> None:
        if not self.rows:
            return
        first = len(self.syntax.tags)
        for position, (offset, columns) in enumerate(self.rows):
            head = columns[HEAD]
            if head == "_" or columns[DEPREL] == "_":
                self.has_trees, head = False, "0"
            if not (head.isdecimal() and len(head) < 10 and int(head) <= len(self.rows)):
                raise fault(self.source, offset, f"the head {head!r} is not a word of this sentence")
            self.syntax.tags.append(columns[XPOS])
            self.syntax.heads.append(first + (int(head) - 1 if int(head) else position))
            self.syntax.labels.append(columns[DEPREL])
        self.sentences.append([columns[FORM] for _, columns in self.rows])
        self.begin_sentence()

    def document(self) -> Document:
        document = Document(
            sentences=self.sentences,
            id=self.id,
            hints=speaker_hints(self.speakers, self.sentences),
            syntax=self.syntax if self.has_trees else None,
            spacing=self.spacing,
            source=replace(self.source, layout=self.layout),
        )
        entities = self.entities.finish()  # even if unwanted, to report unbalanced brackets
        self.layout.entity_fields = self.entities.declaration
        syntax = document.syntax and Syntax(*map(list, vars(self.syntax).values()))
        self.layout.as_read = AsRead(self.id, tuple(self.speakers), syntax, list(self.spacing))
        if self.annotations:
            self.layout.entities = entities
            document.clusters = _plain_clusters(self.layout.entities)
            for entity in self.layout.entities:
                for mention in entity:
                    _note_mention(document, mention)
            document.split_antecedents = self.entities.split_antecedents() or ()
            self.layout.splits = _splits_of(document)
            self.layout.annotation = copy_annotation(document)
        self.layout.sentences = [list(sentence) for sentence in self.sentences]
        return document


def _value(misc: list[str], key: str) -> str:
    for item in misc:
        if item.startswith(key):
            return item[len(key) :]
    return ""


def _splits_of(document: Document) -> tuple[object, ...]:
    return tuple((plural, *members) for plural, members in document.split_antecedents)


def _plain_clusters(entities: list[list[NodeMention]]) -> list[list[Span]]:
    return in_text_order([span for m in entity if (span := m.span())] for entity in entities)


def _note_mention(document: Document, mention: NodeMention) -> None:
    span, head = mention.span(), mention.head
    if span is not None and mention.entity_type:
        document.entity_types.setdefault(span, mention.entity_type)
    if span is not None and head is not None and not head[1]:
        document.heads.setdefault(span, (head[0], head[0] + 1))


def entities_as_read(document: Document) -> list[list[NodeMention]] | None:
    """The file's own mentions, with gaps and empty nodes, unless the document's have changed since."""
    layout = document.source.layout if document.source else None
    if (
        isinstance(layout, Layout)
        and layout.annotation == copy_annotation(document)
        and layout.splits == _splits_of(document)
        and layout.sentences == document.sentences
    ):
        return layout.entities
    return None


def parse(source: Source, options: Options) -> Document:
    parser = _Parser(source, options)
    for offset, line in enumerate(source.lines):
        if line.startswith("#"):
            parser.comment(line)
        elif line.strip():
            parser.row(line.rstrip("\r\n"), offset)
        else:
            parser.end_sentence()
    parser.end_sentence()
    return parser.document()
