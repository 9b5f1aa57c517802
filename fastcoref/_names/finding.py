"""Finds every name of a text from the encoder's tags, whether or not it is a mention."""

from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from fastcoref._core.base.symbols import Tag
from fastcoref._core.text.lexicon import NounClass
from fastcoref._engine.rereading import notes_for
from fastcoref._layout import Layout, Speaker
from fastcoref._names.words import (
    ALSO_SURNAMES,
    COURTESIES,
    EPITHETS,
    GENERATIONS,
    OFFICES,
    OWNERS,
    PARTICLES,
    plain,
)

LONGEST_NAME, LONGEST_TEXT = 12, 200  # tokens, and characters
LONGEST_SYLLABLE = 5  # characters
BODIES = (NounClass.CLASS_PLACE, NounClass.CLASS_ORGANISATION)
NO_ENTITIES = (NounClass.CLASS_DATE, NounClass.CLASS_QUANTITY)

_PROPER = (Tag.TAG_NNP, Tag.TAG_NNPS)
_NOUNS = (Tag.TAG_NN, Tag.TAG_NNS)
_ADJECTIVES = (Tag.TAG_JJ, Tag.TAG_VBN, Tag.TAG_VBG)
_PERSON, _DATE = NounClass.CLASS_PERSON, NounClass.CLASS_DATE
_RANKS = ("prime", "vice", "deputy", "chief", "lieutenant", "major", "attorney")  # before an office
_WEEKDAYS = frozenset(f"{own}day" for own in ("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun"))
_IN_PLACE_NAMES = frozenset(["upon", "on", "under", "le", "la", "en", "sur", "de"])
_MARGIN = 4


class Name(NamedTuple):
    start: int  # tokens
    end: int
    head_end: int  # "Bank" ends there in "Bank of Spain"
    text: str
    noun_class: int
    is_common: bool  # its last word is also an everyday one
    is_cut: bool = False  # a capital, a number or a hyphen beside it may belong to it


def may_be_name(layout: Layout, token: int, word: str) -> bool:
    """A word in lower case can be one only where the writer uses no capitals."""
    if not word.islower():
        return True
    first = int(layout.sentence_bounds[layout.sentence_of(token)])
    return layout.spelled(first, token + 1).islower()


