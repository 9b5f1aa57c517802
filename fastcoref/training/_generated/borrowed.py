"""The rules that come from lexicons and from real text, so that no pattern can be learned by its words."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.clusters.output import ENTITY_TYPES
from fastcoref._core.mentions.candidates import Form, Number
from fastcoref._engine.model import Model
from fastcoref._engine.stages import run_stages
from fastcoref._util.arrays import Array
from fastcoref.training._front_end.wordnet import NOUN, WordNet
from fastcoref.training._generated.grammar import Rules

USUAL_BEARERS, KNOWN_BEARERS, ONE_SEX = 20_000, 300, 10
SHORTEST, LONGEST = 4, 16  # a borrowed sentence's tokens
LEAST_USES = 2  # of a noun from WordNet, in the text
MOST_COPIES = 5  # of one phrase in a rule

_PLAIN_SENTENCE = re.compile(r"[A-Z][A-Za-z0-9 ,%-]+[a-z0-9]\.")
_POINTING = re.compile(
    r"(?i)\b(i|me|my|we|us|our|you|your|he|him|his|she|her|it|its|they|them|their|\w+sel(f|ves)|this|these|latter)\b"
)
_OPENS_WITH_VERB = re.compile(
    r" (\w+ed|is|was|are|were|has|had|have|will|can|may|must|should|also|did|took|made|became|went|won) "
)
_CLASSES = {  # by the type, and whether it is plural
    ("person", False): "person",
    ("person", True): "people",
    ("organization", False): "org",
    ("place", False): "place",
    ("object", False): "thing",
    ("object", True): "things",
    ("abstract", False): "notion",
    ("abstract", True): "notions",
}


def first_names(path: Path) -> Rules:
    """From a table of `name`, `female` and `male`."""
    names = defaultdict[str, list[str]](list)
    with open(path, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            (fewer, _), (more, sex) = sorted((int(row[sex]), sex) for sex in ("female", "male"))
            if more < KNOWN_BEARERS:
                names["names.rare"].append(row["name"])
            elif more < ONE_SEX * fewer:
                names["names.either"].append(row["name"])
            else:
                names[f"names.{sex}" if more > USUAL_BEARERS else f"names.rare_{sex}"].append(row["name"])
    return dict(names)


def nouns_below(wordnet: WordNet, uses: Counter[str]) -> Rules:
    """`below.drug` has the nouns of the text whose first sense is a kind of drug."""
    nouns = defaultdict[str, list[str]](list)
    for word in sorted(word for word, count in uses.items() if count >= LEAST_USES and word.isalpha()):
        if wordnet.lemma(NOUN, word) == word and word in (sense := wordnet.senses(NOUN, word)[0]).words:
            for name in {above.words[0] for above in wordnet.ancestors(sense)} - {word}:
                nouns[f"below.{name}"].append(word)
    return dict(nouns)


def _borrowed(text: str, start: int, end: int, rows: Array) -> Iterator[tuple[str, str]]:
    """A sentence with one mention of a class gives a frame with a hole, and perhaps a predicate."""
    classes = [
        _CLASSES.get((ENTITY_TYPES[kind] or "", number == Number.NUMBER_PLURAL))
        for kind, number in rows[["entity_type", "number"]].tolist()
    ]
    for row, name in zip(rows, classes, strict=True):
        before, own, after = (
            text[start : row["start"]],
            text[row["start"] : row["end"]],
            text[row["end"] : end],
        )
        if name is None or _POINTING.search(before + after) or row["head_end"] != row["end"]:
            continue
        if row["form"] == Form.FORM_NAME and own.istitle():
            yield (f"seen.{name}", own) if name != "person" else ("seen.surname", own.split()[-1])
        elif row["form"] == Form.FORM_DEFINITE and own[1:].islower() and own.count(" ") <= 2:
            yield f"seen.the_{name}", own.partition(" ")[2]
        is_subject = _OPENS_WITH_VERB.match(after) and row["form"] > Form.FORM_YOU
        if not before and is_subject:
            yield f"did.{name}", after[1:-1]
        is_whole = is_subject or Form.FORM_NAME < row["form"] < Form.FORM_INDEFINITE
        is_whole = is_whole or (row["form"] == Form.FORM_NAME and after[:1] in ".,")
        if classes.count(name) == 1 and is_whole and not before.endswith(("the ", "-")):
            yield f"frame.{name}", f"{before}_{after[:-1]}"


def phrases_in(docs: Iterable[Doc], model: Model) -> Rules:
    """The model must find singletons. `seen` rules have phrases, `did` predicates and `frame` sentences."""
    found = Counter[tuple[str, str]]()
    for doc in docs:
        model.front_end.lexicon.look_up(doc)
        rows = np.sort(
            run_stages(model.scorer.read(doc), model.decoder).rows, order=["token_start", "cluster"]
        )
        bounds, (starts, ends) = doc.sentence_array(), doc.token_offsets()
        firsts, lengths = rows["token_start"].searchsorted(bounds), np.diff(bounds)
        for number in np.flatnonzero((lengths >= SHORTEST) & (lengths <= LONGEST)).tolist():
            start, end = int(starts[bounds[number]]), int(ends[bounds[number + 1] - 1])
            if _PLAIN_SENTENCE.fullmatch(doc.text, start, end):
                found.update(_borrowed(doc.text, start, end, rows[firsts[number] : firsts[number + 1]]))
    rules = defaultdict[str, list[str]](list)
    for (name, phrase), count in found.items():
        rules[name] += [phrase] * min(count, MOST_COPIES if name.startswith("seen") else 1)
    return dict(rules)
