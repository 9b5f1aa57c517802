"""Checks a caller's document, and turns it into the token array that the kernels read."""

from collections.abc import Iterable, Mapping, Set
from itertools import accumulate
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.base.symbols import label_id, tag_id
from fastcoref._document import Document, Span
from fastcoref._layout import NO_SPEAKER, Layout
from fastcoref._reading.transcripts import Label, find_labels
from fastcoref.errors import InputError, UsageError

if TYPE_CHECKING:
    from fastcoref._engine.model import Model


def is_series(value: object) -> bool:
    """Whether a value holds items in an order, as a list does and a string, set or dictionary does not."""
    return isinstance(value, list | tuple) or (
        isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray | Mapping | Set)
    )


def is_integer(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def checked_probability(value: Any, name: str) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or not 0 <= float(value) <= 1:
        raise UsageError(f"{name} must be a number from 0 to 1, not {value!r:.80}.")
    return float(value)


def checked_text(text: object) -> str:
    if isinstance(text, str):
        return text if type(text) is str else str.__str__(text)  # the kernels take no subclass
    advice = "Give a string"
    if isinstance(text, bytes | bytearray):
        advice = "Decode it first"
    elif is_series(text):
        advice = "Use resolve_many for several texts, and resolve_tokens or a Document for tokens"
    raise InputError(f"A text must be a str, not {type(text).__name__}. {advice}.")


def checked_sentences(sentences: Any) -> list[list[str]]:
    """A copy as lists. A sentence may be empty, and a token may hold spaces."""
    advice = 'Give a list of lists of tokens, such as [["It", "works", "."]].'
    if not is_series(sentences):
        raise InputError(f"The sentences cannot be of type {type(sentences).__name__}. {advice}")
    copy = []
    for number, sentence in enumerate(sentences):
        if not is_series(sentence):
            raise InputError(f"Sentence {number} is of type {type(sentence).__name__}. {advice}")
        copy.append(list(sentence))
        for position, word in enumerate(copy[-1]):
            if not isinstance(word, str):
                raise InputError(f"Token {position} of sentence {number} is not a string. {advice}")
            if not word:
                raise InputError(f"Token {position} of sentence {number} is empty. Remove or replace it.")
    return copy


def checked_span(span: Any, layout: Layout, *, inclusive: bool = False) -> Span:
    """A non-empty span in the caller's unit, with its end exclusive."""
    ends = tuple(span) if is_series(span) else ()
    if len(ends) != 2 or not all(map(is_integer, ends)):
        raise InputError(f"A span must be two integers, not {span!r:.80}.")
    start, end = int(ends[0]), int(ends[1]) + inclusive
    if not 0 <= start < end <= layout.size:
        raise InputError(f"The span {span!r} is empty or outside the document's {layout.size} {layout.unit}.")
    return start, end


def read_document(model: "Model", document: Document) -> tuple[Doc, Layout]:
    """Tokens, lexemes and sentences, with no syntax yet."""
    if (document.text is None) == (document.sentences is None):
        raise InputError("A document needs either a text or sentences, and not both.")
    if document.sentences is None:
        doc = model.read_text(checked_text(document.text))
        layout = Layout(doc.text, *doc.token_offsets(), doc.sentence_array(), counts_tokens=False)
        if labels := find_labels(doc.text):
            _mark_turns(labels, doc, layout)
        return doc, layout
    sentences = checked_sentences(document.sentences)
    doc = Doc.from_sentences(filter(None, sentences))
    model.adopt(doc)
    sentence_bounds = np.array([0, *accumulate(map(len, sentences))], np.int32)
    return doc, Layout(doc.text, *doc.token_offsets(), sentence_bounds, counts_tokens=True)


def _mark_turns(labels: list[Label], doc: Doc, layout: Layout) -> None:
    spans = [layout.tokens_at((label.start, label.end)) for label in labels]
    doc.set_labels(spans)
    layout.sentence_bounds = doc.sentence_array()
    cast: dict[str, int] = {}
    numbers = [NO_SPEAKER, *(cast.setdefault(label.name, len(cast)) for label in labels)]
    lengths = np.diff([0, *(start for start, _ in spans), doc.n_tokens])
    layout.speakers, layout.token_speakers = tuple(cast), np.repeat(np.array(numbers, np.int32), lengths)
    doc.set_speakers(layout.token_speakers.tolist())


def take_given_syntax(doc: Doc, document: Document) -> None:
    syntax = document.syntax
    if syntax is None or document.sentences is None:
        raise InputError("Given syntax needs tokens with tags and dependency trees. Use predicted syntax.")
    try:
        doc.set_syntax(list(map(tag_id, syntax.tags)), syntax.heads, list(map(label_id, syntax.labels)))
    except (AttributeError, OverflowError, TypeError):
        raise InputError("Given tags and labels must be strings, and heads must be token numbers.") from None
