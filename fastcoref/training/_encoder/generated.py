"""Short texts whose clusters are known by construction, for kinds that prose shows too seldom.

In a pattern, `[1 ... ]` marks a mention of entity 1, and `[ ... ]` one that stands alone. `{name}` draws
from a list, and `{name2}` draws another entry. The parser gives each text its tags and heads.
"""

import csv
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from fastcoref._document import Document, Span

_LISTS = {
    "job": "baker, nurse, pilot, teacher, lawyer, mechanic, farmer, dentist, clerk, waiter, painter, "
    "guard, courier, tailor, doctor, cook, porter, student, neighbour, tourist, driver, manager, "
    "carpenter, cleaner, reporter, gardener, librarian, officer, engineer, editor, inspector, "
    "architect, assistant, accountant, secretary",
    "thing": "ladder, kettle, parcel, lamp, rug, camera, wallet, map, guitar, basket, sofa, printer, "
    "jacket, boat, letter, clock, table, key, notebook, van, fence, cake, radio, painting, "
    "suitcase, tent, drum, bench, phone",
    "things": "boots, chairs, apples, papers, tools, gloves, plates, books, boxes, candles, seeds, "
    "towels, maps",
    "place": "kitchen, office, garden, station, harbour, library, market, hall, yard, hotel, clinic, "
    "barn, school",
    "arrived": "arrived, came in, called, turned up, knocked, walked in, came back, appeared, stopped by,"
    " rang",
    "paused": "smiled, waited, sighed, laughed, sat down, nodded, hesitated, left, woke, stood up, "
    "finished, fell",
    "handled": "cleaned, moved, sold, checked, dropped, found, repaired, packed, painted, borrowed, hid, "
    "carried",
    "said": "said, whispered, replied, shouted, added, muttered, cried, answered, admitted, explained",
    "when": "at nine, at dusk, early, late, after lunch, later, soon after, that evening, next, at last",
    "once": "Before, After, When, As, While, Although, Because, Once, As soon as, Until",
    "weather": "raining, snowing, getting dark, cold, late, windy, freezing, too hot, pouring, foggy",
    "seems": "seems, appears, turns out, is clear, is likely, is a pity, seemed, was obvious, is odd",
    "pair": "east/west, upper/lower, front/back, old/new, left/right, first/second, red/green, big/small",
    "firm": "company, firm, bank, airline, retailer, startup, manufacturer, publisher, insurer, group",
    "suffix": "Inc., Corp., Ltd., Group, Systems, Holdings, Industries, Labs, Motors, Partners, Foods",
    "announced": "announced, reported, denied, postponed, confirmed, approved, cancelled, unveiled",
    "news": "merger, loss, recall, deal, expansion, takeover, dividend, reorganisation, partnership",
    "grew": "grew, struggled, expanded, recovered, did not comment, is hiring, has moved, lost money",
}
_PATTERNS = (
    "{once} [1 {he} ] {handled} [ the {thing} ] , [1 {person} ] {handled2} [ the {things} ] .",
    "{once} [1 {he} ] {paused} , [1 {person} ] {handled} [ [1 {his} ] {thing} ] .",
    "In [ [1 {his} ] {place} ] , [1 {person} ] {paused} .",
    "[1 {the} {job} ] {arrived} {when} . [1 {he} ] {handled} [ the {thing} ] . [2 {a} {job2} ] {arrived2}"
    " {when2} . [2 {he} ] {handled2} [ a {thing2} ] .",
    "[1 {the} {job} ] {arrived} . [1 {he} ] {paused} . [2 {a} {job2} ] {arrived2} {when} . [2 {he} ] "
    "{paused2} .",
    "[1 {person} ] {paused} , and [ the {job} ] thanked [1 {him} ] .",
    "[1 {person} ] {handled} [2 a {thing} ] . [1 {he} ] {handled2} [2 it ] {when} .",
    "[1 {person} ] {handled} [ the {things} ] . [2 [1 {his} ] {thing} ] broke , and [2 it ] needs [ a new"
    " part ] .",
    "[1 {person} ] hurt [1 {himself} ] . [1 {he} ] {paused} .",
    "[1 The {job}s ] {handled} [ [1 their ] {things} ] .",
    "[1 [ {first} ] and [ {surname2} ] ] {handled} [ a {thing} ] . [1 They ] {paused} .",
    "“ [1 I ] {handled} [ [1 my ] {thing} ] , ” {said} [1 {person} ] .",
    "“ [1 I ] am tired , ” [1 {person} ] {said} .",
    "It is {weather} , and it {seems} that [ the {job} ] {arrived} .",
    "[1 {person} ] {handled} [ the {thing} ] . It was {weather} , so [1 {he} ] {paused} .",
    "[ {person} ] {handled} [1 the {one} {thing} ] . [ The {other} {thing} ] was gone . [1 The {one} "
    "{thing} ] is here .",
    "[ {first} {surname} ] met [ {first} {surname2} ] .",
    "[1 {surname} {suffix} ] {announced} [ a {news} ] . [1 The {firm} ] {grew} .",
    "[1 {surname} {suffix} ] {announced} [ [1 its ] {news} ] . [2 {person2} ] said [1 the {firm} ] {grew}"
    " , and [2 {he} ] {paused} .",
)
_PRONOUNS = {"male": ("he", "him", "his", "himself"), "female": ("she", "her", "her", "herself")}
_TITLES = {"male": ("Mr.", "Mr.", "Dr."), "female": ("Mrs.", "Ms.", "Miss", "Dr.")}
_USUAL_BEARERS = 5000


