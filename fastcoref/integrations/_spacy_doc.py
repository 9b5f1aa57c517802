"""How a result is kept in a spaCy `Doc`: as plain data that any process can read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

    from fastcoref._mentions import Cluster, Mention
    from fastcoref._resolution import Resolution
    from fastcoref._rewriting import Replacement

EXTENSION = "resolved_text"

_GROUP_PREFIX = "coref_clusters_"
_GROUP_NAME = re.compile(f"{_GROUP_PREFIX}[0-9]+")
_ASSIGNED = ("._.", EXTENSION, None, None)  # spaCy's key in `user_data` for a value given to the extension
# The first group holds the edits, since `DocBin` always keeps groups and by default drops `user_data`.
_EDITS_GROUP, _EDITS = f"{_GROUP_PREFIX}1", "_edits"


def resolved_text(doc: Doc) -> object:
    if _ASSIGNED in doc.user_data:
        return doc.user_data[_ASSIGNED]
    edits = doc.spans[_EDITS_GROUP].attrs.get(_EDITS, []) if _EDITS_GROUP in doc.spans else []
    return _edited(doc.text, edits)


def annotate(doc: Doc, result: Resolution, replacements: list[Replacement]) -> None:
    """Replace whatever an earlier run left in the document."""
    for name in [name for name in doc.spans if _GROUP_NAME.fullmatch(str(name))]:
        del doc.spans[name]
    doc.user_data.pop(_ASSIGNED, None)

    for number, (cluster, spans) in enumerate(_aligned_clusters(doc, result), 1):
        name = f"{_GROUP_PREFIX}{number}"
        doc.spans[name] = spans
        doc.spans[name].attrs.update(main=cluster.main.text, entity_type=cluster.entity_type)

    edits = [(made.mention.start, made.mention.end, made.text) for made in replacements]
    if _EDITS_GROUP in doc.spans:
        doc.spans[_EDITS_GROUP].attrs[_EDITS] = edits
    # No group may be left to hold the edits, or another library may have registered the extension.
    if not doc.has_extension(EXTENSION):
        doc.set_extension(EXTENSION, getter=resolved_text)
    if doc._.get(EXTENSION) != (text := _edited(result.text, edits)):
        doc._.set(EXTENSION, text)


def _edited(text: str, edits: list[tuple[int, int, str]]) -> str:
    pieces, position = [], 0
    for start, end, words in edits:
        pieces += [text[position:start], words]
        position = end
    return "".join([*pieces, text[position:]])


def _aligned_clusters(doc: Doc, result: Resolution) -> Iterator[tuple[Cluster, list[Span]]]:
    """No two mentions get the same tokens, and one that fits them exactly has the first claim."""
    text = result.text
    exact = {span for cluster in result.spans() for span in cluster}
    taken = set()
    for cluster in result.clusters:
        spans = []
        for mention in cluster.mentions:
            if (span := _whole_tokens(doc, text, mention)) is None:
                continue
            extent = span.start_char, span.end_char
            if extent not in taken and (extent == (mention.start, mention.end) or extent not in exact):
                taken.add(extent)
                spans.append(span)
        if spans:
            yield cluster, spans


def _whole_tokens(doc: Doc, text: str, mention: Mention) -> Span | None:
    """None if they hold further words: the merged token "her bicycle" is no mention of its owner."""
    span = doc.char_span(mention.start, mention.end, alignment_mode="expand")
    if span is None:
        return None
    added = text[span.start_char : mention.start] + text[mention.end : span.end_char]
    return None if any(map(str.isspace, added)) else span
