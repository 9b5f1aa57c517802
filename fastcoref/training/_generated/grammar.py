"""Expands the rules of words.txt and patterns.txt, whose first lines explain them, into documents."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from fastcoref._document import Document, Span

Rules = dict[str, Sequence[str]]

HASTY_SHARE, STRAIGHT_QUOTES_SHARE = 0.07, 0.6
DRAWS = 8  # before two entities may share a word

_CHOICE = re.compile(r"\(([^()]*)\)")
_PART = re.compile(r"<([\w.]+)(?::([^<>]*))?>|\{(\w+)(?:([.:])(\w+))?\}|\$([a-z_]+)(\d?)")
_MARK = re.compile(r"\[(\w+) |\]")
_OPENING = re.compile(r"(?:\A|(?<!\b[A-Z])(?<!Inc|Ltd)[.?!] |\.” |“|\n)(?:\[\w+ )*[a-z]")
_ARTICLE = re.compile(r"\b([Aa]) (?=(?:\[\w+ )*[aeiou])")
_SEXES = ("man", "woman")
_SEX_OF_LETTER = {"P": 0, "N": 0, "Q": 1, "M": 1}


def read_rules() -> Rules:
    text = "".join(
        Path(__file__).with_name(name).read_text("utf-8") for name in ("words.txt", "patterns.txt")
    )
    rules: Rules = {}
    for line in re.sub(r"\n +", " ", re.sub(r"(?m)^#.*\n", "", text)).splitlines():
        if line:
            name, _, body = line.partition(" = ")
            rules[name] = [own.strip() for own in re.split(r"(?<= )\|(?= )", f" {body} ")]
    return rules


class _Text:
    def __init__(self, rules: Mapping[str, Sequence[str]], chance: random.Random) -> None:
        self._rules, self._chance, self._first_sex = rules, chance, chance.randrange(len(_SEXES))
        self._values: dict[tuple[str, str], str] = {}

    def expand(self, pattern: str, entity: str = "") -> str:
        while _CHOICE.search(pattern):
            pattern = _CHOICE.sub(lambda found: self._chance.choice(found[1].split("|")), pattern)
        return _PART.sub(lambda found: self._part(found, entity), pattern)

    def _part(self, found: re.Match[str], entity: str) -> str:
        rule, filler, other, separator, attribute, own, field = found.groups()
        if rule:
            return self.expand(self._chance.choice(self._rules[rule]).replace("_", filler or "_"), entity)
        if own:
            value = self._value(entity, own)
            return value.split("/")[int(field)] if field else value
        value = self._value(other, attribute or "any")
        return value if separator == ":" else f"[{other} {value}]"

    def _value(self, entity: str, attribute: str) -> str:
        if (entity, attribute) not in self._values:
            letter = entity[0]
            kinds = [*self._rules[letter]]
            if letter in _SEX_OF_LETTER:
                kinds.append(_SEXES[self._first_sex ^ _SEX_OF_LETTER[letter]])
            options = next(
                self._rules[name] for kind in kinds if (name := f"{kind}.{attribute}") in self._rules
            )
            taken = {value for (_, name), value in self._values.items() if name == attribute}
            for _ in range(DRAWS):
                if (value := self.expand(self._chance.choice(options), entity)) not in taken:
                    break
            self._values[entity, attribute] = value
        return self._values[entity, attribute]


def _styled(marked: str, chance: random.Random) -> str:
    """Some texts are typed in haste: in lower case, and run together."""
    marked = _ARTICLE.sub(r"\1n ", re.sub(r" +", " ", marked.replace("¶", "\n")).strip())
    marked = re.sub(r" (?=[,.;?!\]])|(?<=[\n“]) |(?<=\.)\.|(?<=\.\])\.", "", marked)
    marked = _OPENING.sub(lambda found: found[0][:-1] + found[0][-1].upper(), marked)
    if "“" not in marked and chance.random() < HASTY_SHARE:
        stop = chance.choice([" ", " ", ", ", ",", "\n", ". "])
        marked = re.sub(r"\. ", stop, marked.lower().removesuffix("."))
    if chance.random() < STRAIGHT_QUOTES_SHARE:
        marked = marked.replace("“", '"').replace("”", '"')
    return marked.replace("⟨", "(").replace("⟩", ")")


def _document(marked: str, types: Mapping[str, str]) -> Document:
    clusters, opened, n_removed = defaultdict[str, list[Span]](list), list[tuple[str, int]](), 0
    for mark in _MARK.finditer(marked):
        place, n_removed = mark.start() - n_removed, n_removed + len(mark[0])
        if mark[1]:
            opened.append((mark[1], place))
        else:
            entity, start = opened.pop()
            clusters[entity].append((start, place))
    typed = {
        span: kind
        for name, spans in clusters.items()
        if (kind := types.get(name[0].upper()))
        for span in spans
    }
    return Document(_MARK.sub("", marked), clusters=list(map(sorted, clusters.values())), entity_types=typed)


def generate(rules: Mapping[str, Sequence[str]], count: int, seed: int) -> Iterator[Document]:
    """Each kind of text has a rule `KIND*N`, and is drawn N times as often as the rarest."""
    kinds, chance = [name for name in rules if "*" in name], random.Random(seed)
    types = {
        name: rules[rule][0]
        for name in rules
        if name.isupper() and (rule := f"{rules[name][0]}.type") in rules
    }
    for kind in chance.choices(kinds, [int(name.partition("*")[2]) for name in kinds], k=count):
        yield _document(_styled(_Text(rules, chance).expand(chance.choice(rules[kind])), chance), types)