class _Draw(dict[str, str]):
    """The words of one text."""

    def __init__(self, chance: random.Random, names: dict[str, list[str]]) -> None:
        sex = chance.choice(list(_PRONOUNS))
        super().__init__(zip(("he", "him", "his", "himself"), _PRONOUNS[sex], strict=True))
        for name, entries in _LISTS.items():
            self[name], self[f"{name}2"] = chance.sample(entries.split(", "), 2)
        self["one"], self["other"] = chance.sample(self["pair"].split("/"), 2)
        self["the"], self["a"] = chance.choice(["the", "a"]), chance.choice(["a", "a", "the"])
        self["surname"], self["surname2"] = chance.sample(names["rare"], 2)
        self["first"], title = chance.choice(names[sex]), chance.choice(_TITLES[sex])
        for mark in ("", "2"):
            surname = self[f"surname{mark}"]
            self[f"person{mark}"] = chance.choice(
                [self["first"], f"{self['first']} {surname}", f"{title} {surname}"]
            )


def _document(marked: str) -> Document:
    sentences: list[list[str]] = [[]]
    clusters, opened, n_words = defaultdict[object, list[Span]](list), list[tuple[str, int]](), 0
    for word in re.sub(r"\ba (?=[aeiou])", "an ", marked).split():
        if word.startswith("["):
            opened.append((word[1:], n_words))
        elif word == "]":
            entity, start = opened.pop()
            clusters[entity or (start, n_words)].append((start, n_words))
        else:
            sentences[-1].append(word if sentences[-1] else word[0].upper() + word[1:])
            n_words += 1
            if word == ".":
                sentences.append([])
    words = [word for sentence in sentences for word in sentence]
    spacing = [
        "" if word == "“" or after in ".,”" else " "
        for word, after in zip(words, [*words[1:], "."], strict=True)
    ]
    return Document(sentences=sentences[:-1], clusters=list(map(sorted, clusters.values())), spacing=spacing)


def generate(first_names: Path, count: int, seed: int) -> Iterator[Document]:
    """`first_names` is a table of `name`, `female` and `male`. Its rarest names stand in for surnames."""
    names = defaultdict[str, list[str]](list)
    with open(first_names, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            fewer, more = sorted(_PRONOUNS, key=lambda sex: int(row[sex]))
            if int(row[more]) < _USUAL_BEARERS:
                names["rare"].append(row["name"])
            elif int(row[more]) > 20 * int(row[fewer]):
                names[more].append(row["name"])
    chance = random.Random(seed)
    for _ in range(count):
        yield _document(chance.choice(_PATTERNS).format_map(_Draw(chance, names)))
