"""Compiles word lists and WordNet into the arrays of a `Lexicon`. Only hashes of the words are kept."""

import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastcoref._core.base.doc import norm_hash
from fastcoref._core.text.lexicon import LEXEME_DTYPE, Gender, LexemeFlag, NounClass
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError
from fastcoref.training._front_end.meanings import Fields, Meanings, short_hash
from fastcoref.training._front_end.wordnet import NOUN, WordNet

_MAX_WORDS = 102_000  # 68 bytes each
_FULL_SHARE = 255
_FEWEST_BEARERS = 150  # a rarer first name is kept only if it is common in text
_PRONOUN_DOUBT = 2  # added to a word's total count, so that the shares of a rare word stay low
_SHARES = ("male_share", "female_share", "neuter_share", "plural_share")

_TITLES = {
    Gender.GENDER_MALE: "mr mr. mister messrs messrs. sir lord monsieur herr señor",
    Gender.GENDER_FEMALE: "mrs mrs. ms ms. miss madam madame dame mme mme. mlle mlle. "
    "mademoiselle frau señora",
}
# Everyday nouns that the gendered word list lacks, or has only under a later sense.
_GENDERED_NOUNS = {
    Gender.GENDER_MALE: "boy bro bloke chap daddy dude fiance fiancé grandad granddad grandpa groom "
    "bridegroom headmaster hubby lad male papa patriarch prince duke marquis stepdad tsar widower",
    Gender.GENDER_FEMALE: "auntie aunty chairwoman female fiancée gal grandma grandmother granny heroine "
    "lady maiden mama mom momma mommy mum policewoman queen saleswoman congresswoman "
    "stepmom stepsister",
}
# The list gives these a gender by custom, not by meaning.
_NEUTRAL_NOUNS = """
    archbishop archdeacon brownie brunet buddy butler cavalier cleric deacon excavator fathead groupie
    libertine macaroni mannequin midwife misogynist mover nanny oklahoman ottoman popper priest rake scold
    shaver shrew spitfire stiff stud suitor warlord amazon broad indiana jilt loon butch wanton undoer
"""


class _Bearers(NamedTuple):
    female: int
    male: int


def _rows(path: Path) -> Iterator[list[str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="\n") as lines:
        yield from (line.rstrip("\r\n").split("\t") for line in lines)


def _read_clusters(path: Path) -> dict[str, Fields]:
    """In the file's order, which is by frequency. The commonest spelling with a capital stands for all."""
    clusters: dict[str, Fields] = defaultdict(dict)
    for word, cluster in _rows(path):
        field = "cluster" if word == word.lower() else "capitalised_cluster"
        clusters[word.lower()].setdefault(field, int(cluster) & 0xFFFF)
    return dict(clusters)


def _read_names(path: Path) -> dict[str, _Bearers]:
    _, *rows = _rows(path)
    return {name.lower(): _Bearers(int(female), int(male)) for name, female, male in rows}


def _read_full_names(path: Path, names: dict[str, _Bearers]) -> dict[str, str]:
    """For each nickname, the commonest of the longer names that it stands for."""
    candidates = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines):
            name, nickname = row["name1"], row["name2"]
            if row["relationship"] == "has_nickname" and name in names and len(name) >= len(nickname):
                candidates[nickname].append(name)
    commonest = {short: max(full, key=lambda name: sum(names[name])) for short, full in candidates.items()}
    # A name that is commoner than its longer form, as "john" is, stands for itself.
    return {short: full for short, full in commonest.items() if sum(names.get(short, ())) < sum(names[full])}


def _by_word(lists: dict[Gender, str]) -> dict[str, Gender]:
    return {word: gender for gender, words in lists.items() for word in words.split()}


