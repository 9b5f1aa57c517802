"""A text or its tokens, with everything that travels with it."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any

Span = tuple[int, int]


@dataclass
class Syntax:
    """A Penn tag, a governor and a Universal Dependencies label for every token of a document."""

    tags: list[str]
    heads: list[int]  # token indexes over the document; a root is its own head
    labels: list[str]


@dataclass
class Document:
    """Give `text` or `sentences`. Spans count characters for text and tokens for sentences, end exclusive."""

    text: str | None = None
    _: KW_ONLY
    sentences: list[list[str]] | None = None
    id: str | None = None
    part: int | None = None
    hints: dict[str, Any] = field(default_factory=dict)
    clusters: list[list[Span]] | None = None
    heads: dict[Span, Span] = field(default_factory=dict)  # for the mentions whose head is annotated
    entity_types: dict[Span, str] = field(default_factory=dict)  # likewise, as the corpus names them
    syntax: Syntax | None = None
    spacing: list[str] | None = None  # what follows each token as written: "", " ", or "\n\n" at a paragraph
    fields: dict[str, Any] = field(default_factory=dict)
