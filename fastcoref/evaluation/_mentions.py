"""A document's mentions as the scorer identifies them, and their heads."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from fastcoref._document import Document, Span
from fastcoref.errors import InputError
from fastcoref.formats._base import require_spans
from fastcoref.formats._conllu import entities_as_read
from fastcoref.formats._entities import Node, NodeMention
from fastcoref.formats._trees import Tree, parsed, syntax_of

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver


class Extent(NamedTuple):
    start: int
    end: int
    nodes: tuple[Node, ...] = ()  # only where a span does not say it all: gaps, or empty nodes at an edge


@dataclass
class Annotation:
    """A head is known by where it ends."""

    document: Document
    clusters: list[list[Extent]] = field(default_factory=list)
    heads: dict[Extent, Hashable] = field(default_factory=dict)
    long_heads: dict[Extent, Span] = field(default_factory=dict)  # of several words, as a name in ACE

    def headless(self) -> list[Extent]:
        return [mention for cluster in self.clusters for mention in cluster if mention not in self.heads]


def annotation_of(document: Document) -> Annotation:
    if document.clusters is None:
        raise InputError(f'{document._label()} has no "clusters", so it cannot be scored')
    require_spans(document, document.clusters)
    entities = entities_as_read(document)
    if entities is None:
        clusters = [[Extent(*span) for span in cluster] for cluster in document.clusters if cluster]
        heads = {Extent(*span): head for span, head in document.heads.items()}
        long_heads = {mention: head for mention, head in heads.items() if _has_several_words(document, head)}
        return Annotation(document, clusters, {m: end for m, (_, end) in heads.items()}, long_heads)

    annotation = Annotation(document, [[_extent(mention) for mention in entity] for entity in entities])
    for entity, cluster in zip(entities, annotation.clusters, strict=True):
        for mention, extent in zip(entity, cluster, strict=True):
            head = mention.head or (mention.nodes[0] if extent.start == extent.end else None)
            if head is not None:
                word, empty = head
                annotation.heads.setdefault(extent, head if empty else word + 1)
    return annotation


def _has_several_words(document: Document, span: Span) -> bool:
    start, end = span
    return end - start > 1 if document.text is None else not document.text[start:end].isalnum()


def _extent(mention: NodeMention) -> Extent:
    nodes = mention.nodes
    words = [word for word, empty in nodes if not empty]
    if not words:
        return Extent(nodes[0][0] + 1, nodes[0][0] + 1, tuple(nodes))
    start, end = words[0], words[-1] + 1
    is_plain = len(words) == end - start and (nodes[0], nodes[-1]) == ((start, 0), (end - 1, 0))
    return Extent(start, end, () if is_plain else tuple(nodes))


class HeadFinder:
    """Gives each mention the one head word that UD would, and remembers where missing heads came from."""

    def __init__(self, resolver: "Resolver | None" = None) -> None:
        self._model = None if resolver is None else resolver._model
        self.origins: set[str] = set()

    def complete(self, key: Annotation, response: Annotation, *, is_ours: bool) -> None:
        """Use the key's trees if it has any, or else the model's. A span on both sides gets one head."""
        document = key.document
        head_of = cache(partial(self._finder, document))
        for annotation in (key, response):
            for mention, head in annotation.long_heads.items():
                annotation.heads[mention] = head_of()(head)
        if document.syntax is None:
            _borrow_heads(key, response)
        for annotation in (key, response):
            for mention in annotation.headless():
                if annotation is key or not is_ours:
                    self.origins.add("model" if document.syntax is None else "trees")
                annotation.heads[mention] = head_of()((mention.start, mention.end))
            _borrow_heads(response, key)

    def _finder(self, document: Document) -> Callable[[Span], int]:
        """From a span to the end of its head, both in the document's unit."""
        if document.syntax is not None and document.sentences is not None:
            given = Tree(document.syntax)
            return lambda span: given.head(span) + 1
        layout = parsed(document, self._model)
        tree = Tree(syntax_of(layout))

        def find(span: Span) -> int:
            start, end = layout.to_tokens(span)
            if start >= end:  # white space is its own head
                return span[1]
            head = tree.head((start, end))
            return head + 1 if layout.counts_tokens else min(int(layout.token_ends[head]), span[1])

        return find


def _borrow_heads(annotation: Annotation, lender: Annotation) -> None:
    annotation.heads |= {m: lender.heads[m] for m in annotation.headless() if m in lender.heads}
