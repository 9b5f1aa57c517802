"""Decides whether a phrase of the prose that spells a name stands for its bearer."""

import re
from collections.abc import Iterator

from fastcoref._answers.titles import TITLES, sex_of_titles
from fastcoref._core.base.symbols import Tag
from fastcoref._core.marks.aliases import core_of, plain
from fastcoref._core.text.lexicon import NounClass
from fastcoref._core.text.words import COURTESIES, EPITHETS, GENERATIONS
from fastcoref._document import Span
from fastcoref._layout import Layout

from .targets import Phrase, Target, Targets

MOST_OWNERS = 8  # among more, no title tells who is meant

_PROPER = (Tag.TAG_NNP, Tag.TAG_NNPS)
_NOUNS = (*_PROPER, Tag.TAG_NN, Tag.TAG_NNS)
_FINITE = (Tag.TAG_VBD, Tag.TAG_VBZ, Tag.TAG_MD)
_OPEN_OBJECTS = (Tag.TAG_DT, Tag.TAG_PRP, Tag.TAG_PRP_POSSESSIVE, Tag.TAG_JJ, Tag.TAG_CD, Tag.TAG_RP, *_NOUNS)
_CALENDAR = re.compile(
    "january|february|march|april|may|june|july|august|september|october|november|december"
    "|(?:mon|tues|wednes|thurs|fri|satur|sun)day|spring|summer|autumn|winter|easter|christmas|jan"
)
_BEFORE_DATE = re.compile(
    r"(?:\b(?:in|on|of|by|since|until|till|from|through|during|before|after|last|next|this|every|early|late)"
    r"|\bmid ?-?|\d(?:st|nd|rd|th)?)$"
)
_BEFORE_PLACE = re.compile(
    r"\b(?:in|near|via|into|outside|across|throughout|visit|visits|visited|visiting|toured)$"
    r"|\b(?:fl[eyi]|mov|went|go|dr[oi]v|travel|return|trip)\w{0,5} (?:to|from)$"
)
_HYPHEN = re.compile(r"-(?<=\w-)(?=\w)")
_MARGIN = 2  # blank tokens, which -1 and -2 also index


