"""Annotated documents as the resolver will see them: through a front end that did not learn from them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.mentions.heads import Heads, find_heads
from fastcoref._core.text.analysis import Analysis
from fastcoref._document import Document, Span
from fastcoref._layout import Layout
from fastcoref._reading.documents import read_document, take_given_syntax
from fastcoref._reading.front_end import FrontEnd
from fastcoref._reading.speakers import set_speakers
from fastcoref._reading.spelling import plain_words
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError
from fastcoref.evaluation._collins import constituent_heads


class Given(IntEnum):
    """How much of a document's annotation the resolver may see. Each level includes those before it."""

    NOTHING = 0
    TOKENS = 1
    SENTENCES = 2
    SPEAKERS = 3
    TREES = 4


class GoldMention(NamedTuple):
    extent: Span  # in the front end's tokens
    head: Span
    entity: int


@dataclass
class Example:
    analysis: Analysis
    key: list[list[Span]]  # the annotated clusters, in characters
    mentions: list[GoldMention]  # in the order of their heads, which do not overlap
    origin: int = 0  # the number of its document, which may give several examples
    partial: bool = False  # only a few of its mentions are annotated, as in GAP

    def extents(self) -> list[Span]:
        """Every annotated mention in tokens, also those whose head another has taken."""
        tokens = token_offsets(self.analysis)
        spans = {token_span(tokens, span) for cluster in self.key for span in cluster}
        return sorted(span for span in spans if span[0] < span[1])

    def match(self, heads: Heads) -> list[GoldMention | None]:
        return self.match_anchors(anchor for _, _, anchor in heads.spans())

    def match_anchors(self, anchors: Iterable[int]) -> list[GoldMention | None]:
        """The annotated mention that each candidate stands for, if any."""
        owners = {token: mention for mention in self.mentions for token in range(*mention.head)}
        matches: list[GoldMention | None] = []
        taken = set()
        for anchor in anchors:
            mention = owners.get(anchor)
            matches.append(None if mention in taken else mention)
            taken.add(mention)
        return matches


def clusters_of(rows: Array) -> list[list[Span]]:
    """In characters."""
    clusters: dict[int, list[Span]] = {}
    for cluster, start, end in rows[["cluster", "start", "end"]].tolist():
        clusters.setdefault(cluster, []).append((start, end))
    return list(clusters.values())


def token_offsets(analysis: Analysis) -> tuple[list[int], list[int]]:
    starts, ends = analysis.doc.token_offsets()
    return starts.tolist(), ends.tolist()


def token_span(offsets: tuple[list[int], list[int]], span: Span) -> Span:
    """The tokens that a span of characters touches."""
    starts, ends = offsets
    return bisect_right(ends, span[0]), bisect_left(starts, span[1])


def gold_mentions(
    analysis: Analysis, key: Sequence[Sequence[Span]], heads: dict[Span, Span]
) -> list[GoldMention]:
    """Where heads would overlap, the shorter mention keeps its own and the longer is left out."""
    tokens = token_offsets(analysis)
    spans = sorted(
        ((span, entity) for entity, cluster in enumerate(key) for span in cluster),
        key=lambda item: item[0][1] - item[0][0],
    )
    mentions, claimed = [], set[int]()
    for span, entity in spans:
        extent = token_span(tokens, span)
        if extent[0] >= extent[1]:
            continue
        choices = [token_span(tokens, heads[span])] if span in heads else []
        for head in (*choices, *find_heads(analysis, [extent])):
            if extent[0] <= head[0] < head[1] <= extent[1] and claimed.isdisjoint(range(*head)):
                claimed.update(range(*head))
                mentions.append(GoldMention(extent, head, entity))
                break
    return sorted(mentions, key=lambda mention: mention.head)


def prepare(document: Document, front_end: FrontEnd, given: Given = Given.NOTHING) -> Example:
    """The front end finds whatever is not `given`, or what the document lacks."""
    if document.clusters is None:
        raise InputError(f"{document._label()} has no clusters. Give annotated documents.")
    key, heads = document.clusters, constituent_heads(document) | document.heads
    layout: Layout | None
    if document.sentences is None:
        doc, layout = read_document(front_end, replace(document, text=document.text or ""))
    else:
        document = replace(document, sentences=list(map(plain_words, document.sentences)))
        written, places = document._written(flatten=True)

        def characters(span: Span) -> Span:
            return places[span[0]][0], places[span[1] - 1][1]

        key = [[characters(span) for span in cluster] for cluster in key]
        heads = {characters(span): characters(head) for span, head in heads.items()}
        doc, layout = (
            (own_tokens(document, front_end, given), None)
            if given
            else read_document(front_end, Document(written))
        )
    if layout is not None and layout.prose is not None:
        moved = _in_prose(layout, {span for cluster in key for span in cluster} | {*heads.values()})
        key = [[moved[span] for span in cluster if span in moved] for cluster in key]
        heads = {moved[span]: moved[head] for span, head in heads.items() if span in moved and head in moved}
    if given >= Given.TREES and document.syntax is not None:
        take_given_syntax(doc, document)
    analysis = front_end.analyse(doc)
    is_gap = document.source is not None and document.source.format == "gap"
    return Example(analysis, key, gold_mentions(analysis, key, heads), partial=is_gap)


def _in_prose(layout: Layout, spans: set[Span]) -> dict[Span, Span]:
    """Where the spans lie in the text that was read. Those that hold no prose are left out."""
    _, starts, ends = layout.as_read
    tokens = {span: layout.tokens_at(span) for span in spans}
    return {
        span: (int(starts[first]), int(ends[last - 1]))
        for span, (first, last) in tokens.items()
        if first < last
    }


def own_tokens(document: Document, front_end: FrontEnd, given: Given) -> Doc:
    bounds = np.cumsum([0, *map(len, document.sentences or ())], dtype=np.int32)
    starts = bounds[bounds < bounds[-1]].tolist() if given >= Given.SENTENCES else []
    doc = Doc.from_spans(*document._written(flatten=True), starts)
    front_end.lexicon.look_up(doc)
    if given < Given.SENTENCES:
        front_end.splitter.split(doc)
    if given >= Given.SPEAKERS and (speakers := document.hints.get("speakers")):
        set_speakers(speakers, doc, Layout(doc.text, *doc.token_offsets(), bounds, counts_tokens=True))
    return doc
