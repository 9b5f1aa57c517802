"""How a result is kept in a spaCy `Doc`: as plain data that any process can read."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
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
# `Doc.from_docs` and `Span.as_doc` drop a group's attributes, but move a span's value in `user_data`.
# This one's span is the whole text that was resolved, and its value is the edits again.
_PIECE = "._.", "fastcoref_edits"

Edit = tuple[int, int, str]


def resolved_text(doc: Doc) -> object:
    if _ASSIGNED in doc.user_data:
        return doc.user_data[_ASSIGNED]
    edits = _edits_in(doc)
    return None if edits is None else _edited(doc.text, edits)


def _edits_in(doc: Doc) -> list[Edit] | None:
    """None if the document has clusters whose edits were lost."""
    if _EDITS_GROUP in doc.spans and _EDITS in doc.spans[_EDITS_GROUP].attrs:
        return list(doc.spans[_EDITS_GROUP].attrs[_EDITS])
    pieces, size = sorted(_pieces(doc)), len(doc.text)
    # Each text that has clusters has a span in the first group, so a span outside the pieces tells of a loss.
    starts = [start for *_, start, _ in pieces]
    for span in doc.spans.get(_EDITS_GROUP, ()):
        place = bisect_right(starts, span.start_char)
        if not place or pieces[place - 1][-1] <= span.start_char:
            return None
    return [
        (key[2] + start, key[2] + end, words)
        for key in pieces
        for start, end, words in doc.user_data[key]
        if key[2] + start >= 0 and key[2] + end <= size
    ]


def _pieces(doc: Doc) -> list[tuple[str, str, int, int]]:
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == _PIECE]


def _group_names(doc: Doc) -> list[str]:
    return [name for name in doc.spans if _GROUP_NAME.fullmatch(str(name))]


def _clear(doc: Doc) -> None:
    for name in _group_names(doc):
        del doc.spans[name]
    for key in (_ASSIGNED, *_pieces(doc)):
        doc.user_data.pop(key, None)


def _store(doc: Doc, text: str, edits: list[Edit]) -> None:
    if _EDITS_GROUP in doc.spans:
        doc.spans[_EDITS_GROUP].attrs[_EDITS] = edits
    if edits or _EDITS_GROUP in doc.spans:
        doc.user_data[(*_PIECE, 0, len(text))] = edits
    # Another library may have registered the extension.
    if not doc.has_extension(EXTENSION):
        doc.set_extension(EXTENSION, getter=resolved_text)
    is_ours = doc.get_extension(EXTENSION)[2] is resolved_text  # its getter, which reads all tokens
    if not is_ours and doc._.get(EXTENSION) != (edited := _edited(text, edits)):
        doc._.set(EXTENSION, edited)


def renumber(joined: Doc, parts: Sequence[Doc]) -> None:
    """Give each part's clusters groups of their own in the document that `Doc.from_docs` made of them."""
    _clear(joined)
    own_edits = list(map(_edits_in, parts))
    edits, first, number = list[Edit](), 0, 0
    for part, own in zip(parts, own_edits, strict=True):
        for name in sorted(_group_names(part), key=lambda name: int(name.removeprefix(_GROUP_PREFIX))):
            group, number = part.spans[name], number + 1
            name = f"{_GROUP_PREFIX}{number}"
            joined.spans[name] = [joined[first + span.start : first + span.end] for span in group]
            joined.spans[name].attrs.update(item for item in group.attrs.items() if item[0] != _EDITS)
        edits += [
            (joined[first].idx + start, joined[first].idx + end, words) for start, end, words in own or ()
        ]
        first += len(part)
    if None not in own_edits:
        _store(joined, joined.text, edits)


def annotate(doc: Doc, result: Resolution, replacements: list[Replacement]) -> None:
    """Replace whatever an earlier run left in the document."""
    _clear(doc)
    for number, (cluster, spans) in enumerate(_aligned_clusters(doc, result), 1):
        name = f"{_GROUP_PREFIX}{number}"
        doc.spans[name] = spans
        doc.spans[name].attrs.update(main=cluster.main.text, entity_type=cluster.entity_type)
    _store(doc, result.text, [(made.mention.start, made.mention.end, made.text) for made in replacements])


def _edited(text: str, edits: list[Edit]) -> str:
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
    if (span := doc.char_span(mention.start, mention.end)) is not None:
        return span
    span = doc.char_span(mention.start, mention.end, alignment_mode="expand")
    if span is None:
        return None
    added = text[span.start_char : mention.start] + text[mention.end : span.end_char]
    return None if any(map(str.isspace, added)) else span
