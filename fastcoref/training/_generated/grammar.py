"""Expands the rules of the text files here into documents. words.txt and patterns.txt explain them."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from string import digits

from fastcoref._document import Document, Span

Rules = dict[str, Sequence[str]]

HASTY_SHARE, STRAIGHT_QUOTES_SHARE = 0.07, 0.6
DRAWS = 8  # before two entities may share a word

_CHOICE = re.compile(r"\(([^()]*)\)")
_PART = re.compile(r"<([\w.]+)(?::([^<>]*))?>|\{(\w+)(?:([.:~])(\w+))?\}|\$([a-z_]+)(\d?)")
_MARK = re.compile(r"\[(\w+) |\]")
_OPENING = re.compile(r"(?:(?:\A|\n)\w+: |\A|(?<!\b[A-Z])(?<!Inc|Ltd)[.?!] |\.” |“|\n)(?:\[\w+ )*[a-z]")
_ARTICLE = re.compile(r"(?<!\[)\b([Aa]) (?=(?:\[\w+ )*(?!us[eu]|uni|uti|eu|one)[aeiouAEIO])")
_BRACKETS = str.maketrans("⟨⟩⟦⟧", "()[]")
_SEXES = ("man", "woman")
_SEX_OF_LETTER = {"P": 0, "N": 0, "Q": 1, "M": 1}


def read_rules() -> Rules:
    text = "".join(path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.txt")))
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
        self._classes: dict[str, str] = {}
        self._taken: set[tuple[str, str]] = set()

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
        if separator == "~":
            return self._draw(other, attribute)
        value = self._value(other, attribute or "any")
        return value if separator == ":" else f"[{other} {value}]"

    def _options(self, entity: str, attribute: str) -> Sequence[str]:
        """Those of the first of the entity's classes that has the attribute."""
        name = entity.rstrip(digits)
        if entity not in self._classes:
            choices = self._rules[name]
            unused = [own for own in choices if own not in self._classes.values()]
            self._classes[entity] = self._chance.choice(unused or choices)
        classes = self._classes[entity].split()
        if name in _SEX_OF_LETTER:
            classes.append(_SEXES[self._first_sex ^ _SEX_OF_LETTER[name]])
        return next(filter(None, (self._rules.get(f"{own}.{attribute}") for own in classes)), ())

    def _draw(self, entity: str, attribute: str) -> str:
        for _ in range(DRAWS):
            value = self.expand(self._chance.choice(self._options(entity, attribute)), entity)
            if (attribute, value) not in self._taken:
                break
        self._taken.add((attribute, value))
        return value

    def _value(self, entity: str, attribute: str) -> str:
        if (entity, attribute) not in self._values:
            self._values[entity, attribute] = self._draw(entity, attribute)
        return self._values[entity, attribute]

    def type_of(self, entity: str) -> str:
        return "".join(self._options(entity.capitalize(), "type"))  # a hasty text's marks are in lower case


def _styled(marked: str, chance: random.Random) -> str:
    """Some texts are typed in haste: in lower case, and run together."""
    marked = _ARTICLE.sub(r"\1n ", re.sub(r" +", " ", marked.replace("¶", "\n")).strip())
    marked = re.sub(r" (?=[,.;?!\]\n])|(?<=[\n“]) ", "", marked)
    marked = re.sub(r"(?<=\.)\.|(?<=\.\])\.", "", marked)
    marked = _OPENING.sub(lambda found: found[0][:-1] + found[0][-1].upper(), marked)
    if "“" not in marked and chance.random() < HASTY_SHARE:
        stop = chance.choice([" ", " ", ", ", ",", "\n", ". "])
        marked = re.sub(r"(?<!\b[md][rs])(?<!mrs)\. ", stop, marked.lower().removesuffix("."))
    if chance.random() < STRAIGHT_QUOTES_SHARE:
        marked = marked.replace("“", '"').replace("”", '"')
    return marked


def _document(marked: str, type_of: Callable[[str], str]) -> Document:
    clusters, opened, n_removed = defaultdict[str, list[Span]](list), list[tuple[str, int]](), 0
    for mark in _MARK.finditer(marked):
        place, n_removed = mark.start() - n_removed, n_removed + len(mark[0])
        if mark[1]:
            opened.append((mark[1], place))
        else:
            entity, start = opened.pop()
            clusters[entity].append((start, place))
    types = {span: kind for name, spans in clusters.items() if (kind := type_of(name)) for span in spans}
    text = _MARK.sub("", marked).translate(_BRACKETS)
    return Document(text, clusters=list(map(sorted, clusters.values())), entity_types=types)


def generate(rules: Mapping[str, Sequence[str]], count: int, seed: int) -> Iterator[Document]:
    """Each kind of text has a rule `KIND*N`, and is drawn N times as often as the rarest."""
    kinds, chance = [name for name in rules if "*" in name], random.Random(seed)
    for kind in chance.choices(kinds, [int(name.partition("*")[2]) for name in kinds], k=count):
        text = _Text(rules, chance)
        yield _document(_styled(text.expand(chance.choice(rules[kind])), chance), text.type_of)
