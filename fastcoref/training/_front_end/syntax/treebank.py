"""Documents with trees, as flat arrays over all their tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.base.symbols import label_id, tag_id
from fastcoref._document import Document
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError


def annotated_doc(document: Document) -> Doc:
    """The document's tokens with their given tags and trees."""
    if document.sentences is None or document.syntax is None:
        raise InputError(f"The document {document.id!r} has no dependency trees. Give a CoNLL-U treebank.")
    doc = Doc.from_sentences(document.sentences)
    syntax = document.syntax
    doc.set_syntax(list(map(tag_id, syntax.tags)), syntax.heads, list(map(label_id, syntax.labels)))
    return doc


@dataclass
class Treebank:
    tokens: Array  # Token records
    head_offsets: Array  # from each token to its head
    starts: Array  # of the sentences
    lengths: Array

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
        return cls(np.concatenate(tokens), offsets, np.cumsum(lengths) - lengths, lengths)

    def __add__(self, other: "Treebank") -> "Treebank":
        return Treebank(
            np.concatenate([self.tokens, other.tokens]),
            np.concatenate([self.head_offsets, other.head_offsets]),
            np.concatenate([self.starts, other.starts + len(self.tokens)]),
            np.concatenate([self.lengths, other.lengths]),
        )
