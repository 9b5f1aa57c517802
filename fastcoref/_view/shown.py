"""What a page is drawn from."""

from typing import NamedTuple

from fastcoref._document import Document, Span
from fastcoref._explanation import Edges
from fastcoref._layout import Layout
from fastcoref._mentions import spans_in
from fastcoref._quotations import Quotation
from fastcoref._util.arrays import Array
from fastcoref.errors import FastcorefError


class Shown(NamedTuple):
    document: Document
    layout: Layout
    rows: Array
    edges: Edges | None
    error: FastcorefError | None
    quotations: list[Quotation]

    def spans(self) -> list[Span]:
        """Each row's, in the caller's unit."""
        return spans_in(self.rows, "token_" if self.layout.counts_tokens else "")
