"""Turns a caller's document into the token array that the kernels read."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.base.symbols import label_id, tag_id
from fastcoref._document import Document
from fastcoref._layout import NO_SPEAKER, Layout, Markup, Tokens
from fastcoref._reading.front_end import FrontEnd
from fastcoref._reading.markup import prose_in
from fastcoref._reading.openings import Label
from fastcoref._reading.plain_layout import cleaned
from fastcoref._reading.spans import checked_span
from fastcoref._reading.spelling import plain_text, plain_words
from fastcoref._reading.transcripts import NO_VOICE, find_labels, speakers_of
from fastcoref._util.arguments import checked_sentences, checked_text, is_series
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError


def read_document(front_end: FrontEnd, document: Document) -> tuple[Doc, Layout]:
    """Tokens, lexemes and sentences, with no syntax yet. Only the layout has the caller's own text."""
    if (document.text is None) == (document.sentences is None):
        raise InputError("A document needs either a text or sentences, and not both.")
    hints = document.hints if isinstance(document.hints, Mapping) else {}
    if document.sentences is None:
        return _read_text(front_end, checked_text(document.text), hints)
    if hints.get("markup") not in (None, "none") or hints.get("ignore") is not None:
        raise InputError("The hints markup and ignore are for a text. Of tokens, give only those to be read.")
    sentences = checked_sentences(document.sentences)
    written = list(filter(None, sentences))
    plain = list(map(plain_words, written))
    doc = Doc.from_sentences(plain)
    text = doc.text if plain == written else " ".join(map(" ".join, written))
    front_end.lexicon.look_up(doc)
    sentence_bounds = np.array([0, *accumulate(map(len, sentences))], np.int32)
    return doc, Layout(text, *doc.token_offsets(), sentence_bounds, counts_tokens=True)


def _read_text(front_end: FrontEnd, text: str, hints: Mapping[str, object]) -> tuple[Doc, Layout]:
    prose, markup = prose_in(plain_text(text), hints.get("markup"))
    has_blocks = markup is not None
    if hints.get("ignore") is not None:
        ignored = _ignored(hints["ignore"], text)
        prose, markup = prose.without(ignored), markup or Markup()
        markup = markup._replace(code=tuple(sorted([*markup.code, *ignored[:, 0].tolist()])))
    prose = cleaned(prose, front_end.lexicon, has_blocks=has_blocks)
    if labels := find_labels(prose.text, front_end.lexicon):
        names = prose.places(*np.array([(own.name_start, own.name_end) for own in labels], np.int32).T)
        prose = prose.edited(edit for label in labels for edit in label.edits(prose.text))
    doc = front_end.read_text(prose.text)
    offsets = doc.token_offsets()
    layout = Layout(text, *prose.places(*offsets), doc.sentence_array(), counts_tokens=False, markup=markup)
    if prose.starts is not None:
        layout.prose = Tokens(prose.text, *offsets)
    if labels:
        _mark_turns(labels, names, doc, layout)
    return doc, layout


def _ignored(hint: Any, text: str) -> Array:
    if not is_series(hint):
        raise InputError(f"The hint ignore must be a list of (start, end) spans, not {type(hint).__name__}.")
    bare = Layout.without_tokens(text, counts_tokens=False)
    return np.array(sorted(checked_span(span, bare) for span in hint), np.int32).reshape(-1, 2)


def _mark_turns(labels: list[Label], names: tuple[Array, Array], doc: Doc, layout: Layout) -> None:
    """`names` has the starts and the ends of the labels' names in the caller's text. A colon follows each."""
    firsts, colons = (
        layout.token_ends.searchsorted(names[0], "right"),
        layout.token_starts.searchsorted(names[1]),
    )
    spans = list(zip(firsts.tolist(), np.minimum(colons + 1, doc.n_tokens).tolist(), strict=True))
    doc.set_labels(spans)
    layout.sentence_bounds, layout.labels = doc.sentence_array(), tuple(spans)
    cast: dict[str, int] = {}
    numbers = [NO_SPEAKER, *(cast.setdefault(name, len(cast)) for name in speakers_of(labels))]
    lengths = np.diff([0, *(start for start, _ in spans), doc.n_tokens])
    layout.speakers, layout.token_speakers = tuple(cast), np.repeat(np.array(numbers, np.int32), lengths)
    doc.set_speakers(layout.token_speakers)
    doc.set_cast(cast)
    if NO_VOICE in layout.as_read.text:
        _end_voices(doc, layout, layout.token_speakers)


def _end_voices(doc: Doc, layout: Layout, speakers: Array) -> None:
    """What follows a voice's end is said by somebody else, who has no name."""
    read, bounds = layout.as_read, [*(start for start, _ in layout.labels), doc.n_tokens]
    for found in re.finditer(NO_VOICE, read.text):
        first = int(read.starts.searchsorted(np.int32(found.start())))
        speakers[first : bounds[bisect_left(bounds, first)]] = NO_SPEAKER
    doc.set_speakers(np.where(speakers == NO_SPEAKER, np.int32(len(layout.speakers)), speakers))
    doc.set_cast([*map(str, layout.speakers), ""])


def take_given_syntax(doc: Doc, document: Document) -> None:
    syntax = document.syntax
    if syntax is None or document.sentences is None:
        raise InputError("Given syntax needs tokens with tags and dependency trees. Use predicted syntax.")
    try:
        doc.set_syntax(list(map(tag_id, syntax.tags)), syntax.heads, list(map(label_id, syntax.labels)))
    except (AttributeError, OverflowError, TypeError):
        raise InputError("Given tags and labels must be strings, and heads must be token numbers.") from None
