"""Reads the parts of WordNet's database files (see wndb(5)) that the lexicon needs."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

NOUN, VERB, ADJECTIVE, ADVERB = PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
HYPERNYM, INSTANCE_OF, ANTONYM, DERIVATION, SIMILAR_TO = "@", "@i", "!", "+", "&"

_SENSE_KEY_PARTS = {"1": NOUN, "2": VERB, "3": ADJECTIVE, "4": ADVERB, "5": ADJECTIVE}
_SHORTEST_STEM = 3  # or "has" and "its" would be plurals
_ENDINGS = {
    NOUN: "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    VERB: "s: ies:y es:e es: ed:e ed: ing:e ing:",
    ADJECTIVE: "er: est: er:e est:e",
    ADVERB: "",
}
_DETACHMENTS = {part: [rule.split(":") for rule in rules.split()] for part, rules in _ENDINGS.items()}


class Pointer(NamedTuple):
    symbol: str
    offset: int
    part_letter: str
    source_word: int  # counted from 1; 0 where the pointer joins whole synsets
    target_word: int


class Synset(NamedTuple):
    offset: int
    lexicographer_file: int
    words: list[str]
    pointers: list[Pointer]

    def targets(self, *symbols: str) -> list[int]:
        return [pointer.offset for pointer in self.pointers if pointer.symbol in symbols]


def _records(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8") as lines:
        # The licence at the top of a file is indented.
        yield from (line.split() for line in lines if line.strip() and not line.startswith(" "))


def _parse_synset(line: str) -> Synset:
    offset, lexicographer_file, _, n_words, *rest = line.split()
    words_end = 2 * int(n_words, 16)
    words = [word.partition("(")[0] for word in rest[:words_end:2]]
    fields = iter(rest[words_end + 1 : words_end + 1 + 4 * int(rest[words_end])])
    pointers = [
        Pointer(symbol, int(target), letter, int(ends[:2], 16), int(ends[2:], 16))
        for symbol, target, letter, ends in zip(fields, fields, fields, fields, strict=True)
    ]
    return Synset(int(offset), int(lexicographer_file), words, pointers)


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._data = {part: (folder / f"data.{part}").read_bytes() for part in PARTS_OF_SPEECH}
        self.synset = cache(self._read_synset)
        self._index = {
            part: {
                lemma: [int(offset) for offset in rest[-int(n_senses) :]]
                for lemma, _, n_senses, *rest in _records(folder / f"index.{part}")
            }
            for part in PARTS_OF_SPEECH
        }
        self._irregular = {
            part: {form: bases for form, *bases in _records(folder / f"{part}.exc")}
            for part in PARTS_OF_SPEECH
        }
        self._uses: Counter[tuple[str, str]] = Counter()
        for sense_key, _, count in _records(folder / "cntlist.rev"):
            lemma, _, location = sense_key.partition("%")
            self._uses[_SENSE_KEY_PARTS[location[0]], lemma] += int(count)

    def _read_synset(self, part: str, offset: int) -> Synset:
        data = self._data[part]
        return _parse_synset(data[offset : data.index(b"|", offset)].decode())

    def senses(self, part: str, lemma: str) -> list[Synset]:
        """The commonest first."""
        return [self.synset(part, offset) for offset in self._index[part].get(lemma, ())]

    def ancestors(self, noun: Synset) -> list[Synset]:
        """The nearest first."""
        found = [noun]
        for synset in found:
            parents = (self.synset(NOUN, offset) for offset in synset.targets(HYPERNYM, INSTANCE_OF))
            found.extend(parent for parent in parents if parent not in found)
        return found[1:]

    def lemma(self, part: str, word: str) -> str | None:
        """The most used entry of which the word is a form: "years" has its own entry, but is "year"."""
        candidates = [word, *self._irregular[part].get(word, ())]
        if word not in self._irregular[part] and not word.endswith("ss"):
            stems = (
                word[: -len(ending)] + base for ending, base in _DETACHMENTS[part] if word.endswith(ending)
            )
            candidates += [stem for stem in stems if len(stem) >= _SHORTEST_STEM or part == VERB]
        listed = [candidate for candidate in candidates if candidate in self._index[part]]
        return max(listed, key=lambda candidate: self._uses[part, candidate], default=None)