class _Finder:
    def __init__(self, layout: Layout) -> None:
        notes = notes_for(layout).tokens
        self.layout, (self.text, starts, ends) = layout, layout.as_read
        blank = [0] * _MARGIN  # which -1 also indexes
        self.starts, self.ends = starts.tolist() + blank, ends.tolist() + blank
        self.words = [self.text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]
        self.tags, self.classes, self.sexes, self.common = (
            notes[name].tobytes() + bytes(blank) for name in ("tag", "noun_class", "sex", "is_common")
        )
        self.opens = {*layout.sentence_bounds.tolist()}
        is_proper = (notes["tag"] == _PROPER[0]) | (notes["tag"] == _PROPER[1])
        for span in layout.labels:
            is_proper[slice(*span)] = False
        self.proper = np.flatnonzero(is_proper).tolist()

    def is_capital(self, token: int) -> bool:
        return token not in self.opens and self.words[token][:1].isupper()

    def is_joined(self, token: int) -> bool:
        """To the token before it, with no space."""
        return token > 0 and self.starts[token] == self.ends[token - 1] and self.words[token] != ""

    def names(self) -> list[Name]:
        found, end = list[Name](), 0
        for token in self.proper:
            if (
                token >= end
                and (word := self.words[token])[0].isalnum()
                and may_be_name(self.layout, token, word)
            ):
                head_end = self.run_end(token)
                noun_class = self.classes[head_end - 1]
                if noun_class == _PERSON:
                    start = self.person_start(token, head_end)
                else:
                    start = self.thing_start(token, head_end, end)
                start -= self.is_joined(start) and self.words[start - 1].isdecimal()  # "3M"
                end = max(self.complement_end(head_end, noun_class), self.tail_end(head_end, noun_class))
                if self.ends[end - 1] - self.starts[start] <= LONGEST_TEXT:
                    text = " ".join(self.text[self.starts[start] : self.ends[end - 1]].split())
                    is_common, is_cut = self.common[head_end - 1] > 0, self.is_cut(start, end, noun_class)
                    while found and found[-1].end > start:  # its owner
                        found.pop()
                    found.append(Name(start, end, head_end, text, noun_class, is_common, is_cut))
        return found

    def is_cut(self, start: int, end: int, noun_class: int) -> bool:
        before, after = self.words[start - 1], self.words[end]
        if (before == "-" and self.is_joined(start)) or (after == "-" and self.is_joined(end)):
            return True
        if before == "&" or after == "&":
            return True
        if noun_class == _PERSON:  # a title may stand before it
            return False
        follows_capital = start not in self.opens and self.is_capital(start - 1) and before != "The"
        return follows_capital or self.is_capital(end) or (after.isdecimal() and end not in self.opens)

    def run_end(self, start: int) -> int:
        end = start + 1
        while end - start < LONGEST_NAME and end not in self.opens:
            word = self.words[end]
            is_joint = word in PARTICLES or word == "&" or (word == "-" and self.is_joined(end))
            if is_joint and self.is_capital(end + 1):
                end += 2
            elif word in PARTICLES and self.words[end + 1] in (*PARTICLES, "-") and self.is_capital(end + 2):
                end += 3
            elif (
                self.tags[end] in _PROPER
                and word[0].isalnum()
                and word.islower() == self.words[start].islower()
            ):
                if word in _WEEKDAYS and not self.common[end - 1]:  # "in Paris Monday"
                    break
                end += 1
            elif word.isupper() and word != "I" and not word.strip("IVX"):
                end += 1
            else:
                break
        return end

    def tail_end(self, end: int, noun_class: int) -> int:
        """As in "King, Jr.", "Jong-un", "COVID-19" and "Stratford-upon-Avon", but not "Obama-era rules"."""
        mark, word = self.words[end : end + 2]
        if mark == "," and plain(word) in GENERATIONS:
            return end + 2
        if mark != "-" or not (self.is_joined(end) and self.is_joined(end + 1)):
            return end
        if self.words[end + 2] == "-" and word in _IN_PLACE_NAMES and self.is_capital(end + 3):
            return end + 4
        is_modifier = self.tags[end + 1] in _ADJECTIVES or self.tags[end + 2] in _NOUNS + _ADJECTIVES
        is_syllable = noun_class == _PERSON and word.isalpha() and len(word) <= LONGEST_SYLLABLE
        return end + 2 if word.isdecimal() or (is_syllable and not is_modifier) else end

    def is_title(self, token: int, end: int) -> bool:
        """ "King" is none in "Martin Luther King Jr.", nor is "Bishop" in "Sarah Bishop Smith"."""
        word = plain(self.words[token])
        if (word not in OFFICES and word not in COURTESIES) or plain(self.words[token + 1]) in GENERATIONS:
            return False
        return word not in ALSO_SURNAMES or not self.sexes[token - 1] or end > token + 2

    def person_start(self, start: int, end: int) -> int:
        if end - start == 1:
            return start
        if self.words[start - 1] in ("of", "for", "to") and not self.sexes[start]:  # "of State Ann Lee"
            first_names = (token for token in range(start + 1, end - 1) if self.sexes[token])
            if plain(self.words[start - 2]) in OFFICES and (first_name := next(first_names, None)):
                return first_name
        words = list(map(plain, self.words[start:end]))
        offices = [token - start for token in range(start, end - 1) if self.is_title(token, end)]
        first = 0
        if offices and words[last := offices[-1]] in OFFICES:
            first = last + 1 if len(words) - last > 2 else last - (last > 0 and words[last - 1] in _RANKS)
        elif offices:
            first = offices[-1]
        while (
            first < len(words) - 1
            and words[first] in EPITHETS
            and not self.words[start + first].endswith(".")
        ):
            first += 1
        return start + first

    def thing_start(self, start: int, end: int, earliest: int) -> int:
        """A capital that opens a sentence proves little."""
        while end - start > 1 and plain(self.words[start]) in ("the", "a", "an", "poor", "dear", "my"):
            start = earliest = start + 1
        while start > earliest and start not in self.opens and end - start < LONGEST_NAME:
            word, tag = self.words[start - 1], self.tags[start - 1]
            if not word[0].isupper() or plain(word) in EPITHETS or self.classes[start - 1] == _DATE:
                break
            is_telling = start - 1 not in self.opens or self.common[end - 1]
            if tag not in _NOUNS and not (tag in _ADJECTIVES and is_telling):
                break
            start -= 1
        return self.owner_start(start, end)

    def owner_start(self, start: int, end: int) -> int:
        """An owner is part of "St. Mary's Hospital" and "King's College", and not of "Spain's Parliament"."""
        owner = start - 2
        if (
            self.tags[start - 1] != Tag.TAG_POS
            or not self.common[start]
            or not self.words[owner][:1].isupper()
        ):
            return start
        is_saint = plain(self.words[owner - 1]) in ("st", "saint")
        is_known = is_saint or plain(self.words[owner]) in OWNERS
        is_alone = end - start == 1 and self.classes[owner] == _PERSON and self.classes[start] in BODIES
        return owner - is_saint if is_known or (is_alone and not self.is_capital(owner - 1)) else start

    def complement_end(self, head_end: int, noun_class: int) -> int:
        """ "The Duke of York" has one, and "Smith of Ohio" has none."""
        if self.words[head_end] not in ("of", "for"):
            return head_end
        end, last = head_end, plain(self.words[head_end - 1])
        if last not in COURTESIES if noun_class == _PERSON else not self.common[head_end - 1]:
            return end
        while end - head_end < LONGEST_NAME and end not in self.opens:
            joint, start = self.words[end], end + 1 + (self.words[end + 1] == "the")
            if joint not in ("of", "for", "and") or not self.is_capital(start) or self.words[start] == "I":
                break
            further = self.run_end(start)
            while self.is_capital(further) and self.tags[further] in _NOUNS + _PROPER:
                further += 1
            if joint == "and" and not (
                end > head_end and start == end + 1 and self.are_subjects(end, further)
            ):
                break
            if self.classes[further - 1] == _DATE or (joint == "for" and not self.common[further - 1]):
                break
            end = further
        return end

    def are_subjects(self, joint: int, end: int) -> bool:
        """As in "of Arts and Crafts"."""
        sides = joint - 1, end - 1
        is_own_name = self.words[end] == "of" or self.sexes[joint + 1]
        return not is_own_name and all(self.common[own] or self.tags[own] == Tag.TAG_NNPS for own in sides)


class Names:
    def __init__(self, layout: Layout) -> None:
        self.all = _Finder(layout).names()
        self.at = {token: name for name in self.all for token in range(name.start, name.end)}
        self.n_labels: Counter[Speaker | None] = Counter(layout.speaker_of(own) for own, _ in layout.labels)


_FOUND = WeakKeyDictionary[Layout, Names]()


def names_in(layout: Layout) -> Names:
    if (names := _FOUND.get(layout)) is None:
        names = _FOUND[layout] = Names(layout)
    return names
