"""Undoes what printing, mailing and copying do to a plain text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fastcoref._core.base.doc import Doc
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._core.text.signs import may_need_cleaning
from fastcoref._reading.prose import Piece, Prose

BREAKS_PER_WRAP = 4  # double-spaced text runs on over at least one blank line in so many

_SOFT_HYPHEN, _LIGATURES = "\xad", "ﬀﬁﬂﬃﬄﬅﬆ"
_SPELLED_ODDLY = re.compile(f"{_SOFT_HYPHEN}(?:\r*\n)?|[{_LIGATURES}]|[^\\s][\u0300-\u036f]{{1,8}}")
_ESCAPED_BREAK = re.compile(r"(?:\\r)?\\n")
_ESCAPED_LINES = re.compile(r"\\n(?:\\r)?\\n|[.!?](?:\\r)?\\n[A-Z]")
_DOUBLED_RETURN = re.compile(r"\r\r\n")
_QUOTING = re.compile(r"(?m)^>[> ]*")
_PAGE_END = re.compile(r"[\r\n]{1,8} {0,80}(?:[0-9]{1,4}[\r\n]{0,8})?\f")
_HEADER = re.compile(r"[\r\n]{0,8}([^\r\n\f]{1,160}+)[\r\n]{1,8}")
_NO_LETTERS = re.compile(r"[\W\d_]+")
_BREAKS = re.compile(r"\n(?:\r?\n)*")
_RUNS_ON = re.compile(r"\n(?<=[a-z,-]\n)\n[a-z]|\n(?<=[a-z,-]\r\n)\r\n[a-z]")
_LINE_END_HYPHEN = re.compile(r"-(?<=[^\W\d_]-) ?\r?\n[ \t]*(?=([^\W\d_]{1,40}))")
_SPACED_HYPHEN = re.compile(r"- (?<=[^\W\d_]{2}- )(?=([a-z]{2,40})\b)")
_AFTER_OPEN_HYPHEN = ("and", "or", "to")  # "pre- and post-war"
_BEFORE_HYPHEN, _ENDINGS = ("well", "self"), ("ish", "less", "ness")  # "well-known", but "selfish"
_LONGEST_WORD = 40
_STOPS = '.!?"”:'


def cleaned(prose: Prose, lexicon: Lexicon, *, has_blocks: bool) -> Prose:
    """With `has_blocks`, a parser has found the paragraphs, so each blank line is meant."""
    if not may_need_cleaning(prose.text):
        return prose
    prose = prose.edited(_split_by_space(prose.text, lexicon))
    text = prose.text
    if any(map(text.__contains__, _SOFT_HYPHEN + _LIGATURES)) or not unicodedata.is_normalized("NFC", text):
        prose = prose.edited((*own.span(), _spelling(own[0])) for own in _SPELLED_ODDLY.finditer(text))
    if "\n" not in text:
        if "\\" not in text or not _ESCAPED_LINES.search(text):
            return prose
        prose = _replaced(prose, _ESCAPED_BREAK, "\n")
    if "\r" in text:
        prose = _replaced(prose, _DOUBLED_RETURN, "\n")
    if ">" in text:
        prose = _replaced(prose, _QUOTING, "")
    if "\f" in text:
        prose = prose.edited(_page_ends(prose.text))
    if not has_blocks and _RUNS_ON.search(prose.text):
        prose = prose.edited(_single_spacing(prose.text))
    return prose.edited(_rejoined(prose.text, lexicon)) if _LINE_END_HYPHEN.search(prose.text) else prose


def _spelling(written: str) -> str:
    if written[0] == _SOFT_HYPHEN:
        return ""
    return unicodedata.normalize("NFKC" if written in _LIGATURES else "NFC", written)


def _replaced(prose: Prose, pattern: re.Pattern[str], string: str) -> Prose:
    return prose.edited((*found.span(), string) for found in pattern.finditer(prose.text))


def _page_ends(text: str) -> Iterator[Piece]:
    """With their numbers, and the header that opens several pages. A sentence goes on over the page."""
    ends = list(_PAGE_END.finditer(text))
    limits = [*(found.start() for found in ends[1:]), len(text)]
    lines = [_HEADER.match(text, found.end(), limit) for found, limit in zip(ends, limits, strict=False)]
    wordings = [line and _NO_LETTERS.sub("", line[1]) for line in lines]
    n_pages = Counter(wordings)
    for found, line, wording in zip(ends, lines, wordings, strict=True):
        is_header = n_pages[wording] > 1 and line and line[1].rstrip()[-1:] not in _STOPS
        has_stop = text[found.start() - 1 : found.start()] in _STOPS
        yield found.start(), (line if line and is_header else found).end(), "\n\n" if has_stop else "\n"


def _single_spacing(text: str) -> Iterator[Piece]:
    breaks = list(_BREAKS.finditer(text))
    if BREAKS_PER_WRAP * len(_RUNS_ON.findall(text)) >= len(breaks):
        yield from ((*found.span(), "\n") for found in breaks if found[0].count("\n") == 2)


class _Hyphen(NamedTuple):
    found: re.Match[str]
    first: str
    second: str
    are_words: bool  # both halves, in the lexicon
    is_word: bool  # the two together


def _hyphens(pattern: re.Pattern[str], text: str, lexicon: Lexicon) -> Iterator[_Hyphen]:
    hyphens = [found for found in pattern.finditer(text) if found[1] not in _AFTER_OPEN_HYPHEN]
    halves = [(_word_before(text, found.start()), found[1]) for found in hyphens]
    if not halves:
        return
    words = Doc.from_sentences([[first, second, first + second] for first, second in halves])
    lexicon.look_up(words)
    known = (words.token_array()["lexeme"] > 0).reshape(-1, 3).tolist()
    for found, (first, second), (*are_words, is_word) in zip(hyphens, halves, known, strict=True):
        is_word &= first.lower() not in _BEFORE_HYPHEN or second in _ENDINGS
        yield _Hyphen(found, first, second, all(are_words), is_word)


def _rejoined(text: str, lexicon: Lexicon) -> Iterator[Piece]:
    """The hyphen stays in a compound: before a capital, or between two words that make no third."""
    for found, first, second, are_words, is_word in _hyphens(_LINE_END_HYPHEN, text, lexicon):
        is_compound = (second[0].isupper() and not first.isupper()) or (are_words and not is_word)
        yield found.start() + is_compound, found.end(), ""


def _split_by_space(text: str, lexicon: Lexicon) -> Iterator[Piece]:
    """An extractor leaves "Pem- berton". People type a dash so too, and then the halves make no word."""
    hyphens = list(_hyphens(_SPACED_HYPHEN, text, lexicon))
    written = set(_NO_LETTERS.split(text)) if any(not own.is_word for own in hyphens) else set()
    yield from (
        (*own.found.span(), "") for own in hyphens if own.is_word or own.first + own.second in written
    )


def _word_before(text: str, end: int) -> str:
    start = end - 1
    while start > max(0, end - _LONGEST_WORD) and text[start - 1].isalpha():
        start -= 1
    return text[start:end]
