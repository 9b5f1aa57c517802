"""What the formats with a token on each line can hold."""

import re
from collections.abc import Callable, Iterable

from fastcoref._document import Document, Span
from fastcoref.errors import InputError

BLANKS = ("-", "_", "")

_UNFIT = re.compile(r"[\t\n\r\ud800-\udfff]")


def cell(value: object) -> str:
    """An id or a speaker's name, made fit for one column or comment."""
    return _UNFIT.sub(" ", str(value)).strip()


def teller_of(names: Iterable[str | None]) -> Callable[[str], bool]:
    """A test of whether a comment holds one of the names. A pattern of them all would try each in turn."""
    known = set(filter(None, names))
    lengths = set(map(len, known))
    return lambda line: any(
        line[start : start + length] in known and not line[start + length : start + length + 1].isalnum()
        for start in range(len(line))
        if not line[start - 1 : start].isalnum()
        for length in lengths
    )


def require_tokens(document: Document) -> list[list[str]]:
    if document.sentences is None:
        raise InputError(f"{document._label()} has no tokens, which this format needs; write JSON Lines")
    for word in document._words():
        if not word or word != word.strip() or _UNFIT.search(word):
            raise InputError(
                f"{document._label()}: a column cannot hold the token {word!r}; write JSON Lines"
            )
    return document.sentences


def speaker_hints(names: list[str], sentences: list[list[str]]) -> dict[str, list[str]]:
    """From a name for each token: one for each sentence, unless the speaker changes inside a sentence."""
    names = ["" if name in BLANKS else name for name in names]
    if not any(names):
        return {}
    by_sentence: list[str] = []
    first = 0
    for sentence in sentences:
        distinct = set(names[first : first + len(sentence)]) or {""}
        if len(distinct) > 1:
            return {"speakers": names}
        by_sentence += distinct
        first += len(sentence)
    return {"speakers": by_sentence}


def token_speakers(document: Document) -> list[str]:
    """Each token's speaker, or "" where none is known."""
    lengths, hint = list(map(len, document.sentences or ())), document.hints.get("speakers")
    if hint is None or (isinstance(hint, list | tuple) and not hint):
        return [""] * sum(lengths)
    from fastcoref._reading.speakers import speaker_names  # NumPy would slow `--help`

    try:
        return ["" if name is None else str(name) for name in speaker_names(hint, lengths)]
    except InputError as error:
        raise InputError(f"{document._label()}: {error}") from None


def crossing_mentions(cluster: list[Span]) -> list[Span]:
    """The mentions that begin inside another of their cluster and end after it."""
    crossing = []
    open_ends: list[int] = []
    for start, end in sorted(cluster, key=lambda span: (span[0], -span[1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and end > open_ends[-1]:
            crossing.append((start, end))
        else:
            open_ends.append(end)
    return crossing


def require_nesting(document: Document) -> None:
    """Refuse mentions whose brackets would be read back as other mentions."""
    for cluster in document.clusters or ():
        if crossing := crossing_mentions(cluster):
            raise InputError(
                f"{document._label()}: the mention {crossing[0]} crosses another of its cluster, "
                "which brackets cannot express; write JSON Lines"
            )
