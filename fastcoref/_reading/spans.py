"""The check of a span that a caller gives."""

from typing import Any

from fastcoref._document import Span
from fastcoref._layout import Layout
from fastcoref._util.arguments import is_integer, is_series
from fastcoref.errors import InputError


def checked_span(span: Any, layout: Layout, *, inclusive: bool = False) -> Span:
    """A non-empty span in the caller's unit, with its end exclusive."""
    ends = tuple(span) if is_series(span) else ()
    if len(ends) != 2 or not all(map(is_integer, ends)):
        raise InputError(f"A span must be two integers, not {span!r:.80}.")
    start, end = int(ends[0]), int(ends[1]) + inclusive
    if not 0 <= start < end <= layout.size:
        raise InputError(f"The span {span!r} is empty or outside the document's {layout.size} {layout.unit}.")
    return start, end
