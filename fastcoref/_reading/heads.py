"""The heads of spans that a caller gives."""

from fastcoref._core.mentions.heads import find_heads
from fastcoref._core.text.analysis import Analysis
from fastcoref._document import Span
from fastcoref._layout import Layout


def heads_by_tree(analysis: Analysis, layout: Layout, spans: list[Span]) -> dict[Span, Span]:
    """Each head lies within its span, even one that cuts a token. White space is its own head."""
    heads = {span: span for span in spans}
    touched = {span: tokens for span in heads if (tokens := layout.to_tokens(span))[0] < tokens[1]}
    for span, head in zip(touched, find_heads(analysis, touched.values(), conjunctions=False), strict=True):
        start, end = head if layout.counts_tokens else layout.to_characters(head)
        heads[span] = max(int(start), span[0]), min(int(end), span[1])
    return heads
