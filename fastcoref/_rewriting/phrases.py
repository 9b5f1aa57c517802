"""The short form of a mention, fit to stand in another's place."""

from typing import NamedTuple

from fastcoref._core.base.symbols import Label, Tag
from fastcoref._core.clusters.output import ENTITY_TYPES
from fastcoref._core.mentions.candidates import Form

from .words import NAME, PRONOUN, PROPER_TAGS, Row, Words

LONGEST_PHRASE = 7  # tokens
LONGEST_COORDINATION = 12
LONGEST_REPLACEMENT = 200  # characters

_PERSON = ENTITY_TYPES.index("person")
_NOUN_TAGS = (Tag.TAG_NN, Tag.TAG_NNS, *PROPER_TAGS)
_FINITE_TAGS = (Tag.TAG_VBD, Tag.TAG_VBP, Tag.TAG_VBZ, Tag.TAG_MD)
_BRACKET_TAGS = (Tag.TAG_OPEN_BRACKET, Tag.TAG_CLOSE_BRACKET, Tag.TAG_OPEN_QUOTE, Tag.TAG_CLOSE_QUOTE)
# "Every sailor folded his hammock" has no one sailor to name.
_BINDERS = frozenset(
    ["any", "each", "either", "every", "neither", "no", "what", "whatever", "which", "whose"]
)
_DEFINITE = {"a": "the", "an": "the", "another": "the other"} | dict.fromkeys(
    ["all", "both", "many", "one", "several", "some"], "the"
)


class Phrase(NamedTuple):
    article: str  # stands before the tokens, or is empty
    start: int
    end: int
    is_name: bool


def short_phrase(row: Row, words: Words) -> Phrase | None:
    """None if the mention cannot stand for a pronoun."""
    phrase = _phrase(row, words)
    if phrase is None:
        return None
    length = sum(words.ends[token] - words.starts[token] for token in range(phrase.start, phrase.end))
    return phrase if length <= LONGEST_REPLACEMENT else None


def _phrase(row: Row, words: Words) -> Phrase | None:
    if row.kind == PRONOUN or row.form in (Form.FORM_VERB, Form.FORM_OTHER):
        return None
    if row.form == Form.FORM_COORDINATION:
        return _coordination(row, words)
    if row.kind == NAME:
        return _name(row, words)
    if words.lower(row.token_start) in _BINDERS:
        return None
    return _apposed_name(row, words) or _description(row, words)


def _coordination(row: Row, words: Words) -> Phrase | None:
    start, end = row.token_start, row.token_end - (words.tags[row.token_end - 1] == Tag.TAG_POS)
    start += words.lower(start) == "both"
    if end - start > LONGEST_COORDINATION or _holds(words, start, end, _FINITE_TAGS + _BRACKET_TAGS):
        return None
    return _with_article(words, start, end)


def _name(row: Row, words: Words) -> Phrase:
    start, is_person = row.head_token_start, row.entity_type == _PERSON
    while start > row.token_start and _is_part_of_name(words, start - 1):
        start -= 1
    end = row.head_token_end
    while end < row.token_end and _is_part_of_name(words, end):
        end += 1
    has_article = words.lower(row.token_start) in ("the", "a", "an") and start > row.token_start
    if has_article or not is_person:  # "the Duke of York", but not "Smith of Ohio"
        end = _with_complement(words, row, end, ("of", "for"), PROPER_TAGS) or end
    keeps_article = has_article and (not is_person or start == row.token_start + 1)
    return Phrase("the" if keeps_article else "", start, end, True)


def _is_part_of_name(words: Words, token: int) -> bool:
    if words.tags[token] == Tag.TAG_HYPHEN:
        return words.touches_previous(token) and words.touches_previous(token + 1)
    if Tag.TAG_HYPHEN in (words.tags[token - 1], words.tags[token + 1]) and words.tags[token] in PROPER_TAGS:
        return True
    joined = words.labels[token] in (
        Label.DEP_FLAT,
        Label.DEP_COMPOUND,
        Label.DEP_NUMMOD,
        Label.DEP_NMOD_DESC,
    )
    return joined and not words.written(token).islower()


def _apposed_name(row: Row, words: Words) -> Phrase | None:
    """The name in "the mayor, Ann Lee"."""
    for token in range(row.head_token_end, min(row.token_end, row.head_token_end + LONGEST_PHRASE)):
        if words.labels[token] == Label.DEP_APPOS and words.heads[token] == row.root:
            if words.tags[token] not in PROPER_TAGS:
                return None
            start = token
            while start > row.head_token_end and not words.is_punctuation(start - 1):
                start -= 1
            return _name(
                row._replace(token_start=start, head_token_start=token, head_token_end=token + 1), words
            )
    return None


def _description(row: Row, words: Words) -> Phrase | None:
    start = row.token_start
    end = _with_complement(words, row, row.head_token_end, ("of",), (*_NOUN_TAGS, Tag.TAG_PRP))
    if end is None or end - start > LONGEST_PHRASE:
        if words.tags[row.root] not in _NOUN_TAGS:  # "one" and "most" say nothing without their "of ..."
            return None
        end = row.head_token_end
        end += end < row.token_end and words.tags[end] == Tag.TAG_CD  # "player three"
    if end - start <= LONGEST_PHRASE and not _holds(words, start, end, _FINITE_TAGS + _BRACKET_TAGS):
        return _with_article(words, start, end)
    start = row.head_token_start
    while start > row.token_start and words.labels[start - 1] == Label.DEP_COMPOUND and end - start < 3:
        start -= 1
    return Phrase("the", start, end, False)


def _with_complement(
    words: Words, row: Row, end: int, prepositions: tuple[str, ...], tags: tuple[int, ...]
) -> int | None:
    """The end of the complement that follows at `end`, cut after its own head."""
    noun = words.heads[end]
    if words.lower(end) not in prepositions or not end < noun < row.token_end or words.tags[noun] not in tags:
        return None
    noun += 1
    while noun < row.token_end and words.labels[noun] == Label.DEP_FLAT:
        noun += 1
    return noun if noun - end <= LONGEST_PHRASE else None


def _with_article(words: Words, start: int, end: int) -> Phrase:
    """What was new at its first mention is known by the time that a pronoun takes it up."""
    first, second = words.lower(start), words.lower(start + 1)
    if end - start > 1 and second not in ("of", "lot"):
        if first in _DEFINITE:
            return Phrase("" if second == "the" else _DEFINITE[first], start + 1, end, False)
        if words.labels[start] == Label.DEP_NUMMOD:
            return Phrase("the", start, end, False)
    return Phrase("", start, end, False)


def _holds(words: Words, start: int, end: int, tags: tuple[int, ...]) -> bool:
    return any(tag in tags for tag in words.tags[start:end])
