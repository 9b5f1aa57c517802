"""Where the tokens, sentences and speakers of a text lie."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.clusters.output import placed_rows
from fastcoref._document import Span
from fastcoref._util.arrays import Array

Speaker = str | int
NO_SPEAKER = -1

# They mirror the structs of csrc/marks/names.pxd and csrc/clusters/. Spans count tokens.
TOKEN_NOTE = np.dtype([(name, np.uint8) for name in ("tag", "noun_class", "is_quoted", "sex", "is_common")])
_SPEECH_FIELDS = "start end speaker_start speaker_end head_start head_end kind confidence"
SPEECH_NOTE = np.dtype([(name, np.int32) for name in _SPEECH_FIELDS.split()])
NAME_NOTE = np.dtype((np.int32, 6))
ROW_NOTE = np.dtype([("name", np.int32), ("chances", np.float32, 6)])


class Notes(NamedTuple):
    """What the resolver saw besides the clusters."""

    token_bytes: bytes = b""
    speech_bytes: bytes = b""
    pulls: bytes = b""  # out of 255, the chance that the candidate which a token heads has an antecedent
    name_bytes: bytes = b""
    n_found: int = 0  # names. Those after them are known only by their mentions.
    row_bytes: bytes | None = None  # None until the names are found

    @property
    def tokens(self) -> Array:
        return np.frombuffer(self.token_bytes, TOKEN_NOTE)

    @property
    def speeches(self) -> Array:
        return np.frombuffer(self.speech_bytes, SPEECH_NOTE)

    def column(self, name: str) -> bytes:
        """A field of each token, and then zeros, which -1 also indexes."""
        assert TOKEN_NOTE.fields is not None
        return self.token_bytes[TOKEN_NOTE.fields[name][1] :: TOKEN_NOTE.itemsize] + bytes(4)


NO_NOTES = Notes()


class Tokens(NamedTuple):
    text: str
    starts: Array
    ends: Array


class Heading(NamedTuple):
    start: int
    end: int
    level: int


class Markup(NamedTuple):
    """What is known of a text besides its prose. Spans count the caller's characters, and are in order."""

    language: str = "none"  # or "markdown", "html", "webvtt" or "srt"
    frozen: tuple[Span, ...] = ()  # prose that must stay as it is, such as a link's label or its target
    raw_html: tuple[Span, ...] = ()  # in Markdown
    code: tuple[int, ...] = ()  # where inline code was left out
    headings: tuple[Heading, ...] = ()
    openings: tuple[Span, ...] = ()  # only the pickles of 0.2.0 fill these two
    closings: tuple[Span, ...] = ()


@dataclass(eq=False)
class Layout:
    text: str
    token_starts: Array
    token_ends: Array
    sentence_bounds: Array  # each sentence's first token, then the number of tokens; empty sentences count
    counts_tokens: bool  # the unit of the caller's spans: tokens, or else characters
    token_speakers: Array | None = None  # indexes into `speakers`, or NO_SPEAKER
    speakers: tuple[Speaker, ...] = ()
    syntax: Array | None = None  # each token's head, tag and label, once it is parsed
    prose: Tokens | None = None  # the tokens as they were read, where that is not in the caller's text
    markup: Markup | None = None
    labels: tuple[Span, ...] = ()  # the tokens of each speaker's label in a transcript, with its colon
    narrator: str | None = None
    notes: Notes = NO_NOTES

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Earlier releases kept only the parse of a sparse model's tokens."""
        vars(self).update(state)
        if not state.get("notes"):
            tokens = np.zeros(len(self.token_starts), TOKEN_NOTE)
            tokens["tag"] = 0 if self.syntax is None else self.syntax["tag"]
            self.notes = Notes(tokens.tobytes())

    def as_doc(self) -> Doc:
        """The tokens as the kernels read them, for a result that was stored without its names."""
        text, starts, ends = self.as_read
        firsts = self.sentence_bounds[self.sentence_bounds < len(starts)]
        doc = Doc.from_spans(text, zip(starts.tolist(), ends.tolist(), strict=True), firsts.tolist())
        doc.set_labels(self.labels)
        return doc

    @classmethod
    def without_tokens(cls, text: str, *, counts_tokens: bool) -> "Layout":
        return cls(text, np.empty(0, np.int32), np.empty(0, np.int32), np.zeros(1, np.int32), counts_tokens)

    @property
    def unit(self) -> str:
        return "tokens" if self.counts_tokens else "characters"

    @property
    def size(self) -> int:
        """The length in the caller's unit."""
        return len(self.token_starts) if self.counts_tokens else len(self.text)

    @property
    def as_read(self) -> Tokens:
        return self.prose or Tokens(self.text, self.token_starts, self.token_ends)

    def words(self, start: int = 0, end: int | None = None) -> list[str]:
        text, starts, ends = self.as_read
        offsets = zip(starts[start:end].tolist(), ends[start:end].tolist(), strict=True)
        return [text[first:last] for first, last in offsets]

    def tokens(self) -> list[str]:
        """As `words`, but in plain text with the caller's own accents, ligatures and soft hyphens."""
        if self.prose is None or (self.markup and self.markup.language != "none"):
            return self.words()
        own = replace(self, prose=None).words()
        pairs = zip(self.words(), own, strict=True)
        return [read if word.isascii() or len(word.split()) > 1 else word for read, word in pairs]

    def spelled(self, start: int, end: int) -> str:
        """These tokens without markup, and on one line."""
        text, starts, ends = self.as_read
        return " ".join(text[starts[start] : ends[end - 1]].split())

    def placed(self, rows: Array) -> Array:
        """The kernels' rows, with the characters of the caller's text for those of the prose."""
        if self.prose is None:
            return rows
        return placed_rows(rows, self.prose.starts, self.prose.ends, self.token_starts, self.token_ends)

    def to_tokens(self, span: Span) -> Span:
        """The tokens that a span in the caller's unit touches. White space alone touches none."""
        return span if self.counts_tokens else self.tokens_at(span)

    def tokens_at(self, span: Span) -> Span:
        """The tokens that a span of characters touches."""
        # A Python integer as the key would make NumPy widen the whole array for each search.
        first = self.token_ends.searchsorted(np.int32(span[0]), side="right")
        return int(first), int(self.token_starts.searchsorted(np.int32(span[1])))

    def to_characters(self, token_span: Span) -> Span:
        return int(self.token_starts[token_span[0]]), int(self.token_ends[token_span[1] - 1])

    def sentence_of(self, token: int) -> int:
        return int(self.sentence_bounds.searchsorted(np.int32(token), side="right")) - 1

    def speaker_of(self, token: int) -> Speaker | None:
        if self.token_speakers is None or self.token_speakers[token] == NO_SPEAKER:
            return None
        return self.speakers[int(self.token_speakers[token])]
