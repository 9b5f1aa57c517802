"""The short form of a mention, fit to stand in another's place."""

from typing import NamedTuple

from fastcoref._answers.words import FINITE_TAGS, NOUN_TAGS, listed
from fastcoref._core.answers.words import Row, Words
from fastcoref._core.base.symbols import Tag
from fastcoref._core.mentions.candidates import Form
from fastcoref._mentions import Cluster

LONGEST_PHRASE = 7  # tokens
LONGEST_COORDINATION = 12
LONGEST_REPLACEMENT = 200  # characters

_BRACKET_TAGS = (Tag.TAG_OPEN_BRACKET, Tag.TAG_CLOSE_BRACKET, Tag.TAG_OPEN_QUOTE, Tag.TAG_CLOSE_QUOTE)
_QUOTES = ('"', "“", "”")
# "Every sailor folded his hammock" has no one sailor to name.
_BINDERS = listed("any each either every few fewer most neither no none not what whatever which whose")
_BEFORE_A_THING = listed("the my our your his her its their")
_DEGREES = listed("very so too how precious relatively")  # before "few"
_IN_PHRASE = (
    Tag.TAG_DT,
    Tag.TAG_PRP_POSSESSIVE,
    Tag.TAG_JJ,
    Tag.TAG_JJS,
    Tag.TAG_CD,
    Tag.TAG_POS,
    Tag.TAG_HYPHEN,
    *NOUN_TAGS,
)
_DEFINITE = {"a": "the", "an": "the", "another": "the other"} | dict.fromkeys(
    ["all", "both", "many", "one", "several", "some"], "the"
)


class Phrase(NamedTuple):
    article: str  # stands before the tokens, or is empty
    start: int
    end: int
    is_name: bool


def name_phrase(cluster: Cluster, words: Words) -> Phrase:
    """Its usual name where that first stands. One of its mentions must bear a name."""
    named = [(own, name) for own, name in zip(cluster.mentions, cluster._naming.borne, strict=True) if name]
    texts = {name.text for _, name in named}
    usual = next(own for own in (cluster.name, *cluster.aliases) if own in texts)
    uses = [(own, name) for own, name in named if name.text == usual]
    at_first = ("the",) if cluster.entity_type == "person" else _BEFORE_A_THING
    has_article = any(  # as a modifier, "United States" has none
        words.lower(name.start - 1) in (("the",) if number else ("a", "an", *at_first))
        and name.start > own.token_start
        for number, (own, name) in enumerate(uses)
    )
    return Phrase("the" if has_article else "", uses[0][1].start, uses[0][1].end, True)


def description_phrase(row: Row, words: Words) -> Phrase | None:
    if row.form == Form.FORM_COORDINATION:
        return _coordination(row, words)
    first = row.token_start + (words.lower(row.token_start) in _DEGREES)
    is_asked = words.tags[row.token_start - 1] == Tag.TAG_WDT and words.tags[row.token_start] in NOUN_TAGS
    is_bound = words.lower(first) in _BINDERS or (is_asked and words.opens_sentence(row.token_start - 1))
    return None if is_bound else _description(row, words)


def _coordination(row: Row, words: Words) -> Phrase | None:
    start, end = row.token_start, row.token_end - (words.tags[row.token_end - 1] == Tag.TAG_POS)
    start += words.lower(start) == "both"
    if end - start > LONGEST_COORDINATION or _is_unwieldy(words, start, end):
        return None
    return _with_article(words, start, end)


def _description(row: Row, words: Words) -> Phrase | None:
    start = row.token_start
    end = _with_complement(words, row, row.head_token_end)
    if end is None or end - start > LONGEST_PHRASE:
        if words.tags[row.root] not in NOUN_TAGS:  # "one" and "most" say nothing without their "of ..."
            return None
        end = row.head_token_end
        end += end < row.token_end and words.tags[end] == Tag.TAG_CD  # "player three"
    if end - start <= LONGEST_PHRASE and not _is_unwieldy(words, start, end):
        return _with_article(words, start, end)
    if _is_unwieldy(words, row.head_token_end, end):
        end = row.head_token_end
    start = row.head_token_start
    while start > row.token_start and words.tags[start - 1] in NOUN_TAGS and end - start < 3:
        start -= 1
    return Phrase("the", start, end, False)


def _with_complement(words: Words, row: Row, end: int) -> int | None:
    """The end of the "of ..." that follows at `end`, cut after its own head."""
    if words.lower(end) != "of" or end + 1 >= row.token_end:
        return None
    if words.tags[end + 1] == Tag.TAG_PRP:
        return end + 2
    last = end
    while last + 1 < row.token_end and last - end <= LONGEST_PHRASE and words.tags[last + 1] in _IN_PHRASE:
        last += 1
    is_whole = words.tags[last] in NOUN_TAGS and words.lower(last + 1) not in ("and", "or")
    return last + 1 if is_whole and last - end < LONGEST_PHRASE else None


def _with_article(words: Words, start: int, end: int) -> Phrase:
    """What was new at its first mention is known by the time that a pronoun takes it up."""
    first, second = words.lower(start), words.lower(start + 1)
    if end - start > 1 and second not in ("of", "lot"):
        if first in _DEFINITE:
            is_definite = (
                second in ("the", "these", "those") or words.tags[start + 1] == Tag.TAG_PRP_POSSESSIVE
            )
            return Phrase("" if is_definite else _DEFINITE[first], start + 1, end, False)
        if words.tags[start] == Tag.TAG_CD and words.tags[end - 1] == Tag.TAG_NNS:
            return Phrase("the", start, end, False)
    return Phrase("", start, end, False)


def _is_unwieldy(words: Words, start: int, end: int) -> bool:
    """With a clause, a bracket or a quotation mark, which a cut would leave open."""
    return any(
        words.tags[token] in FINITE_TAGS + _BRACKET_TAGS or words.written(token) in _QUOTES
        for token in range(start, end)
    )
