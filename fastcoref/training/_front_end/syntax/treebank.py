"""Documents with trees, as flat arrays over all their tokens, and a parser's scores on them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.text.parser import Parser
from fastcoref._document import Document
from fastcoref._reading.documents import take_given_syntax
from fastcoref._util.arrays import Array, Arrays
from fastcoref.errors import InputError


def annotated_doc(document: Document) -> Doc:
    """The document's tokens with their given tags and trees."""
    if document.sentences is None or document.syntax is None:
        raise InputError(f"{document._label()} has no dependency trees. Give a CoNLL-U treebank.")
    doc = Doc.from_sentences(document.sentences)
    take_given_syntax(doc, document)
    return doc


class Treebank(NamedTuple):
    tokens: Array  # Token records
    head_offsets: Array  # from each token to its head
    lengths: Array  # of the sentences

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Treebank":
        return cls.of_parsed([annotated_doc(document) for document in documents])

    @classmethod
    def of_parsed(cls, docs: Sequence[Doc]) -> "Treebank":
        if not any(doc.n_tokens for doc in docs):
            raise InputError("The treebank has no sentences. Give at least one with a dependency tree.")
        tokens = [doc.token_array() for doc in docs]
        offsets = np.concatenate([part["head"] - np.arange(len(part)) for part in tokens])
        lengths = np.concatenate([np.diff(doc.sentence_array()) for doc in docs]).astype(np.int64)
        return cls(np.concatenate(tokens), offsets, lengths)


class ParserScores(NamedTuple):
    """Shares of all tokens, punctuation included."""

    tags: float
    uas: float
    las: float


def evaluate_parser(arrays: Arrays, documents: Sequence[Document]) -> ParserScores:
    """Score the compiled parser, given the documents' tokens and sentences."""
    gold = Treebank.of(documents).tokens
    parser = Parser(arrays)
    docs = [Doc.from_sentences(document.sentences or ()) for document in documents]
    for doc in docs:
        parser.parse(doc)
    found = np.concatenate([doc.token_array() for doc in docs])
    tags, heads, labels = (found[field] == gold[field] for field in ("tag", "head", "label"))
    return ParserScores(float(tags.mean()), float(heads.mean()), float((heads & labels).mean()))
