"""A document's mentions as the scorer identifies them, and their heads."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from fastcoref._document import Document, Span, Syntax
from fastcoref.errors import InputError
from fastcoref.formats._base import require_spans
from fastcoref.formats._conllu import entities_as_read
from fastcoref.formats._entities import Node, NodeMention

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver


class Extent(NamedTuple):
    start: int
    end: int
    nodes: tuple[Node, ...] = ()  # only where a span does not say it all: gaps, or empty nodes at an edge


@dataclass
class Annotation:
    """A head is known by where it ends, so a head of several words equals its last word."""

    document: Document
    clusters: list[list[Extent]] = field(default_factory=list)
    heads: dict[Extent, Hashable] = field(default_factory=dict)

    def headless(self) -> list[Extent]:
        return [mention for cluster in self.clusters for mention in cluster if mention not in self.heads]


def annotation_of(document: Document) -> Annotation:
    if document.clusters is None:
        raise InputError(f'{document._label()} has no "clusters", so it cannot be scored')
    require_spans(document, document.clusters)
    entities = entities_as_read(document)
    if entities is None:
        clusters = [[Extent(*span) for span in cluster] for cluster in document.clusters]
        return Annotation(document, clusters, {Extent(*s): end for s, (_, end) in document.heads.items()})

    annotation = Annotation(document, [[_extent(mention) for mention in entity] for entity in entities])
    for entity, cluster in zip(entities, annotation.clusters, strict=True):
        for mention, extent in zip(entity, cluster, strict=True):
            head = mention.head or (mention.nodes[0] if extent.start == extent.end else None)
            if head is not None:
                word, empty = head
                annotation.heads.setdefault(extent, head if empty else word + 1)
    return annotation


def _extent(mention: NodeMention) -> Extent:
    nodes = mention.nodes
    words = [word for word, empty in nodes if not empty]
    if not words:
        return Extent(nodes[0][0] + 1, nodes[0][0] + 1, tuple(nodes))
    start, end = words[0], words[-1] + 1
    is_plain = len(words) == end - start and (nodes[0], nodes[-1]) == ((start, 0), (end - 1, 0))
    return Extent(start, end, () if is_plain else tuple(nodes))


class HeadFinder:
    """Supplies the heads that files leave out, and remembers where it got them."""

    def __init__(self, resolver: "Resolver | None" = None) -> None:
        self._given = resolver
        self.origins: set[str] = set()

    @cached_property
    def _resolver(self) -> "Resolver":
        from fastcoref import load

        return self._given or load()

    def complete(self, key: Annotation, response: Annotation) -> None:
        """Use the key's trees if it has any, or else the model. A span on both sides gets one head."""
        if key.document.syntax is None:
            _borrow_heads(key, response)
        self._derive(key, key.document)
        _borrow_heads(response, key)
        self._derive(response, key.document)

    def _derive(self, annotation: Annotation, document: Document) -> None:
        mentions = annotation.headless()
        if not mentions:
            return
        spans = sorted({(mention.start, mention.end) for mention in mentions})
        if document.syntax is not None:
            self.origins.add("trees")
            ends = {span: _tree_head(document.syntax, span) + 1 for span in spans}
        else:
            self.origins.add("model")
            ends = {span: end for span, (_, end) in self._resolver._find_heads(document, spans).items()}
        for mention in mentions:
            annotation.heads[mention] = ends.get((mention.start, mention.end), mention.end)


def _borrow_heads(annotation: Annotation, lender: Annotation) -> None:
    annotation.heads |= {m: lender.heads[m] for m in annotation.headless() if m in lender.heads}


def _tree_head(syntax: Syntax, span: Span) -> int:
    """The span's word that is nearest the root, punctuation aside."""
    words = range(*span)
    tops = [word for word in words if syntax.heads[word] == word or syntax.heads[word] not in words]
    return min(tops or words, key=lambda word: (syntax.labels[word] == "punct", _depth(syntax, word)))


def _depth(syntax: Syntax, word: int) -> int:
    path = set()
    while word not in path:  # ends at a root, which is its own head, and in a faulty tree's cycle
        path.add(word)
        word = syntax.heads[word]
    return len(path)
