"""Learns the tokenizer's word lists from a treebank, on top of the abbreviations that all English has."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from fastcoref._core.base.doc import norm_hash
from fastcoref._core.text.tokenizer import MAX_LISTED_LENGTH
from fastcoref._document import Document
from fastcoref._util.arrays import Array

TITLES = "mr mrs ms mx messrs mme mlle dr prof capt lt sgt"
_ABBREVIATIONS = "mr mrs messrs dr prof jr etc vs viz cf approx inc ltd corp dept"
_CAPITALISED_ABBREVIATIONS = f"""
    {TITLES} st sr fr rev hon gen col maj cpl pvt adm cmdr gov sen rep pres supt insp esq mt ft ave blvd rd
    co bros univ assn jan feb apr aug sep sept oct nov dec tue tues thu thurs fri
"""
_NUMBER_ABBREVIATIONS = "no nos p pp vol vols fig figs ch sec art eq op c ca b d mar jun jul"
_CONTRACTIONS = {"cannot": 3, "gonna": 3, "gotta": 3, "wanna": 3}
_FEWEST_USES = 2
_FEWEST_BARE_CLITICS = 3  # "thats" is a habit, but a possessive with no apostrophe is a slip

_Piece = tuple[str, ...]


def hashed(words: Iterable[str]) -> Array:
    return np.array([norm_hash(word) for word in sorted(words)], dtype=np.uint64)


def with_stops(words: str) -> set[str]:
    return {f"{word}." for word in words.split()}


def _unspaced_runs(document: Document) -> Iterator[_Piece]:
    """Each stretch of tokens with no space between them."""
    text, spans = document._written(flatten=True)
    run: list[str] = []
    for start, end in spans:
        run.append(text[start:end])
        if end == len(text) or text[end].isspace():
            yield tuple(run)
            run = []


class _Votes:
    """Counts the uses for and against listing each word."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[bool]] = defaultdict(Counter)

    def cast(self, word: str, in_favour: bool, weight: int = 1) -> None:
        if len(word) <= MAX_LISTED_LENGTH:
            self._counts[word.lower()][in_favour] += weight

    def winners(self) -> set[str]:
        return {
            word for word, uses in self._counts.items() if uses[True] >= max(_FEWEST_USES, uses[False] + 1)
        }


def _learn_abbreviations(words: Counter[str], pairs: Counter[_Piece]) -> dict[str, Array]:
    small, capitalised = _Votes(), _Votes()
    uses = [(word, True, count) for word, count in words.items()]
    uses += [(left + right, False, count) for (left, right), count in pairs.items() if right == "."]
    for word, is_whole, count in uses:
        if re.fullmatch(r"[^\W\d_]{2,}\.", word):
            capitalised.cast(word, is_whole, count)  # so that "sun ." counts against "Sun."
            if not word[0].isupper():
                small.cast(word, is_whole, count)
    before_numbers = with_stops(_NUMBER_ABBREVIATIONS)
    return {
        "abbreviations": hashed(small.winners() - before_numbers | with_stops(_ABBREVIATIONS)),
        "capitalised_abbreviations": hashed(
            capitalised.winners() - before_numbers | with_stops(_CAPITALISED_ABBREVIATIONS)
        ),
        "number_abbreviations": hashed(before_numbers),
    }


def _learn_hyphens(words: Counter[str], runs: Counter[_Piece]) -> dict[str, Array]:
    """A prefix has one vote for each different word that it starts, so that one name cannot elect it."""
    uses: Counter[tuple[str, str, bool]] = Counter()
    for word, count in words.items():
        if match := re.match(r"([^\W\d_]+)-(\w+)", word.lower()):
            uses[match[1], match[2], True] += count
    for run, count in runs.items():
        for left, middle, right in zip(run, run[1:], run[2:], strict=False):
            if middle == "-":
                uses[left.lower(), right.lower(), False] += count
    prefixes, compounds = _Votes(), _Votes()
    for (left, right, is_whole), count in uses.items():
        prefixes.cast(left, is_whole)
        compounds.cast(f"{left}-{right}", is_whole, count)
    return {"prefixes": hashed(prefixes.winners()), "compounds": hashed(compounds.winners())}


def _learn_cuts(words: Counter[str], pairs: Counter[_Piece]) -> dict[str, Array]:
    units, contractions = _Votes(), _Votes()
    cuts = {}
    for (left, right), count in pairs.items():
        if left[-1].isdigit() and right.isalpha():
            units.cast(right, True, count)
        elif left.isalpha() and right.isalpha() and (right != "s" or count >= _FEWEST_BARE_CLITICS):
            contractions.cast(left + right, True, count)
            cuts[(left + right).lower()] = len(left)
    for word, count in words.items():
        contractions.cast(word, False, count)
        if match := re.fullmatch(r"[\d.,:]+([^\W\d_]+)", word):
            units.cast(match[1], False, count)
    cuts = {word: cuts[word] for word in contractions.winners()} | _CONTRACTIONS
    return {
        "units": hashed(units.winners()),
        "contractions": hashed(cuts),
        "contraction_cuts": np.array([cuts[word] for word in sorted(cuts)], dtype=np.uint8),
    }


def train_tokenizer(documents: Sequence[Document]) -> dict[str, Array]:
    """The arrays of a `Tokenizer`, from documents that have tokens and their spacing."""
    runs = Counter(run for document in documents for run in _unspaced_runs(document))
    words: Counter[str] = Counter()
    pairs: Counter[_Piece] = Counter()
    for run, count in runs.items():
        for position, word in enumerate(run):
            words[word] += count
            if position:
                pairs[run[position - 1], word] += count
    return _learn_abbreviations(words, pairs) | _learn_hyphens(words, runs) | _learn_cuts(words, pairs)
