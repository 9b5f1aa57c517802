"""Turns a caller's document into the token array that the kernels read."""

from itertools import accumulate

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.base.symbols import label_id, tag_id
from fastcoref._document import Document
from fastcoref._layout import NO_SPEAKER, Layout
from fastcoref._reading.front_end import FrontEnd
from fastcoref._reading.spelling import plain_text, plain_words
from fastcoref._reading.transcripts import Label, find_labels
from fastcoref._util.arguments import checked_sentences, checked_text
from fastcoref.errors import InputError


def read_document(front_end: FrontEnd, document: Document) -> tuple[Doc, Layout]:
    """Tokens, lexemes and sentences, with no syntax yet. Only the layout has the caller's own text."""
    if (document.text is None) == (document.sentences is None):
        raise InputError("A document needs either a text or sentences, and not both.")
    if document.sentences is None:
        text = checked_text(document.text)
        doc = front_end.read_text(plain_text(text))
        layout = Layout(text, *doc.token_offsets(), doc.sentence_array(), counts_tokens=False)
        if labels := find_labels(doc.text):
            _mark_turns(labels, doc, layout)
        return doc, layout
    sentences = checked_sentences(document.sentences)
    written = list(filter(None, sentences))
    plain = list(map(plain_words, written))
    doc = Doc.from_sentences(plain)
    text = doc.text if plain == written else " ".join(map(" ".join, written))
    front_end.lexicon.look_up(doc)
    sentence_bounds = np.array([0, *accumulate(map(len, sentences))], np.int32)
    return doc, Layout(text, *doc.token_offsets(), sentence_bounds, counts_tokens=True)


def _mark_turns(labels: list[Label], doc: Doc, layout: Layout) -> None:
    spans = [layout.tokens_at((label.start, label.end)) for label in labels]
    doc.set_labels(spans)
    layout.sentence_bounds = doc.sentence_array()
    cast: dict[str, int] = {}
    numbers = [NO_SPEAKER, *(cast.setdefault(label.name, len(cast)) for label in labels)]
    lengths = np.diff([0, *(start for start, _ in spans), doc.n_tokens])
    layout.speakers, layout.token_speakers = tuple(cast), np.repeat(np.array(numbers, np.int32), lengths)
    doc.set_speakers(layout.token_speakers)


def take_given_syntax(doc: Doc, document: Document) -> None:
    syntax = document.syntax
    if syntax is None or document.sentences is None:
        raise InputError("Given syntax needs tokens with tags and dependency trees. Use predicted syntax.")
    try:
        doc.set_syntax(list(map(tag_id, syntax.tags)), syntax.heads, list(map(label_id, syntax.labels)))
    except (AttributeError, OverflowError, TypeError):
        raise InputError("Given tags and labels must be strings, and heads must be token numbers.") from None
