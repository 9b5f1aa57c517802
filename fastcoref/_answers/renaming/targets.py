"""The names that the caller gave, and the phrases of a text that spell them or a part of them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fastcoref._core.marks.aliases import TITLES, core_of, sex_of_titles, shortens
from fastcoref._core.text.search import spellings_of, stretches, unaccented
from fastcoref._core.text.words import ALSO_SURNAMES, COMPANY_ENDINGS, GENERATIONS, PARTICLES
from fastcoref._mentions import Cluster
from fastcoref.errors import UsageError

from .spellings import SHORT_WORD

SMALL_WORDS = PARTICLES | {"of", "the", "and", "for"}
LONGEST_PHRASE = 8  # words

_MERE_TITLES = frozenset(["mr", "mrs", "ms", "miss", "mx", "dr", "prof", "sir"])
_ALSO_NAMES = ALSO_SURNAMES | {"baron", "justice", "princess", "queen", "sultan"}
_SHORTENED = _MERE_TITLES | {"st", "capt", "col", "gen", "gov", "lt", "rep", "rev", "sen", "sgt"}
_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")


class Word(NamedTuple):
    start: int
    end: int
    written: str
    key: str  # in lower case, and as the caller spelled it
    joint: str  # to the word before: " " for white space, or else the marks between them


def _words_in(text: str, known: Mapping[str, str], start: int, end: int) -> list[Word]:
    words = [Word(start, start, "", "", "")]
    for found in _WORD.finditer(text, start, end):
        gap, key = text[words[-1].end : found.start()], unicodedata.normalize("NFC", found[0].casefold())
        if gap[:1] == "." and (
            words[-1].key in _SHORTENED or (len(words[-1].key) == 1 and words[-1].written.isupper())
        ):
            gap = " " + gap[1:]
        joint = "\n" if gap.count("\n") > 1 else gap.strip().replace("’", "'") or " "
        words.append(Word(*found.span(), found[0], known.get(key) or known.get(unaccented(key), key), joint))
    return words[1:]


def _form(words: list[Word]) -> str:
    return words[0].key + "".join(word.joint + word.key for word in words[1:])


@dataclass(eq=False)
class Target:
    new: str
    given: str  # the caller's name, or that of the caller's cluster
    clusters: list[Cluster]
    names: list[str]  # with those that the text links to it
    titles: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    sex: int = 0


class Phrase(NamedTuple):
    titles: list[Word]
    words: list[Word]
    owners: tuple[Target, ...]  # those that it may stand for, one for each new name
    is_exact: bool  # a whole name of several words


def _target(key: Any, new: Any, clusters: list[Cluster], by_name: dict[str, list[Cluster]]) -> Target:
    if not isinstance(new, str):
        raise UsageError(f"The new name for {key!r:.80} must be a string, not {type(new).__name__}.")
    if isinstance(key, Cluster):
        if key.id >= len(clusters) or key.mentions != clusters[key.id].mentions:
            raise UsageError(f"{key!r} belongs to another result. Give one of this result's clusters.")
        return Target(new, key.name or "", [clusters[key.id]], list(key.aliases))
    if not isinstance(key, str) or not core_of(key):
        raise UsageError(f"rename takes clusters and names, not {key!r:.80}.")
    own = by_name.get(" ".join(key.casefold().split()), [])
    linked = (name for cluster in own for name in cluster.aliases)
    fitting = [
        name for name in linked if len(core_of(name)) == 1 or shortens(name, key) or shortens(key, name)
    ]
    return Target(new, key, own, [key, *fitting])


class Targets:
    def __init__(self, names: Mapping[Any, str], clusters: list[Cluster]) -> None:
        by_name: dict[str, list[Cluster]] = {}
        for cluster in clusters if any(isinstance(key, str) for key in names) else ():
            for alias in cluster.aliases:
                by_name.setdefault(alias.casefold(), []).append(cluster)
        self.all = [_target(*item, clusters, by_name) for item in names.items()]
        self.sought: set[str] = set()  # the words that must not be left unlisted
        self._exact: dict[str, dict[str, Target]] = {}
        self._lengths: dict[str, set[int]] = {}  # of the whole names that open with a word
        self._by_word: dict[str, list[Target]] = {}
        self._owners: dict[tuple[str, ...], tuple[Target, ...]] = {}
        for target in self.all:
            for name in dict.fromkeys(target.names):
                self._add(target, name)
            for word in target.words:
                self._by_word.setdefault(word, []).append(target)
        self._known = {spelling: word for word in sorted(self._by_word) for spelling in spellings_of(word)}
        self._known.update({word: word for word in self._by_word})

    def _add(self, target: Target, name: str) -> None:
        words, first = _words_in(name, {}, 0, len(name)), 0
        is_given = name == target.given
        titles = TITLES - _ALSO_NAMES if is_given and len(words) == 2 else TITLES
        while first < len(words) - 1 and words[first].key in titles and words[first + 1].key != "of":
            first += 1
        if is_given:
            target.titles = {word.key for word in words[:first]}
            target.sex = sex_of_titles(target.titles)
            self.sought |= target.titles - _SHORTENED
        own = words[first:]
        target.words.update(word.key for word in own)
        if len(own) > 1:
            inverted = [own[-1], own[0]._replace(joint=","), *own[1:-1]]
            for form in (own, inverted):
                self._exact.setdefault(_form(form), {})[target.new] = target
                self._lengths.setdefault(form[0].key, set()).add(len(form))
            head, tail = own[0].key, own[-1].key
            self.sought |= {head + tail, tail + head, head[0] + tail, head + tail[0]} - SMALL_WORDS
        self.sought.update(word.key for word in own if len(own) == 1 or _tells(word))

    def phrases(self, text: str, breaks: frozenset[int] = frozenset()) -> Iterator[Phrase]:
        """None runs on into a word that starts at one of the `breaks`."""
        for span in stretches(text, self._known, TITLES):
            words = _words_in(text, self._known, *span)
            yield from self._among(
                [own._replace(joint="\n") if own.start in breaks else own for own in words]
            )

    def _among(self, words: list[Word]) -> Iterator[Phrase]:
        start = taken = 0
        while start < len(words):
            end, owners = self._whole_name(words, start)
            if not (is_exact := bool(owners)) and words[start].key not in _MERE_TITLES:
                end, owners = self._part(words, start)
            if not owners:
                start += 1
                continue
            first = start
            while first > taken and words[first].joint == " " and _is_title(words[first - 1]):
                first -= 1
            yield Phrase(words[first:start], words[start:end], owners, is_exact)
            start = taken = end

    def _whole_name(self, words: list[Word], start: int) -> tuple[int, tuple[Target, ...]]:
        for length in sorted(self._lengths.get(words[start].key, ()), reverse=True):
            if len(own := words[start : start + length]) == length and (
                owners := self._exact.get(_form(own))
            ):
                return start + length, tuple(owners.values())
        return start, ()

    def _part(self, words: list[Word], start: int) -> tuple[int, tuple[Target, ...]]:
        """The longest run of one name's words and initials."""
        end = start
        while end < min(len(words), start + LONGEST_PHRASE) and (end == start or words[end].joint in " -'"):
            word = words[end]
            is_small = word.key in SMALL_WORDS or words[start].key in PARTICLES  # "de la Cruz"
            is_cased_alike = is_small or word.written[0].isupper() == words[start].written[0].isupper()
            if not (is_cased_alike and (word.key in self._by_word or _is_initial(word))):
                break
            if end > start and self._whole_name(words, end)[1]:
                break
            end += 1
        for last in range(end, start, -1):
            own = words[start:last]
            if (last - start == 1 or own[-1].written not in SMALL_WORDS) and (owners := self._owners_of(own)):
                return last, owners
        return start, ()

    def _owners_of(self, words: list[Word]) -> tuple[Target, ...]:
        if (keys := tuple(word.key for word in words)) not in self._owners:
            full = [key for key in keys if len(key) > 1] or [key for key in keys if key in self.sought]
            outer = [key for key in (keys[0], keys[-1]) if len(key) == 1]  # any middle initial fits
            near = min((self._by_word.get(key, []) for key in full), key=len, default=[])
            fitting = {
                (own.new, *own.titles): own
                for own in near
                if own.words.issuperset(full)
                and not self.sought.isdisjoint(full)
                and all(any(word[0] == key for word in own.words.difference(full) or full) for key in outer)
            }
            self._owners[keys] = tuple(fitting.values())
        return self._owners[keys]


def _is_initial(word: Word) -> bool:
    return len(word.written) == 1 and word.written.isupper() and word.written != "I"


def _is_title(word: Word) -> bool:
    return word.key in TITLES and (word.written[0].isupper() or word.key in _SHORTENED)


def _tells(word: Word) -> bool:
    """Whether it says something of a name of several words. "Van" does, and "van" does not."""
    if word.key.isdecimal():
        return len(word.key) > SHORT_WORD
    is_small = word.written in SMALL_WORDS or word.key in SMALL_WORDS - PARTICLES
    return (
        len(word.key) > word.key.isascii() and not is_small and word.key not in GENERATIONS | COMPANY_ENDINGS
    )
