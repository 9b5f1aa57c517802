"""Decides whether a phrase of the prose that spells a name stands for its bearer."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

from fastcoref._answers.words import NOUN_TAGS, PROPER_TAGS
from fastcoref._core.answers.words import Words
from fastcoref._core.base.symbols import Tag
from fastcoref._core.marks.aliases import TITLES, core_of, plain, sex_of_titles
from fastcoref._core.text.lexicon import NounClass
from fastcoref._core.text.words import COURTESIES, EPITHETS, GENERATIONS
from fastcoref._document import Span
from fastcoref._layout import Layout

from .targets import Phrase, Target, Targets

MOST_OWNERS = 8  # among more, no title tells who is meant

_FINITE = (Tag.TAG_VBD, Tag.TAG_VBZ, Tag.TAG_MD)
_OPEN_OBJECTS = (
    Tag.TAG_DT,
    Tag.TAG_PRP,
    Tag.TAG_PRP_POSSESSIVE,
    Tag.TAG_JJ,
    Tag.TAG_CD,
    Tag.TAG_RP,
    *NOUN_TAGS,
)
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


class Judge:
    def __init__(self, layout: Layout, targets: Targets) -> None:
        self._tags, self._classes, self._sexes, self._common = map(
            layout.notes.column, ("tag", "noun_class", "sex", "is_common")
        )
        self._layout, self._words, self._opens = layout, Words(layout), set(layout.sentence_bounds.tolist())
        self._word, self._in_label = (
            self._words.written,
            {own for span in layout.labels for own in range(*span)},
        )
        self._linked = {
            token: target
            for target in targets.all
            for cluster in target.clusters
            for name in filter(None, cluster._naming.borne)
            for token in range(name.start, name.end)
        }
        breaks = frozenset(self._words.start(start) for start, end in layout.labels if start < end)
        self.phrases = list(targets.phrases(self._words.text, breaks))
        self._rivals: dict[str, set[int]] = {}  # the sexes of the others who bear a word

    def verdicts(self) -> Iterator[tuple[Phrase, Span, Target | None]]:
        """Each phrase of whole tokens, with the tokens to replace and whose they are. None keeps them."""
        placed = [(phrase, span) for phrase in self.phrases if (span := self._tokens(phrase))]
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
                start = self._token(self._words.start, title.start, start)
            yield phrase, (start, end), owner

    def is_label(self, token: int) -> bool:
        return token in self._in_label

    def _tokens(self, phrase: Phrase) -> Span | None:
        last = phrase.words[-1]
        start, end = (
            self._token(self._words.start, phrase.words[0].start),
            self._token(self._words.end, last.end),
        )
        if (
            end < 0
            and (len(last.key) == 1 or len(phrase.words) > 1)
            and self._words.text.startswith(".", last.end)
        ):
            end = self._token(self._words.end, last.end + 1)  # "Anna B." and "Acme Inc."
        return None if min(start, end) < 0 else (start, end + 1)

    def _token(self, edge: Callable[[int], int], place: int, default: int = -1) -> int:
        token = bisect_left(range(self._words.n_tokens), place, key=edge)
        return token if token < self._words.n_tokens and edge(token) == place else default

    def _is_hyphen(self, token: int) -> bool:
        return bool(_HYPHEN.match(self._words.text, self._words.start(token)))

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
        if plain(self._word(end + (self._word(end) == ","))) in GENERATIONS and not self.is_label(end):
            return end
        if self._is_hyphen(end) and self._word(end + 1)[:1].isupper():
            return end + 1
        if phrase.is_exact:
            return None
        before = start - 1 - self._is_hyphen(start - 1)
        if (
            start not in self._opens
            and self._is_name(before)
            and plain(self._word(before)) not in TITLES | EPITHETS
        ):
            return before
        return end if end not in self._opens and self._is_name(end) else None

    def _is_name(self, token: int) -> bool:
        word = self._word(token)
        is_proper = self._tags[token] in PROPER_TAGS or self.is_label(token)
        return is_proper and word[:1].isupper() and self._classes[token] != NounClass.CLASS_DATE

    def _is_proper_without_capitals(self, start: int, end: int) -> bool:
        """One word is so only where the writer uses none: "She said grace" names nobody."""
        opening = self._word(self._layout.sentence_bounds[self._layout.sentence_of(start)])
        return (end - start > 1 or opening.islower()) and any(
            tag in PROPER_TAGS for tag in self._tags[start:end]
        )

    def _is_meant(self, phrase: Phrase, start: int, end: int, owner: Target) -> bool:
        first, is_linked = phrase.words[0], self._linked.get(start) is owner
        if self.is_label(start):
            return True
        if phrase.words[-1].written.islower() and not self._is_proper_without_capitals(start, end):
            return first.written in owner.given.split() and self._tags[start] in NOUN_TAGS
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
        word, after, noun_class = self._word(token), self._word(token + 1), self._classes[token]
        before = f"{self._word(token - 2)} {self._word(token - 1)}".lower()
        is_subject = self._tags[token + 1] in _FINITE
        if _CALENDAR.fullmatch(word.lower()) and (
            after[:1].isdecimal() or _BEFORE_DATE.search(before) or noun_class == NounClass.CLASS_DATE
        ):
            return False
        has_any_capital = token in self._opens or not self._word(token - 1)[-1:].isalnum() or word.isupper()
        if self._common[token] and has_any_capital and not is_subject:  # "Mark the date", "Will it rain?"
            has_object = self._tags[token + 1] in _OPEN_OBJECTS and token + 1 not in self._opens
            if has_object or (self._tags[token] not in PROPER_TAGS and after not in (",", "'s", "’s", "and")):
                return False
        if is_whole:
            return True
        if noun_class == NounClass.CLASS_ORGANISATION and is_linked:
            return True
        if self._tags[token - 1] == Tag.TAG_DT and self._word(token - 1).lower() in ("a", "an", "the"):
            return False
        if _BEFORE_PLACE.search(before) and after not in ("'s", "’s"):
            return False
        is_body = noun_class in (NounClass.CLASS_PLACE, NounClass.CLASS_ORGANISATION)
        return not is_body or (is_linked and is_subject)
