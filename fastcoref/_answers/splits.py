"""Split antecedents: a plural that takes up two entities, which no one phrase has joined."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastcoref._answers.words import NAME, NOMINAL, NOUN_TAGS, PRONOUN
from fastcoref._core.answers.words import Words
from fastcoref._core.base.symbols import Tag
from fastcoref._core.marks.aliases import plain
from fastcoref._core.mentions.candidates import Form, Number
from fastcoref._core.text.lexicon import NounClass
from fastcoref._core.text.words import COURTESIES
from fastcoref._layout import Layout
from fastcoref._mentions import Mention, loose_mention
from fastcoref._mentions.naming import names_in
from fastcoref._splits import SplitAntecedent
from fastcoref._util.arrays import Array
from fastcoref._util.caching import lazy_attribute

# The highest confidences, by whether the two members are near. benchmarks/answer_samples.py shows a sample.
OF_NEIGHBOURS, OF_OTHERS = 0.9, 0.6
REACH, NEAR = 60, 5  # tokens

_PERSON, _ORGANISATION = NounClass.CLASS_PERSON, NounClass.CLASS_ORGANISATION
_PLURALS = frozenset(["they", "them", "their", "theirs"])
_PAIRS = frozenset(["two", "couple", "pair"])
_MAY_BE_PLURAL = _PLURALS | _PAIRS | {"both"}
_OBJECTS = frozenset(["him", "her"])
_DEFINITE = frozenset(["the", "his", "her", "my", "our", "your"])
_GROUPS = frozenset(["family", "crew", "team", "band", "group", "army", "staff", "party", "class"])
_SINGULARS = frozenset(["he", "him", "his", "she", "her"])
_PRONOUN_TAGS = (Tag.TAG_PRP, Tag.TAG_PRP_POSSESSIVE)
_AFTER_SUBJECT = (Tag.TAG_VBD, Tag.TAG_VBP, Tag.TAG_VBZ, Tag.TAG_MD, Tag.TAG_POS)
_OF_PLURALS = bytes([*_PRONOUN_TAGS, Tag.TAG_DT, Tag.TAG_PDT, Tag.TAG_CC, Tag.TAG_CD, Tag.TAG_NN])
_OWNING_TAGS = (Tag.TAG_DT, Tag.TAG_PRP_POSSESSIVE)


class _Member(NamedTuple):
    start: int
    end: int
    kind: int
    noun_class: int


class _Search:
    def __init__(self, layout: Layout, rows: Array, words: Words) -> None:
        self.layout, self.rows = layout, rows
        self.word, self.tags = words.lower, words.tags
        self.classes, self.is_quoted, self.sexes = map(
            layout.notes.column, ("noun_class", "is_quoted", "sex")
        )
        longest_first = np.argsort(rows["token_start"] - rows["token_end"], kind="stable")
        self.row_at = dict(
            zip(rows["head_token_end"][longest_first].tolist(), longest_first.tolist(), strict=True)
        )

    @lazy_attribute
    def gendered(self) -> set[int]:
        forms = self.rows["form"]
        return {*self.rows["cluster"][(forms == Form.FORM_HE) | (forms == Form.FORM_SHE)].tolist()}

    def plurals(self, tokens: list[int]) -> Iterator[_Member]:
        for token in tokens:
            word = self.word(token)
            if word in _PLURALS and self.tags[token] in _PRONOUN_TAGS:
                yield _Member(token, token + 1, PRONOUN, _PERSON)
            elif word == "both" or (word in _PAIRS and self.word(token - 1) == "the"):
                start, following = token - (word != "both"), self.tags[token + 1]
                if following == Tag.TAG_NNS and self.tags[token + 2] in _AFTER_SUBJECT:
                    if self.classes[token + 1] in (_PERSON, _ORGANISATION, NounClass.CLASS_PLACE):
                        yield _Member(start, token + 2, NOMINAL, self.classes[token + 1])
                elif following in _AFTER_SUBJECT and self.tags[start - 1] not in NOUN_TAGS + _PRONOUN_TAGS:
                    yield _Member(start, token + 1, NOMINAL, _PERSON)

    def is_free(self, plural: _Member) -> bool:
        """Whether its cluster offers it nothing but one person or named body."""
        if (row := self.row_at.get(plural.end)) is None or (other := self.rows["antecedent"][row]) < 0:
            return row is None or not row or self.rows["cluster"][row - 1] != self.rows["cluster"][row]
        earlier = self.rows[other]
        is_one = earlier["entity_type"] == _PERSON or earlier["kind"] == NAME
        return bool(is_one and earlier["number"] == Number.NUMBER_SINGULAR)

    def members(self, start: int, end: int, classes: tuple[int, ...]) -> list[_Member] | None:
        """One for each entity of these classes in these tokens. None if a plural there could be meant."""
        names, found, token = names_in(self.layout, self.rows).at, dict[object, _Member](), start
        while token < end:
            member, name, word = None, names.get(token), self.word(token)
            if name is not None:
                if name.noun_class == _PERSON and self.word(name.start - 1) == "the":  # "the Maya"
                    return None
                member = _Member(name.start, name.end, NAME, name.noun_class)
                if name.noun_class not in (_PERSON, *classes) and self.word(token - 1) == "with":
                    member = member._replace(noun_class=_ORGANISATION)
            elif self.tags[token] == Tag.TAG_NNS or word in _PLURALS:
                if self.classes[token] not in (NounClass.CLASS_DATE, NounClass.CLASS_QUANTITY):
                    return None
            elif word in _SINGULARS:
                member = _Member(token, token + 1, PRONOUN, _PERSON)
            elif self.tags[token] == Tag.TAG_NN and self.classes[token] == _PERSON:
                member = _Member(token - (self.tags[token - 1] in _OWNING_TAGS), token + 1, NOMINAL, _PERSON)
            token = member.end if member else token + 1
            has_noun_next = self.tags[token] in NOUN_TAGS and self.classes[token] != NounClass.CLASS_DATE
            if member and member.noun_class in classes and (member.kind == PRONOUN or not has_noun_next):
                row = self.row_at.get(member.end)
                entity = (
                    self.layout.spelled(member.start, member.end).lower()
                    if row is None
                    else self.rows["cluster"][row]
                )
                if entity not in found or member.kind < found[entity].kind:
                    found[entity] = member
        return sorted(found.values())

    def is_known(self, member: _Member) -> bool:
        """As "Anna" and "his father" are, but not "someone". A strange name is often a team's or a band's."""
        if member.kind == NOMINAL:
            return self.word(member.start) in _DEFINITE and self.word(member.end - 1) not in _GROUPS
        if member.kind == PRONOUN or member.noun_class != _PERSON:
            return True
        row = self.row_at.get(member.end)
        has_pronoun = row is not None and self.rows["cluster"][row] in self.gendered
        return has_pronoun or bool(self.sexes[member.start]) or plain(self.word(member.start)) in COURTESIES

    def mention(self, member: _Member) -> Mention:
        row = self.row_at.get(member.end)
        if row is not None and self.rows["form"][row] != Form.FORM_COORDINATION:
            return Mention(self.layout, self.rows, row)
        head = member.start if member.kind == NAME else member.end - 1, member.end
        return loose_mention(self.layout, (member.start, member.end), head, member.kind)

    def split_of(self, plural: _Member) -> SplitAntecedent | None:
        """In its own sentence, or else with the one before."""
        sentence = self.layout.sentence_of(plural.start)
        has_noun = self.tags[plural.end - 1] == Tag.TAG_NNS  # "the two firms" says what its members are
        classes = (plural.noun_class,) if has_noun else (_PERSON, _ORGANISATION)
        for first in self.layout.sentence_bounds[max(sentence - 1, 0) : sentence + 1][::-1].tolist():
            if plural.start - first > REACH or self.is_quoted[first] != self.is_quoted[plural.start]:
                return None
            members = self.members(first, plural.start, classes)
            if members is None or len(members) > 2:
                return None
            if len(members) == 2:
                one, other = members
                is_one_phrase = self.word(one.end) in ("and", "or", ",", "(") and other.start - one.end < 2
                are_partners = has_noun or one.noun_class == _PERSON or self.word(other.start - 1) == "with"
                if one.noun_class != other.noun_class or is_one_phrase or not are_partners:
                    return None
                are_unlike = one.kind == other.kind == NOMINAL and self.word(one.start) != self.word(
                    other.start
                )
                if are_unlike or not all(map(self.is_known, members)):
                    return None
                if self.acts_on_one(plural):
                    return None
                share = OF_NEIGHBOURS if other.start - one.end <= NEAR else OF_OTHERS
                confidence = round(share * (1 - self.pull(plural)), 4)
                return SplitAntecedent(self.mention(plural), tuple(map(self.mention, members)), confidence)
        return None

    def acts_on_one(self, plural: _Member) -> bool:
        """In "They arrested him", he is not one of them."""
        end = int(self.layout.sentence_bounds[self.layout.sentence_of(plural.start) + 1])
        after = range(plural.end, min(end, plural.end + REACH))
        return any(self.word(own) in _OBJECTS and self.tags[own] == Tag.TAG_PRP for own in after)

    def pull(self, plural: _Member) -> float:
        """The scorer's own chance that it has one plain antecedent."""
        return sum(self.layout.notes.pulls[plural.end - 1 : plural.end]) / 255


def split_antecedents_in(layout: Layout, rows: Array) -> list[SplitAntecedent]:
    words = Words(layout)
    if not (tokens := words.among(_MAY_BE_PLURAL, _OF_PLURALS)):
        return []
    search = _Search(layout, rows, words)
    plurals = search.plurals(tokens)
    return list(filter(None, (search.split_of(plural) for plural in plurals if search.is_free(plural))))
