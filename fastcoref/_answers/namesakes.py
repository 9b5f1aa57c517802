"""Decides, once all of a corpus has been seen, which uses of a name are of one entity."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from fastcoref._core.clusters.local_entity import Doubt
from fastcoref._core.marks.aliases import acronyms_of
from fastcoref._core.text.lexicon import NounClass
from fastcoref._util.caching import lazy_attribute

# Initials also match by chance. About this many letters open words equally often, so a corpus of N names has
# N / 15**3 that fit any acronym of three letters.
USUAL_INITIALS, MOST_BY_CHANCE = 15, 0.05
USUAL_SHARE, USUAL_LEAD = 0.75, 9  # one bearer's part of a short name's uses, and its multiple of any other's
LONGEST_CODE = 3  # letters, for a region
ESTABLISHED = 5  # documents
STRAY = 10  # a context is one if it is in fewer than one of this many of a name's documents

# Writers take these as known, so that a corpus may never spell them out.
_STANDARD = dict.fromkeys(["US", "USA", "united states of america"], "united states") | {
    "UK": "united kingdom",
    "UN": "united nations",
    "EU": "european union",
    "USSR": "soviet union",
}
_PERSON, _PLACE = int(NounClass.CLASS_PERSON), int(NounClass.CLASS_PLACE)
_SURE, _FIXED, _IN_OFFICE, _ONE_NAME, _FIRST_NAME, _EVERYDAY, _PART, _PRIVATE = map(int, Doubt)

# A name's words, its Doubt, its class if it is a person or a place, its sex, and its initials or regions.
Key = tuple[str, int, int, int, str]
# Its key, name and class, the votes for that class, whether a context attests it, its number of mentions, the
# name at each use, and its short names with their sex and uses.
Local = tuple[Key, str, int, int, bool, int, tuple[str, ...], tuple[tuple[str, int, int], ...]]


def _are_telling(initials: str, n_names: int) -> bool:
    return bool(n_names < MOST_BY_CHANCE * USUAL_INITIALS ** len(initials))


class Namesakes:
    """It keeps only sums, so the order of the documents cannot matter."""

    def __init__(self) -> None:
        self._documents = defaultdict[str, dict[Key, int]](dict)  # by the key's words
        self._private = Counter[str]()  # the documents that may mean something of their own by it
        self._attested = Counter[Key]()
        self._topics = Counter[str]()  # the documents that come back to an everyday word, as to a name
        self._bearers = defaultdict[str, dict[tuple[Key, int], int]](dict)  # of a short name, with their sex
        self._regions = defaultdict[str, set[str]](set)  # that each place lies in
        self._homes: dict[Key, str | None] = {}
        self._sure_homes: dict[Key, str] = {}

    def see(self, found: Iterable[Local]) -> None:
        for key, _, _, _, is_attested, n_mentions, _, shorts in found:
            if key[1] == _PRIVATE:
                self._private[key[0]] += 1
                continue
            documents = self._documents[key[0]]
            documents[key] = documents.get(key, 0) + 1
            if key[1] == _EVERYDAY and n_mentions > 1:
                self._topics[key[0]] += 1
            if is_attested:
                self._attested[key] = self._attested.get(key, 0) + 1
                if key[2] == _PLACE and key[4]:
                    regions = [_STANDARD.get(own.upper(), own) for own in key[4].split("|")]
                    for number, place in enumerate([key[0], *regions[:-1]]):
                        self._regions[place].update(regions[number:])
            for short, sex, uses in shorts:
                bearers = self._bearers[short]
                bearers[key, sex] = bearers.get((key, sex), 0) + uses

    def known_by(self, document: str, key: Key) -> str:
        """The same for all parts of one entity."""
        words = key[0]
        if key[1] == _SURE and " " in words and words not in self._bearers:  # as most are
            return self._sure_home(key)
        return self._home(key) or f"{document}:{key}"

    def _home(self, key: Key) -> str | None:
        """None leaves it to its own document."""
        if key not in self._homes:
            self._homes[key] = self._decide(key)
        return self._homes[key]

    def _decide(self, key: Key) -> str | None:
        words, doubt, noun_class, sex, _ = key
        if doubt == _FIXED:
            return words
        if doubt == _PRIVATE:
            if self._outweighs(words, self._private[words]):
                return self._things_home(words)
            return self._usual_bearer(words, sex, STRAY) if noun_class == _PERSON else None
        if words in _STANDARD:
            return _STANDARD[words]
        if doubt == _SURE and noun_class != _PLACE and " " not in words and self._is_generic(words):
            return None
        if doubt == _SURE:
            return self._spelled_out(words, noun_class) or self._sure_home(key)
        if doubt == _IN_OFFICE:
            sexes = [(count, own[3]) for own, count in self._documents[words].items() if own[3]]
            return self._usual_bearer(words, max(sexes, default=(0, 0))[1], 1) or words
        if doubt in (_ONE_NAME, _FIRST_NAME):
            is_stray = self._outweighs(words, self._count(words, _ONE_NAME, _FIRST_NAME))  # a country's "she"
            is_thing = is_stray or (not sex and self._names_a_thing(words, doubt))
            if is_thing:
                return self._things_home(words)
            surname = words.rpartition(" ")[2] if sex else words  # of "Mr. Nixon"
            return self._usual_bearer(words, sex, ESTABLISHED) or self._usual_bearer(
                surname, sex, ESTABLISHED
            )
        alone, in_part = self._alone(words), self._count(words, _PART)
        if alone >= max(ESTABLISHED, in_part / 2) or (doubt == _EVERYDAY and self._names_a_company(words)):
            return self._things_home(words)
        return None

    def _count(self, words: str, *doubts: int) -> int:
        return sum(count for key, count in self._documents.get(words, {}).items() if key[1] in doubts)

    def _alone(self, words: str) -> int:
        """The documents in which it is surely a whole name."""
        return self._count(words, _SURE) + self._topics[words]

    def _outweighs(self, words: str, documents: int) -> bool:
        """Whether the name's sure uses make so many others strays."""
        return self._alone(words) >= STRAY * documents

    def _is_generic(self, word: str) -> bool:
        """ "Council" is mostly "the Council", or part of a longer name."""
        in_part = self._count(word, _PART)
        is_usual = in_part >= ESTABLISHED and in_part > 2 * self._alone(word)
        return is_usual and not word.isupper() and not self._names_a_company(word)

    def _names_a_company(self, word: str) -> bool:
        """More often than a context shows a person by it."""
        lead = -len(self._bearers.get(word, ()))
        for key in self._documents[word]:
            if key[2] != _PLACE and key[1] != _PART:
                lead += -self._attested[key] if key[2] == _PERSON else self._attested[key]
        return lead > 0

    def _names_a_thing(self, word: str, doubt: int) -> bool:
        """Though its tags call it a person."""
        if doubt == _ONE_NAME and self._names_a_company(word):
            return True
        people = self._count(word, doubt) * (STRAY if doubt == _FIRST_NAME else 1)
        return word not in self._bearers and self._count(word, _SURE, _EVERYDAY) > people

    def _things_home(self, words: str) -> str:
        sure = [(count, key) for key, count in self._documents[words].items() if key[1] == _SURE]
        return (sure and self._home(max(sure)[1])) or words

    def _spelled_out(self, words: str, noun_class: int) -> str | None:
        """For an acronym, a name with a nickname for its first, or one that is usually in other capitals."""
        if " " in words:
            return self._usual_bearer(words, 0, 1)
        if words.isupper() and words in self._bearers:
            return self._usual_bearer(words, 0, 1 if _are_telling(words, len(self._documents)) else 2)
        twin = words.swapcase()
        if len(twin) > 3 and twin in self._documents and noun_class != _PLACE:
            usual = self._count(twin, _SURE, _EVERYDAY)
            if usual >= ESTABLISHED and usual > self._count(words, _SURE, _EVERYDAY):
                return self._things_home(twin)
        return self._by_initials(words) if words.isupper() else None

    def _by_initials(self, acronym: str) -> str | None:
        """If both are so common in the corpus that they are unlikely to fit by chance."""
        if (documents := self._count(acronym, _SURE)) < ESTABLISHED:
            return None
        too_many = int(MOST_BY_CHANCE * USUAL_INITIALS**3) + 1
        peers = [key for count, key in self._long_names[:too_many] if count * STRAY >= documents]
        fitting = {
            self._sure_home(key) for key in peers if acronym.lower() in acronyms_of(tuple(key[0].split()))
        }
        return fitting.pop() if len(fitting) == 1 and _are_telling(acronym[:3], len(peers)) else None

    @lazy_attribute
    def _long_names(self) -> list[tuple[int, Key]]:
        """The established ones of things, commonest first."""
        counted = ((count, key) for keys in self._documents.values() for key, count in keys.items())
        common = (own for own in counted if own[0] >= ESTABLISHED and " " in own[1][0])
        return sorted(((n, key) for n, key in common if key[1] == _SURE and key[2] != _PERSON), reverse=True)

    @lazy_attribute
    def _holders(self) -> set[str]:
        """The regions that several places lie in."""
        counts = Counter(region for regions in self._regions.values() for region in regions)
        return {region for region, count in counts.items() if count > 1}

    def _usual_bearer(self, short: str, sex: int, least_documents: int) -> str | None:
        if short not in self._bearers:
            return None
        uses, lead, keys = Counter[str](), Counter[str](), defaultdict[str, set[Key]](set)
        for (key, own_sex), count in self._bearers[short].items():
            if key[1] <= _IN_OFFICE:
                # Only a surname's bearers are followed further, so that no two names lead to each other.
                is_followed = key[1] != _SURE or (" " not in short and key[2] == _PERSON)
                home = (self._home(key) if is_followed else self._sure_home(key)) or key[0]
                uses[home] += count
                lead[home] += count if own_sex == sex else -count * bool(sex and own_sex)
                keys[home].add(key)
        uses = Counter({home: count for home, count in uses.items() if lead[home] >= 0})
        for home, count in uses.most_common(1):
            documents = sum(self._documents[key[0]][key] for key in keys[home])
            rival = max((own for other, own in uses.items() if other != home), default=0)
            is_usual = count >= USUAL_LEAD * rival and count >= USUAL_SHARE * uses.total()
            if is_usual and documents >= least_documents:
                return home
        return None

    def _sure_home(self, key: Key) -> str:
        documents = self._documents[words := key[0]]
        if len(documents) == 1 or words in _STANDARD:
            return _STANDARD.get(words, words)
        if key not in self._sure_homes:
            self._sure_homes |= self._told_apart({own: n for own, n in documents.items() if own[1] == _SURE})
        return self._sure_homes[key]

    def _told_apart(self, documents: dict[Key, int]) -> dict[Key, str]:
        """A class, a title, an initial or a region keeps a name's bearers apart only if another competes."""
        attested, total = Counter[int](), sum(documents.values())
        for key in documents:
            attested[key[2]] += self._attested[key]
        classes = sorted((count, own) for own, count in attested.items() if count * STRAY >= total)
        lesser = [own for _, own in classes[:-1]]
        if not classes and total < ESTABLISHED and all(" " not in key[0] for key in documents):
            lesser = [_PLACE] * (len(attested) > 1)  # one rare word is as likely a town's and a club's
        sexes, initials = (
            {key[part] for key in documents if key[2] == _PERSON and key[part]} for part in (3, 4)
        )
        chains = {key[4]: count for key, count in documents.items() if key[2] == _PLACE and key[4]}
        if total >= STRAY * max(chains.values(), default=0) and next(iter(documents))[0] in self._holders:
            chains = {}  # "Afghanistan, Sudan" is a list
        regions = self._rival_regions(chains, is_established=total >= ESTABLISHED)
        homes = {}
        for key in documents:
            words, _, noun_class, sex, detail = key
            detail = regions.get(detail, "") if noun_class == _PLACE else detail * (len(initials) > 1)
            marks = [str(noun_class) * (noun_class in lesser), str(sex or "") * (len(sexes) > 1), detail]
            homes[key] = "|".join([words, *marks]) if any(marks) else words
        return homes

    def _rival_regions(self, documents: dict[str, int], *, is_established: bool) -> dict[str, str]:
        """The usual place of a name takes the uses that give no region. If none is usual, they stay apart."""
        found: dict[str, str] = {}
        rivals, sizes = dict[str, str](), Counter[str]()
        for chain in sorted(documents, key=lambda chain: (-documents[chain], chain)):
            region = _STANDARD.get((first := chain.partition("|")[0]).upper(), first)
            if len(region) <= LONGEST_CODE:  # "LA" or "Ill." may be any of the others
                continue
            near = [region, *sorted(self._regions.get(region, ()))]
            found[chain] = rivals.get(region) or next((own for own in near if own in sizes), region)
            sizes[found[chain]] += documents[chain]
            for own in [*near, *acronyms_of(tuple(region.split()))]:
                rivals.setdefault(own, found[chain])
        usual = [own for own, size in sizes.most_common(1) if is_established or 2 * size > sizes.total()]
        return {chain: own for chain, own in found.items() if own not in usual}