def _read_genders(path: Path, meanings: Meanings) -> dict[str, Gender]:
    """Only a noun's first sense counts: "dog" and "bag" are gendered in rare senses alone."""
    letters = {"m": Gender.GENDER_MALE, "f": Gender.GENDER_FEMALE}
    neutral = set(_NEUTRAL_NOUNS.split())
    genders = {}
    for entry in json.loads(path.read_text(encoding="utf-8")):
        word = entry["word"]
        if entry["gender"] not in letters or word in neutral or "_" in word:
            continue
        if entry.get("wordnet_senseno", f"{word}.n.01") == f"{word}.n.01":
            fields = meanings.describe(word, is_person=False)
            if fields.get("noun_class") == NounClass.CLASS_PERSON:
                genders[word] = letters[entry["gender"]]
    return genders | _by_word(_GENDERED_NOUNS) | _by_word(_TITLES)


def _pronoun_shares(word: str, counts: dict[str, list[str]], opens_names: bool) -> Fields:
    """A phrase has the gender of its last word, unless a first name or a title opens it."""
    phrases = [phrase for phrase in (word, f"! {word}") if phrase in counts]
    if (opens_names or not phrases) and f"{word} !" in counts:
        phrases.append(f"{word} !")
    totals = [sum(int(counts[phrase][column]) for phrase in phrases) for column in range(len(_SHARES))]
    return {
        share: _FULL_SHARE * total // (sum(totals) + _PRONOUN_DOUBT)
        for share, total in zip(_SHARES, totals, strict=True)
    }


def _describe_words(lexicons: Path, wordnet: WordNet) -> Iterator[tuple[str, Fields]]:
    """The words most worth having come first."""
    meanings = Meanings(wordnet)
    clusters = _read_clusters(lexicons / "brown-clusters.tsv.gz")
    names = _read_names(lexicons / "ssa-names.tsv")
    full_names = _read_full_names(lexicons / "nicknames.csv", names)
    genders = _read_genders(lexicons / "gendered_words.json", meanings)
    counts = {phrase: numbers.split() for phrase, numbers in _rows(lexicons / "bergsma-lin-gender.tsv.gz")}
    titles = _by_word(_TITLES)
    common_names = [name for name, bearers in names.items() if sum(bearers) >= _FEWEST_BEARERS]
    for word in dict.fromkeys([*genders, *full_names, *common_names, *clusters]):
        gender = genders.get(word) or genders.get(wordnet.lemma(NOUN, word) or word)
        fields = meanings.describe(word, is_person=bool(gender)) | clusters.get(word, {})
        if gender:
            fields |= {"noun_gender": gender, "noun_class": NounClass.CLASS_PERSON}
        if bearers := names.get(word):
            fields["name_female_share"] = 1 + round((_FULL_SHARE - 1) * bearers.female / sum(bearers))
            fields["name_frequency"] = sum(bearers).bit_length()
        if word in full_names:
            fields["full_name"] = short_hash(full_names[word])
        is_only_a_name = word in names and not fields["flags"] & LexemeFlag.COMMON_WORD
        yield word, fields | _pronoun_shares(word, counts, is_only_a_name or word in titles)


def compile_lexicon(lexicons: Path, wordnet: Path) -> dict[str, Array]:
    """`lexicons` is the folder of word lists, and `wordnet` that of WordNet 3's database files."""
    entries: dict[int, Fields] = {}
    try:
        for word, fields in _describe_words(lexicons, WordNet(wordnet)):
            entries.setdefault(norm_hash(word), fields)
            if len(entries) == _MAX_WORDS:
                break
    except OSError as error:
        raise InputError(
            f"A source of the lexicon cannot be read: {error}. Check the folders {lexicons} and {wordnet}."
        ) from error
    lexemes = np.zeros(len(entries), dtype=LEXEME_DTYPE)
    columns = {name: lexemes[name].copy() for name in LEXEME_DTYPE.names or ()}
    for row, fields in enumerate(entries.values()):
        for name, value in fields.items():
            columns[name][row] = value
    return {"keys": np.array(list(entries), dtype=np.uint64), **columns}
