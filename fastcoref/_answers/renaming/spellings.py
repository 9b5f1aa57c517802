"""Finds the words of names however a text spells them: escaped, without accents, or inside longer words."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from fastcoref._core.text.search import spellings_of, unaccented, within_runs
from fastcoref._document import Span
from fastcoref._reading.prose import Prose
from fastcoref._reading.spelling import plain_text

SHORT_WORD = 3  # letters. "Ann" is in "planning" by chance, and in "@annpaints" by design.

_REFERENCE = r"&#[0-9]{1,8};?|&#[xX][0-9a-fA-F]{1,6};?|&[A-Za-z][A-Za-z0-9]{1,31};?"
_INVISIBLE = "\x7f\xad\u200b\u200c\u200d\u2060\ufeff"
_SHOWN = re.compile(rf"{_REFERENCE}|\\u[0-9a-fA-F]{{4}}|[{_INVISIBLE}]")
_BYTES = re.compile(r"(?i)[%=][c-f][0-9a-f](?:[%=][89ab][0-9a-f]){1,3}|%[0-9a-f]{2}")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_WITHIN_WORD = re.compile(r"<[^<>]*+>|[*_~`\\\[\]]|[-=][^\S\n]{0,2}\n[ \t>]*+|- ")
_ADDRESS = re.compile(r"(?<!\S)(?=\S*?(?:[@#/_=\d]|\.\w))\S+")


def _unescaped(written: str) -> str:
    read = chr(int(written[2:], 16)) if written[0] == "\\" else html.unescape(written)
    return read.strip(_INVISIBLE)


def shown(prose: Prose) -> Prose:
    """With character references and JSON's escapes read, and without invisible characters."""
    return prose.edited((*own.span(), _unescaped(own[0])) for own in _SHOWN.finditer(prose.text))


def _from_bytes(written: str) -> str:
    """As addresses and mail encode them. Old ones have Latin-1."""
    data = bytes.fromhex(written.replace("%", "").replace("=", ""))
    return data.decode(errors="ignore") or data.decode("latin-1")


def _readings(text: str) -> Iterator[Prose]:
    """As written too, since "%Berg" only looks escaped. What was escaped is often escaped again."""
    yield (prose := Prose(text))
    if (without_codes := plain_text(text)) != text:
        yield (prose := Prose(without_codes))
    for _ in range(2):
        read = shown(prose)
        read = read.edited((*own.span(), _from_bytes(own[0])) for own in _BYTES.finditer(read.text))
        if read.text == prose.text:
            break
        yield (prose := read)


def _folded(prose: Prose) -> Prose:
    """In lower case or capitals as it was, with a character for each letter."""
    letters = ((own, unaccented(own[0])) for own in _NOT_ASCII.finditer(prose.text))
    changed = ((own, new) for own, new in letters if new != own[0])
    return prose.edited((*own.span(), new.title() if own[0].isupper() else new) for own, new in changed)


def place_in_text(prose: Prose, start: int, end: int) -> Span:
    if prose.starts is None or prose.ends is None:
        return start, end
    return prose.starts.item(start), prose.ends.item(end - 1)


def spans_of(words: Iterable[str], text: str) -> list[Span]:
    """Each run of letters that holds a word, and each word that markup or a line's end cuts in two."""
    sought, found = {spelling for word in words for spelling in spellings_of(word)}, set[Span]()
    for reading in _readings(text):
        prose = _folded(reading)
        found.update(place_in_text(prose, *run) for run, _ in _hits(sought, prose.text))
    joined = prose.edited((*own.span(), "") for own in _WITHIN_WORD.finditer(prose.text))
    if joined is not prose:
        found.update(place_in_text(joined, *word) for _, word in _hits(sought, joined.text))
    merged: list[Span] = []
    for start, end in sorted(found):
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def _hits(words: set[str], text: str) -> Iterator[tuple[Span, Span]]:
    """The run of letters, and the word in it."""
    hits = within_runs(text, words)
    has_short = any(end - start == SHORT_WORD for _, _, start, end in hits)
    addresses = [edge for own in _ADDRESS.finditer(text) for edge in own.span()] if has_short else []
    mixed = {run for run in {own[:2] for own in hits} if not text[slice(*run)].isupper()}
    for first, last, start, end in hits:
        opens = text[start].isupper() and (first, last) in mixed
        closes = text[end : min(last, end + 3)].lower() in ("", "s", "es")
        closes = closes or (text[end].isupper() and (first, last) in mixed)
        if (
            ((opens or start == first) and closes)
            or not text[start:end].isascii()
            or end - start > SHORT_WORD
            or (end - start == SHORT_WORD and (opens or bisect_right(addresses, start) % 2))
        ):
            yield (first, last), (start, end)
