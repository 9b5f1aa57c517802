"""Reads corpora of named entities. A document's `entity_types` hold its names, and it has no clusters."""

import os
from collections.abc import Iterable
from pathlib import Path

from fastcoref._document import Document, Span
from fastcoref._store.model_file import PathLike
from fastcoref.errors import InputError
from fastcoref.formats import read_text


def read_name_corpus(path: PathLike) -> list[Document]:
    """Read Universal NER's `.iob2`, LitBank's `.ann` with its `.txt`, or CoNLL-2003 columns (WikiGold)."""
    lines = read_text(path).split("\n")
    if os.fspath(path).endswith(".ann"):
        return [_read_litbank(lines, Path(path))]
    return _read_columns(lines, Path(path))


def _read_columns(lines: Iterable[str], path: Path) -> list[Document]:
    universal = path.suffix == ".iob2"
    word, tag = (1, 2) if universal else (0, -1)
    documents: list[list[list[tuple[str, str]]]] = [[[]]]
    for number, line in enumerate(lines, 1):
        columns = line.split("\t") if universal else line.split()
        if line.startswith(("# newdoc", "-DOCSTART-")):
            documents.append([[]])
        elif not line.strip():
            documents[-1].append([])
        elif not (universal and line.startswith("#")):
            if len(columns) < word + 2 or not (columns[tag] == "O" or columns[tag].startswith(("B-", "I-"))):
                raise InputError(f"{path}, line {number}: expected a word and a tag such as O or B-PER")
            documents[-1][-1].append((columns[word], columns[tag]))
    return [_tagged_document(list(filter(None, sentences))) for sentences in documents if any(sentences)]


def _tagged_document(sentences: list[list[tuple[str, str]]]) -> Document:
    names: list[tuple[Span, str]] = []
    token = 0
    for sentence in sentences:
        previous = "O"
        for _, tag in sentence:
            if tag != "O":
                # In the older IOB1 scheme, a name may also begin with "I-".
                continues = tag.startswith("I-") and tag[2:] == previous[2:]
                start = names.pop()[0][0] if continues else token
                names.append(((start, token + 1), tag[2:]))
            previous = tag
            token += 1
    words = [[word for word, _ in sentence] for sentence in sentences]
    return Document(sentences=words, entity_types=dict(names))


def _read_litbank(lines: Iterable[str], path: Path) -> Document:
    sentences = [line.split() for line in read_text(path.with_suffix(".txt")).split("\n")]
    tokens: dict[tuple[str, str], int] = {}
    for row, sentence in enumerate(sentences):
        for column in range(len(sentence)):
            tokens[str(row), str(column)] = len(tokens)
    names = {}
    for number, line in enumerate(lines, 1):
        match line.rstrip().split("\t"):
            case ["MENTION", _, first_row, first_column, last_row, last_column, _, entity_type, "PROP"]:
                first, last = tokens.get((first_row, first_column)), tokens.get((last_row, last_column))
                if first is None or last is None or last < first:
                    raise InputError(f"{path}, line {number}: the mention lies outside the .txt file's words")
                names[first, last + 1] = entity_type
    return Document(sentences=list(filter(None, sentences)), id=path.stem, entity_types=names)
