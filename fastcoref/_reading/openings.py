"""Splits a line's opening into a name and the times and marks around it, whichever program wrote it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from fastcoref._core.text.signs import LONGEST_OPENING
from fastcoref._reading.prose import Piece

LONGEST_NAME = 60  # characters

_DAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?(?:[0-9]{1,2} )?"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?(?:,? [0-9]{1,4}){1,2}"
_DATE = rf"(?:[0-9]{{1,4}}[./-][0-9]{{1,2}}[./-][0-9]{{1,4}}|{_DAY}{_MONTH}|Today|Yesterday),?(?: at | |T)"
_CLOCK = r"[0-9]{1,3}(?::[0-9]{2}){1,3}(?:[.,][0-9]{1,6})?Z?(?:[^\S\r\n]?[AaPp]\.?[^\S\r\n]?[Mm]\b\.?)?"
_SECONDS = r"[0-9]{1,5}\.[0-9]{1,3}(?:s\b|(?=\]| ?-{1,2}>| ?[-–] ?[0-9]{1,5}\.[0-9]{1,3}\]))"
_TIME = rf"(?:(?:{_DATE})?{_CLOCK}|{_SECONDS})"
_STAMP = rf"[\[(]?{_TIME}[\])]?"
_MARK = r"[^\w\r\n\"“”‘:]|_"
_LINE_NUMBER = r"[0-9][0-9.]{0,8}+(?=\W)"
_EARLY = rf"(?P<early>{_TIME})(?:[\])]?(?::|[ \t]{{0,4}}(?:\r?\n){{1,2}}))?"
_BEFORE_NAME = rf"{_EARLY}|(?!\+[0-9])(?:{_MARK})|(?(early)(?!)|{_LINE_NUMBER})"
_LEAD = rf"(?>(?:{_BEFORE_NAME}){{0,40}})(?(early)(?P<mail>From +)?)"
_ASIDE = r"(?(mail)(?: {1,2}[Tt]o [^:\r\n]{1,60}+)?)(?: ?[(\[][^\W\d][^()\[\]\r\n]{0,50}+[)\]])?"
_TAIL = rf"{_ASIDE}(?>(?:(?P<late>{_TIME})|{_MARK}){{0,16}})"
_CLOSINGS = (
    rf"{_TAIL}(?:(?P<colon>:)(?:\*\*?|__)?(?:[ \t]{{0,8}}{_STAMP})?(?=\s)"
    rf"|(?(early)|(?(late)|(?:\r?\n(?P<below>{_STAMP})[ \t]{{0,8}})?))(?=[\r\n]))"
    rf"|(?(opened)(?P<bracket>[\])>])(?:[ \t]{{1,8}}{_STAMP})?(?= )|(?!))"
)
_OPENED = r"(?>(?P<opened>(?<=[\[(<])|(?<=<[@%~& ]))?)"
_OPENING = rf"{_LEAD}{_OPENED}(?P<name>[\w+][^\r\n:]{{0,{LONGEST_NAME}}}?)(?<=\w)(?![^\W_])(?:{_CLOSINGS})"
_TESTIMONY = re.compile(r"[ \t]{0,16}+(?:[0-9]{1,4}[ \t]{1,16}+)?(?P<name>[QA])\.?(?=[ \t]{1,16}+[^\sa-z])")
_WITHIN_LINE = re.compile(r"[.?!…\"”] +(?P<name>[A-Z][A-Z'’-]+(?: [A-Z0-9][A-Z0-9'’-]*){0,2}):\Z")
_COLON = re.compile(r":(?<=[A-Z0-9]:)(?=\s)")
_BEFORE_OFFICE = re.compile(r" (?:--?|[–—|]) |,(?= [^ ,]++[ ,])")


class Closing(Enum):
    COLON = auto()  # or the full stop of "Q."
    BRACKET = auto()
    ANGLE = auto()
    LINE_END = auto()


class Label(NamedTuple):
    """`start` and `end` take in its time and its marks."""

    start: int
    name_start: int
    name_end: int
    end: int
    name: str
    closing: Closing = Closing.COLON
    is_timed: bool = False
    is_enclosed: bool = False  # a bracket opens before its name

    @classmethod
    def of(cls, found: re.Match[str]) -> "Label":
        return cls(found.start(), *found.span("name"), found.end(), found["name"])

    def edits(self, text: str) -> list[Piece]:
        """Those that make it "Name:"."""
        before = [(self.start, self.name_start, "")] if text[self.start : self.name_start].strip() else []
        if self.name_end == self.end:  # white space follows, and gives the colon its place
            return [*before, (self.end, self.end + 1, ":" + text[self.end])]
        return before if text[self.name_end : self.end] == ":" else [*before, (self.name_end, self.end, ":")]


@cache
def _opening() -> re.Pattern[str]:
    """It is slow to compile, and most runs of one sentence need none."""
    return re.compile(_OPENING)


def opening_at(text: str, start: int) -> Label | None:
    """What may be a label, in the line that starts there."""
    if (found := _opening().match(text, start, start + LONGEST_OPENING)) is None:
        return None
    is_timed = bool(found["early"] or found["late"] or found["below"])
    label = Label.of(found)._replace(is_timed=is_timed, is_enclosed=found["opened"] is not None)
    if bracket := found["bracket"]:
        return label._replace(closing=Closing.ANGLE if bracket == ">" else Closing.BRACKET)
    if found["colon"]:
        return label
    if not label.is_timed and text[label.name_end : label.end].lstrip().startswith(tuple(".,;!?…")):
        return None
    name = _BEFORE_OFFICE.split(label.name, maxsplit=1)[0].rstrip()  # "Ann Lee -- Chief Executive"
    return label._replace(name=name, name_end=label.name_start + len(name), closing=Closing.LINE_END)


def openings(text: str, starts: list[int]) -> list[Label]:
    """In order, and none inside another. A label in capitals may also follow a sentence."""
    found: list[Label] = []
    is_asked = False  # "A" is also an article, so it counts only after a "Q"
    for start in starts:
        if found and start <= found[-1].end:
            continue
        if (letter := _TESTIMONY.match(text, start)) and (is_asked or letter["name"] == "Q"):
            found.append(Label.of(letter))
            is_asked = letter["name"] == "Q" or letter[0].endswith(".")
        elif label := opening_at(text, start):
            found.append(label)
    labels: list[Label] = []
    for label in sorted([*found, *_within_lines(text)], key=lambda own: own.start):
        if not labels or label.start > labels[-1].end:
            labels.append(label)
        elif label.end == labels[-1].end and " " in text[labels[-1].name_start : label.start][:-1]:
            labels[-1] = label  # "It is. BOB:", but not "MR. BERG:"
    return labels


def _within_lines(text: str) -> Iterator[Label]:
    for colon in _COLON.finditer(text):
        if found := _WITHIN_LINE.search(text, max(0, colon.start() - LONGEST_NAME), colon.end()):
            yield Label.of(found)._replace(start=found.start("name"))
