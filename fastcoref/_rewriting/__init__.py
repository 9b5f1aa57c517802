"""Replaces pronouns by the names and descriptions that they stand for."""

from typing import NamedTuple

import numpy as np

from fastcoref._core.base.symbols import Tag
from fastcoref._core.mentions.candidates import Form, Number
from fastcoref._layout import Layout
from fastcoref._mentions import Mention
from fastcoref._util.arrays import Array

from .phrases import LONGEST_REPLACEMENT
from .slots import in_case_of, is_nominal_slot, is_possessive, is_pronoun_slot
from .sources import Option, choose, list_options
from .words import NOMINAL, PRONOUN, Row, Words, read_rows

MAX_NESTING = 2  # of replacements within a replacement's own text


class Replacement(NamedTuple):
    """`text` takes the place of exactly the characters of `mention`."""

    mention: Mention
    source: Mention  # where the name or description comes from
    text: str
    new_start: int  # in the text that has all the replacements of the same list
    new_end: int
    confidence: float


class Parsed(NamedTuple):
    """A result's layout and rows, with their trees."""

    layout: Layout
    rows: Array
    opinion: Array | None = None  # another model's cluster for each head token


def may_take_part(rows: Array, *, nominals: bool) -> Array:
    """Flags for the rows of each cluster that may have a mention to replace, and one to put there."""
    is_pronoun = rows["kind"] == PRONOUN
    slots = (is_pronoun & (rows["form"] > Form.FORM_YOU)) | (nominals & (rows["kind"] == NOMINAL))
    clusters = rows["cluster"]
    return np.asarray(
        ((np.bincount(clusters, slots) > 0) & (np.bincount(clusters, ~is_pronoun) > 0))[clusters]
    )


def options_in(rows: list[Row], words: Words, opinion: Array | None, *, nominals: bool) -> list[Option]:
    slots = [
        number
        for number, row in enumerate(rows)
        if is_pronoun_slot(row, words) or (nominals and is_nominal_slot(row, words))
    ]
    return list(list_options(rows, slots, words, opinion))


def find_replacements(
    layout: Layout,
    array: Array,
    parsed: Parsed,
    weights: Array,
    *,
    min_confidence: float,
    nominals: bool,
) -> list[Replacement]:
    """In text order, and never overlapping."""
    words, rows = Words(parsed.layout), read_rows(parsed.rows)
    chosen = choose(options_in(rows, words, parsed.opinion, nominals=nominals), weights)
    sure = [pair for pair in chosen.values() if pair[1] >= min_confidence]
    sure.sort(key=lambda pair: (rows[pair[0].mention].start, -rows[pair[0].mention].end))
    wording = _Wording(rows, words, [option for option, _ in sure])
    replacements, previous_end, shift = [], 0, 0
    for option, confidence in sure:
        row = rows[option.mention]
        original = layout.text[row.start : row.end]
        text = in_case_of(original, wording.of(option))
        if (
            row.start >= previous_end
            and len(text) <= LONGEST_REPLACEMENT
            and text.lower() != original.lower()
        ):
            mention, source = (Mention(layout, array, number) for number in (option.mention, option.source))
            start = row.start + shift
            replacements.append(Replacement(mention, source, text, start, start + len(text), confidence))
            previous_end, shift = row.end, shift + len(text) - (row.end - row.start)
    return replacements


def apply_replacements(text: str, replacements: list[Replacement]) -> str:
    pieces, position = [], 0
    for replacement in replacements:
        pieces += [text[position : replacement.mention.start], replacement.text]
        position = replacement.mention.end
    return "".join([*pieces, text[position:]])


class _Wording:
    """Spells out a replacement as it would stand in the middle of a sentence."""

    def __init__(self, rows: list[Row], words: Words, options: list[Option]) -> None:
        self.rows, self.words = rows, words
        self.pronouns = {
            rows[own.mention].token_start: own for own in options if rows[own.mention].kind == PRONOUN
        }
        self.apostrophe = "’" if words.text.count("’") > words.text.count("'") else "'"

    def of(self, option: Option, depth: int = 0) -> str:
        words, phrase, source = self.words, option.phrase, self.rows[option.source]
        text = phrase.article
        for token in range(phrase.start, phrase.end):
            text += " " if text and (token == phrase.start or not words.touches_previous(token)) else ""
            if token in self.pronouns and depth < MAX_NESTING:
                text += self.of(self.pronouns[token], depth + 1)
            else:
                text += (
                    words.written(token).lower()
                    if self._loses_capital(token, source)
                    else words.written(token)
                )
        if not is_possessive(self.rows[option.mention], words):
            return text
        is_plural = source.number == Number.NUMBER_PLURAL or words.tags[phrase.end - 1] == Tag.TAG_NNPS
        ending = self.apostrophe + ("" if is_plural and text.endswith(("s", "S")) else "s")
        return text + " " * words.layout.counts_tokens + ending

    def _loses_capital(self, token: int, source: Row) -> bool:
        """Whether the word has its capital only from opening a sentence."""
        words = self.words
        if token != source.token_start or not source.opens_commonly or words.written(token) == "I":
            return False
        if words.tags[token] in (Tag.TAG_DT, Tag.TAG_PRP_POSSESSIVE):
            return True
        opens = token == words.layout.sentence_bounds[source.sentence] or words.is_punctuation(token - 1)
        return opens and words.written(token).istitle()
