"""Spells out a replacement as it would stand in the middle of a sentence."""

import re
from typing import NamedTuple

from fastcoref._answers.words import PRONOUN
from fastcoref._core.answers.words import Row, Words
from fastcoref._core.base.symbols import Tag
from fastcoref._core.mentions.candidates import Form
from fastcoref._util.caching import lazy_attribute

from .phrases import Phrase
from .slots import is_possessive

MAX_NESTING = 2  # of replacements within a replacement's own text
_AFTER_LOWER_CASE = re.compile(r"(?<=[a-z] )[A-Z][a-z]+\b(?! [A-Z])")


class Choice(NamedTuple):
    mention: int  # numbers of rows
    source: int
    phrase: Phrase
    confidence: float


class Wording:
    def __init__(self, rows: list[Row], words: Words, choices: list[Choice]) -> None:
        self.rows, self.words = rows, words
        self.pronouns = {
            rows[own.mention].token_start: own for own in choices if rows[own.mention].kind == PRONOUN
        }

    @lazy_attribute
    def _name_words(self) -> set[str]:
        """Those that the text also writes with a capital after a word in lower case."""
        return set(_AFTER_LOWER_CASE.findall(self.words.text))

    def of(self, choice: Choice, depth: int = 0) -> str:
        words, phrase, row = self.words, choice.phrase, self.rows[choice.mention]
        text, is_personal = phrase.article, row.form in (Form.FORM_HE, Form.FORM_SHE)
        is_name = phrase.is_name or (is_personal and not text and phrase.end == phrase.start + 1)  # "Jobs"
        for token in range(phrase.start, phrase.end):
            text += " " if text and (token == phrase.start or not words.touches_previous(token)) else ""
            if token in self.pronouns and depth < MAX_NESTING:
                text += self.of(self.pronouns[token], depth + 1)
            elif not is_name and self._loses_capital(token, self.rows[choice.source]):
                text += words.written(token).lower()
            else:
                text += words.written(token)
        if not is_possessive(row, words) or words.tags[phrase.end - 1] == Tag.TAG_POS:  # "McDonald's"
            return text
        is_plural = words.tags[phrase.end - 1] in (Tag.TAG_NNS, Tag.TAG_NNPS) or row.form == Form.FORM_THEY
        return text + words.possessive_ending(is_plural=is_plural and text[-1] in "sS" and not is_personal)

    def _loses_capital(self, token: int, source: Row) -> bool:
        """Whether the word has its capital only from opening a sentence."""
        words = self.words
        if token != source.token_start or not source.opens_commonly or words.written(token) == "I":
            return False
        if words.tags[token] in (Tag.TAG_DT, Tag.TAG_PRP_POSSESSIVE):
            return True
        if words.written(token + 1)[:1].isupper() and token + 1 < source.head_token_end:  # "Northern Cable"
            return False
        opens = words.opens_sentence(token) or words.is_punctuation(token - 1)
        is_name = source.token_end == token + 1 and words.written(token) in self._name_words
        return opens and words.written(token).istitle() and not is_name
