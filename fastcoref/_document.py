"""A text or its tokens, with everything that travels with it."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from fastcoref.errors import InputError

Span = tuple[int, int]

HINTS = ("speakers", "mentions", "genders", "must_link", "cannot_link", "narrator", "markup", "ignore")


@dataclass
class Syntax:
    """A Penn tag, a governor and a Universal Dependencies label for every token of a document."""

    tags: list[str]
    heads: list[int]  # token indexes over the document; a root is its own head
    labels: list[str]


@dataclass
class Source:
    """The piece of a file that a document came from, kept so that it can be written back as it was."""

    format: str
    path: str
    line: int  # the number of the first line
    lines: list[str]  # with their line ends
    layout: Any = None  # whatever else the format's own module needs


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
    source: Source | None = field(default=None, repr=False, compare=False)
    split_antecedents: Sequence[tuple[Span, Sequence[Span]]] = ()  # each plural mention, with its members

    def __post_init__(self) -> None:
        """A record's token spans have inclusive ends, and a one-word mention gives that away."""
        if self.sentences is None or not isinstance(self.clusters, list | tuple):
            return
        for cluster in self.clusters:
            for span in cluster if isinstance(cluster, list | tuple) else ():
                if isinstance(span, list | tuple) and len(span) == 2 and span[0] == span[1]:
                    raise InputError(
                        f"{self._label()} has the empty span {span!r:.80}. A Document's ends are exclusive, "
                        "but a record's are not: use Resolution.from_dict(record).to_document()."
                    )

    def _words(self) -> list[str]:
        return [word for sentence in self.sentences or () for word in sentence]

    def _written(self, *, flatten: bool = False) -> tuple[str, list[Span]]:
        """The tokens as running text, and each token's characters in it.

        With `flatten`, exactly one space parts sentences and paragraphs.
        """
        pieces: list[str] = []
        spans: list[Span] = []
        length = 0
        for sentence in self.sentences or ():
            for position, word in enumerate(sentence):
                if spans:
                    gap = " "
                    if self.spacing is not None and not (flatten and position == 0):
                        gap = self.spacing[len(spans) - 1]
                    pieces.append(gap)
                    length += len(gap)
                pieces.append(word)
                spans.append((length, length + len(word)))
                length += len(word)
        return "".join(pieces), spans

    def _label(self) -> str:
        """How a message names this document."""
        name = "the document" if self.id is None else f"document {self.id!r}"
        if self.part is not None:
            name += f" part {self.part}"
        return name if self.source is None else f"{name} ({self.source.path}, line {self.source.line})"
