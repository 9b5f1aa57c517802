"""The heads of spans that a caller gives."""

from fastcoref._core.base.doc import Doc
from fastcoref._document import Span
from fastcoref._engine.model import Model
from fastcoref._layout import Layout


def find_heads(model: Model, doc: Doc, layout: Layout, spans: list[Span]) -> dict[Span, Span]:
    """Each head lies within its span, even one that cuts a token. White space is its own head."""
    heads = {span: span for span in spans}
    touched = {span: tokens for span in heads if (tokens := layout.to_tokens(span))[0] < tokens[1]}
    for span, head in zip(touched, model.find_heads(doc, list(touched.values())), strict=True):
        start, end = head if layout.counts_tokens else layout.to_characters(head)
        heads[span] = max(int(start), span[0]), min(int(end), span[1])
    return heads