class Judge:
    def __init__(self, layout: Layout, targets: Targets) -> None:
        notes, (text, starts, ends) = layout.notes.tokens, layout.as_read
        self._tags, self._classes, self._sexes, self._common = (
            notes[name].tobytes() + bytes(_MARGIN) for name in ("tag", "noun_class", "sex", "is_common")
        )
        self._words, self._opens = layout.words() + [""] * _MARGIN, set(layout.sentence_bounds.tolist())
        self._layout = layout
        self._in_label = {token for span in layout.labels for token in range(*span)}
        self._starting, self._ending = (
            {place: n for n, place in enumerate(own.tolist())} for own in (starts, ends)
        )
        self._hyphens = {self._starting.get(own.start()) for own in _HYPHEN.finditer(text)}
        self._linked = {
            token: target
            for target in targets.all
            for cluster in target.clusters
            for name in filter(None, cluster._naming.borne)
            for token in range(name.start, name.end)
        }
        breaks = frozenset(starts.item(start) for start, end in layout.labels if start < end)
        self._phrases = list(targets.phrases(text, breaks))
        self._rivals: dict[str, set[int]] = {}  # the sexes of the others who bear a word

    def verdicts(self) -> Iterator[tuple[Phrase, Span, Target | None]]:
        """Each phrase of whole tokens, with the tokens to replace and whose they are. None keeps them."""
        placed = [(phrase, span) for phrase in self._phrases if (span := self._tokens(phrase))]
        for phrase, (start, _) in placed:
            if phrase.is_exact:
                phrase.owners[0].sex = phrase.owners[0].sex or self._sex(phrase) or self._sexes[start]
        owners = [self._owner(phrase, *span) for phrase, span in placed]
        for (phrase, (start, end)), owner in zip(placed, owners, strict=True):
            if owner and not self._is_meant(phrase, start, end, owner):
                owner = None
            for title in reversed(phrase.titles):  # an office stays, unless the caller gave it
                if not owner or (title.key not in COURTESIES and title.key not in owner.titles):
                    break
                start = self._starting.get(title.start, start)
            yield phrase, (start, end), owner

    def is_label(self, token: int) -> bool:
        return token in self._in_label

    def _tokens(self, phrase: Phrase) -> Span | None:
        last = phrase.words[-1]
        start, end = self._starting.get(phrase.words[0].start), self._ending.get(last.end)
        if end is None and (len(last.key) == 1 or len(phrase.words) > 1):
            end = self._ending.get(last.end + 1)  # "Anna B." and "Acme Inc."
            end = end if end is not None and self._words[end].endswith(".") else None
        return None if start is None or end is None else (start, end + 1)

    @staticmethod
    def _sex(phrase: Phrase) -> int:
        return sex_of_titles(title.key for title in phrase.titles)

    def _owner(self, phrase: Phrase, start: int, end: int) -> Target | None:
        """The one target that fits it. Where it names somebody else, that is noted."""
        titles, sex = {title.key for title in phrase.titles}, self._sex(phrase)
        linked = self._linked.get(start)
        if len(phrase.owners) > MOST_OWNERS:
            return linked if linked and linked.words.issuperset(own.key for own in phrase.words) else None
        fitting = [
            own
            for own in phrase.owners
            if not (sex and own.sex and sex != own.sex and (own.titles or not phrase.is_exact))
            and (phrase.is_exact or not (titles and own.titles and titles.isdisjoint(own.titles)))
        ]
        other = self._further_name(phrase, start, end)
        if not fitting or other is not None:
            if not fitting or self._classes[end - 1] == NounClass.CLASS_PERSON:
                sex = sex or self._sexes[start if other is None else min(start, other)]
                for word in phrase.words:
                    self._rivals.setdefault(word.key, set()).add(sex)
            return None
        fitting = [own for own in fitting if titles & own.titles] or fitting
        return fitting[0] if len({own.new for own in fitting}) == 1 else linked if linked in fitting else None

    def _further_name(self, phrase: Phrase, start: int, end: int) -> int | None:
        """A token beside it that makes it another name, as in "Tom Berg", "Berg Street" and "Berg-Lind"."""
        words = self._words
        if plain(words[end + (words[end] == ",")]) in GENERATIONS and not self.is_label(end):
            return end
        if end in self._hyphens and words[end + 1][:1].isupper():
            return end + 1
        if phrase.is_exact:
            return None
        before = start - 1 - (start - 1 in self._hyphens)
        if (
            start not in self._opens
            and self._is_name(before)
            and plain(words[before]) not in TITLES | EPITHETS
        ):
            return before
        return end if end not in self._opens and self._is_name(end) else None

    def _is_name(self, token: int) -> bool:
        word = self._words[token]
        is_proper = self._tags[token] in _PROPER or self.is_label(token)
        return is_proper and word[:1].isupper() and self._classes[token] != NounClass.CLASS_DATE

    def _is_proper_without_capitals(self, start: int, end: int) -> bool:
        """One word is so only where the writer uses none: "She said grace" names nobody."""
        opening = self._words[self._layout.sentence_bounds[self._layout.sentence_of(start)]]
        return (end - start > 1 or opening.islower()) and any(tag in _PROPER for tag in self._tags[start:end])

    def _is_meant(self, phrase: Phrase, start: int, end: int, owner: Target) -> bool:
        first, is_linked = phrase.words[0], self._linked.get(start) is owner
        if self.is_label(start):
            return True
        if phrase.words[-1].written.islower() and not self._is_proper_without_capitals(start, end):
            return first.written in owner.given.split() and self._tags[start] in _NOUNS
        if len(phrase.words) > 1:
            return phrase.words[1].joint != "," or not self._is_name(start - 1)
        if (rivals := self._rivals.get(first.key)) and not is_linked:
            is_told_apart = self._sex(phrase) and rivals.isdisjoint((0, self._sex(phrase)))
            if not (is_told_apart or owner.titles.intersection(title.key for title in phrase.titles)):
                return False
        is_whole = not owner.titles and len(core_of(owner.given)) == 1 and first.key in owner.given.casefold()
        return bool(phrase.titles) or self._is_bearer(start, is_linked=is_linked, is_whole=is_whole)

    def _is_bearer(self, token: int, *, is_linked: bool, is_whole: bool) -> bool:
        """Whether one word is no date, place, verb or thing. `is_whole`: the caller's name has no more."""
        word, after, noun_class = self._words[token], self._words[token + 1], self._classes[token]
        before = f"{self._words[token - 2]} {self._words[token - 1]}".lower()
        is_subject = self._tags[token + 1] in _FINITE
        if _CALENDAR.fullmatch(word.lower()) and (
            after[:1].isdecimal() or _BEFORE_DATE.search(before) or noun_class == NounClass.CLASS_DATE
        ):
            return False
        has_any_capital = token in self._opens or not self._words[token - 1][-1:].isalnum() or word.isupper()
        if self._common[token] and has_any_capital and not is_subject:  # "Mark the date", "Will it rain?"
            has_object = self._tags[token + 1] in _OPEN_OBJECTS and token + 1 not in self._opens
            if has_object or (self._tags[token] not in _PROPER and after not in (",", "'s", "’s", "and")):
                return False
        if is_whole:
            return True
        if noun_class == NounClass.CLASS_ORGANISATION and is_linked:
            return True
        if self._tags[token - 1] == Tag.TAG_DT and self._words[token - 1].lower() in ("a", "an", "the"):
            return False
        if _BEFORE_PLACE.search(before) and after not in ("'s", "’s"):
            return False
        is_body = noun_class in (NounClass.CLASS_PLACE, NounClass.CLASS_ORGANISATION)
        return not is_body or (is_linked and is_subject)
