"""Dependency trees for documents that have none, and the heads that Universal Dependencies gives mentions."""

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from fastcoref._document import Document, Span, Syntax

if TYPE_CHECKING:
    from fastcoref._engine.model import Model
    from fastcoref._layout import Layout

_TAG_SPELLINGS = {
    "PRP_POSSESSIVE": "PRP$",
    "WP_POSSESSIVE": "WP$",
    "CURRENCY": "$",
    "STOP": ".",
    "COMMA": ",",
    "COLON": ":",
    "HYPHEN": "HYPH",
    "OPEN_QUOTE": "``",
    "CLOSE_QUOTE": "''",
    "OPEN_BRACKET": "-LRB-",
    "CLOSE_BRACKET": "-RRB-",
    "OTHER": "_",
    "NONE": "_",
}


def parsed(document: Document, model: "Model | None" = None) -> "Layout":
    """The document's tokens with our own parse, by the default model unless another is given."""
    from fastcoref._engine.model import shipped_model  # files that have trees need no model
    from fastcoref._reading.documents import read_document

    model = model or shipped_model("ontogum")
    doc, layout = read_document(model.front_end, document)
    model.front_end.parser.parse(doc)
    layout.syntax = doc.syntax_array()
    return layout


def syntax_of(layout: "Layout") -> Syntax:
    """A parse as a treebank spells it, with one root in each sentence."""
    from fastcoref._core.base.symbols import Label, Tag

    assert layout.syntax is not None
    tags = {int(tag): _TAG_SPELLINGS.get(tag.name[4:], tag.name[4:]) for tag in Tag}
    labels = {int(label): label.name[4:].lower().replace("_", ":") for label in Label}
    labels |= {int(Label.DEP_NONE): "dep", int(Label.DEP_ROOT): "dep"}
    syntax = Syntax(
        [tags[tag] for tag in layout.syntax["tag"].tolist()],
        layout.syntax["head"].tolist(),
        [labels[label] for label in layout.syntax["label"].tolist()],
    )
    for start, end in pairwise(layout.sentence_bounds.tolist()):
        roots = [word for word in range(start, end) if syntax.heads[word] == word]
        for root in roots:  # a very long sentence is parsed in pieces
            syntax.heads[root], syntax.labels[root] = roots[0], "root" if root == roots[0] else "parataxis"
    return syntax


def without_heads(document: Document) -> Document:
    """A result's heads may be names and conjunctions. Without them, writer and scorer consult the tree."""
    return replace(document, heads={})


class Tree:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._depths: dict[int, int] = {}

    def head(self, span: Span) -> int:
        """The span's word that is nearest the root, punctuation aside."""
        heads, labels, words = self._syntax.heads, self._syntax.labels, range(*span)
        tops = [word for word in words if heads[word] == word or heads[word] not in words]
        return min(tops or words, key=lambda word: (labels[word] == "punct", self._depth(word)))

    def _depth(self, start: int) -> int:
        path: dict[int, None] = {}
        word = start
        while word not in path and word not in self._depths:  # a root is its own head; a faulty tree cycles
            path[word] = None
            word = self._syntax.heads[word]
        first = self._depths.get(word, -1) + 1
        self._depths.update((word, depth) for depth, word in enumerate(reversed(path), first))
        return self._depths[start]
