"""Where the tokens, sentences and speakers of a text lie."""

from dataclasses import dataclass

import numpy as np

from fastcoref._document import Span
from fastcoref._util.arrays import Array

Speaker = str | int
NO_SPEAKER = -1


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

    def words(self, start: int = 0, end: int | None = None) -> list[str]:
        text = self.text
        offsets = zip(self.token_starts[start:end].tolist(), self.token_ends[start:end].tolist(), strict=True)
        return [text[first:last] for first, last in offsets]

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
