"""The short form of a mention, fit to stand in another's place."""

from collections.abc import Sequence
from typing import NamedTuple

from fastcoref._core.base.symbols import Label, Tag
from fastcoref._core.mentions.candidates import Form
from fastcoref._mentions import Cluster
from fastcoref._names.words import shortens

from .words import PRONOUN, PROPER_TAGS, Row, Words

LONGEST_PHRASE = 7  # tokens
LONGEST_COORDINATION = 12
LONGEST_REPLACEMENT = 200  # characters

_NOUN_TAGS = (Tag.TAG_NN, Tag.TAG_NNS, *PROPER_TAGS)
_FINITE_TAGS = (Tag.TAG_VBD, Tag.TAG_VBP, Tag.TAG_VBZ, Tag.TAG_MD)
_BRACKET_TAGS = (Tag.TAG_OPEN_BRACKET, Tag.TAG_CLOSE_BRACKET, Tag.TAG_OPEN_QUOTE, Tag.TAG_CLOSE_QUOTE)
_QUOTES = ('"', "“", "”")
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


def phrases_of(cluster: Cluster, rows: Sequence[Row], words: Words) -> dict[int, Phrase]:
    """By row, for the mentions that can stand for a pronoun. Any form of the name gives it whole."""
    borne = {own._row: name for own, name in zip(cluster.mentions, cluster._naming.borne, strict=True)}
    named = {number: name for number, name in borne.items() if name is not None}
    phrases = {n: own for n in borne.keys() - named.keys() if (own := _short_phrase(rows[n], words))}
    own_pronouns = {rows[number].token_start for number in borne if rows[number].kind == PRONOUN}
    phrases = {n: own for n, own in phrases.items() if own_pronouns.isdisjoint(range(own.start, own.end))}
    if named and cluster.name:
        texts = {name.text for name in named.values()}
        usual = (
            cluster.name if cluster.name in texts else next(own for own in cluster.aliases if own in texts)
        )
        number, name = next(item for item in named.items() if item[1].text == usual)
        has_article = any(  # as a modifier, "United States" has none
            own.text == usual
            and own.start > rows[other].token_start
            and words.lower(own.start - 1) in (("the", "a", "an") if other == number else ("the",))
            for other, own in named.items()
        )
        phrase = Phrase("the" if has_article else "", name.start, name.end, True)
        forms = {text for text in texts if shortens(text, name.text) or shortens(name.text, text)}
        phrases |= {number: phrase for number, own in named.items() if own.text in forms}
    return dict(sorted(phrases.items()))


def _short_phrase(row: Row, words: Words) -> Phrase | None:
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
    return None if words.lower(row.token_start) in _BINDERS else _description(row, words)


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
        if words.tags[row.root] not in _NOUN_TAGS:  # "one" and "most" say nothing without their "of ..."
            return None
        end = row.head_token_end
        end += end < row.token_end and words.tags[end] == Tag.TAG_CD  # "player three"
    if end - start <= LONGEST_PHRASE and not _is_unwieldy(words, start, end):
        return _with_article(words, start, end)
    if _is_unwieldy(words, row.head_token_end, end):
        end = row.head_token_end
    start = row.head_token_start
    while start > row.token_start and words.labels[start - 1] == Label.DEP_COMPOUND and end - start < 3:
        start -= 1
    return Phrase("the", start, end, False)


def _with_complement(words: Words, row: Row, end: int) -> int | None:
    """The end of the "of ..." that follows at `end`, cut after its own head."""
    noun = words.heads[end]
    if (
        words.lower(end) != "of"
        or not end < noun < row.token_end
        or words.tags[noun] not in (*_NOUN_TAGS, Tag.TAG_PRP)
    ):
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
            is_definite = (
                second in ("the", "these", "those") or words.tags[start + 1] == Tag.TAG_PRP_POSSESSIVE
            )
            return Phrase("" if is_definite else _DEFINITE[first], start + 1, end, False)
        if words.labels[start] == Label.DEP_NUMMOD:
            return Phrase("the", start, end, False)
    return Phrase("", start, end, False)


def _is_unwieldy(words: Words, start: int, end: int) -> bool:
    """With a clause, a bracket or a quotation mark, which a cut would leave open."""
    return any(
        words.tags[token] in _FINITE_TAGS + _BRACKET_TAGS or words.written(token) in _QUOTES
        for token in range(start, end)
    )
