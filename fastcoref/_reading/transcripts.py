"""Finds the turns of a transcript in raw text, as people, meeting tools and chat logs write them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fastcoref._core.text.signs import may_have_labels
from fastcoref._reading.prose import Piece

LONGEST_LABEL = 48  # characters, with what may stand before it
LONGEST_MEAN_TURN = 1500  # rarer labels are headings, such as "Note:"
VOICE = "\x1f"  # before a label that markup vouches for; the kernels take it for white space
NO_VOICE = "\x1e"  # where markup says that a turn ends, though no other begins

_NAME = r"(?P<name>[^\W\d_][\w.'’-]{0,30}(?:,? [^\W_][\w.'’-]{0,30}){0,3})"
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:[.,][0-9]{1,3})?(?:[ \u202f]?[AaPp]\.?[Mm]\.?)?"
_MOMENT = rf"(?:(?:[0-9]{{1,4}}[./-][0-9]{{1,2}}[./-][0-9]{{1,4}},?[ T]|(?:Today|Yesterday) at )?{_CLOCK})"
_STAMP = rf"(?:[\[(]?{_MOMENT}(?: ?[-–] ?{_CLOCK})?[\])]?)"
_BOLD = r"(?:\*\*?|__)?"
_GAP = r"[ \t]{0,8}"
_EARLY = rf"(?P<early>{_STAMP}|[\[(]?\d[\d:.]{{0,12}}[\])]?)"
_BEFORE = rf"{_GAP}(?:[-–—>]{{1,3}} ?)?{_BOLD}(?:{_EARLY}{_BOLD}\s{{1,4}}(?:- )?)?"
_AFTER = rf"{_BOLD}(?: \([^\W\d][^()\r\n]{{0,40}}\))?(?:{_GAP}(?:[-–—|] )?(?P<late>{_STAMP}))?{_BOLD}"
_END_OF_LINE = rf"{_GAP}(?=[\r\n])"
_LAYOUTS = (  # slow to compile, and most runs of one sentence need none
    rf"{_BEFORE}{_BOLD}{_NAME}{_AFTER} ?(?P<colon>:){_BOLD}(?:{_GAP}{_STAMP})?(?=\s)",
    rf"{_BEFORE}<[@+%~& ]?(?P<name>[^\W\d][\w.|'’ -]{{0,40}})(?P<bracket>>)(?= )",
    rf"{_BEFORE}{_BOLD}{_NAME}{_AFTER}{_END_OF_LINE}",
)
_VOICED = re.compile(rf"{VOICE}(?P<name>[^\r\n]{{1,200}}?):(?= )")
_WITHIN_LINE = re.compile(r"[.?!…\"”] +(?P<name>[A-Z][A-Z'’-]+(?: [A-Z0-9][A-Z0-9'’-]*){0,2}):\Z")
_COLON = re.compile(r":(?<=[A-Z0-9]:)(?=\s)")
_SPEAKS = re.compile(r"\b(?:[Ii]|[Mm][ey]|[Ww]e|[Yy]our?)\b")
_PARTICLES = frozenset(["al", "bin", "da", "de", "del", "der", "di", "la", "van", "von"])
_TAGS = frozenset(["a", "b", "br", "div", "em", "i", "li", "p", "span", "strong", "td", "u"])


class Label(NamedTuple):
    """`start` and `end` take in its time code and its marks."""

    start: int
    name_start: int
    name_end: int
    end: int
    name: str
    is_marked: bool = False  # by a time code or angle brackets, which no heading has
    is_alone: bool = False  # on its line, with no colon

    def edits(self, text: str) -> list[Piece]:
        """Those that make it "Name:"."""
        before = [(self.start, self.name_start, "")] if text[self.start : self.name_start].strip() else []
        if self.name_end == self.end:  # a line break follows, and gives the colon its place
            return [*before, (self.end, self.end + 1, ":\n")]
        return before if text[self.name_end : self.end] == ":" else [*before, (self.name_end, self.end, ":")]


def find_labels(text: str) -> list[Label]:
    """The labels that open the turns, or none if the text is no transcript."""
    if VOICE in text and (voiced := [_label(found, is_marked=True) for found in _VOICED.finditer(text)]):
        return voiced
    if not may_have_labels(text, LONGEST_LABEL):
        return []
    lines = text.splitlines(keepends=True)
    short = [line for line in lines if len("\r\n") < len(line) <= LONGEST_LABEL]
    names_recur = len(set(short)) < len(short)  # as those that stand alone on their lines must
    by_end = {own.end: own for own in (*_within_lines(text), *_opening_lines(text, lines, names_recur))}
    if len(by_end) < 2:
        return []
    labels = sorted(by_end.values())
    styles = (
        [own for own in labels if own.is_marked],
        [own for own in labels if not own.is_alone],
        [own for own in labels if own.is_alone and not own.is_marked],
    )
    return max((own for own in styles if _is_transcript(text, lines, own)), key=len, default=[])


def _label(found: re.Match[str], **kinds: bool) -> Label:
    return Label(found.start(), *found.span("name"), found.end(), found["name"], **kinds)


@cache
def _layouts() -> list[re.Pattern[str]]:
    return list(map(re.compile, _LAYOUTS))


def _opening_lines(text: str, lines: list[str], names_recur: bool) -> Iterator[Label]:
    start = taken = 0
    for line in lines:
        opening = line[: 2 * LONGEST_LABEL]
        if start >= taken and (
            ":" in opening or "<" in opening or (names_recur and 1 < len(line) <= LONGEST_LABEL)
        ):
            found = next(filter(None, (layout.match(text, start) for layout in _layouts())), None)
            if found and (label := _checked(found)):
                taken = label.end + 1
                yield label
        start += len(line)


def _checked(found: re.Match[str]) -> Label | None:
    parts, words = found.groupdict(), found["name"].split()
    is_marked = bool(parts.get("bracket") or parts.get("late") or ":" in (parts["early"] or ""))
    is_alone = not (parts.get("colon") or parts.get("bracket"))
    is_nickname = len(words) == 1 and words[0] not in _TAGS and (is_marked or not is_alone)
    if not is_nickname and any(word[0].islower() and word not in _PARTICLES for word in words):
        return None
    if (is_alone or "," in found["name"]) and not is_marked and (len(words) > 3 or words[-1].endswith(".")):
        return None
    return _label(found, is_marked=is_marked, is_alone=is_alone)


def _within_lines(text: str) -> Iterator[Label]:
    for colon in _COLON.finditer(text):
        if found := _WITHIN_LINE.search(text, max(0, colon.start() - LONGEST_LABEL), colon.end()):
            yield _label(found)._replace(start=found.start("name"))


def _is_transcript(text: str, lines: list[str], labels: list[Label]) -> bool:
    turns = Counter(label.name.casefold() for label in labels)
    if len(turns) < 2 or len(text) - labels[0].start > LONGEST_MEAN_TURN * len(labels):
        return False
    if all(label.is_marked and not label.is_alone for label in labels):
        return True
    if all(label.name.isupper() and not label.is_alone for label in labels):
        return True
    # Forms, headers and headings have such labels too, but nobody in them says "I" or comes back to speak.
    n_lines, n_alone = sum(1 for line in lines if line.strip()), sum(label.is_alone for label in labels)
    is_dense, n_returns = len(labels) + n_alone >= n_lines, len(labels) - len(turns)
    if all(label.is_marked for label in labels):
        alternates = True
    elif n_alone:
        alternates = n_returns > 0 and (is_dense or 2 * n_returns >= len(labels))
    else:
        alternates = is_dense or sum(count > 1 for count in turns.values()) > 1
    return alternates and _SPEAKS.search(text, labels[0].end) is not None


def speakers_of(labels: list[Label]) -> list[str]:
    """Each label's speaker, as first spelled. An interview gives a full name once, and then a part of it."""
    spellings: dict[str, str] = {}
    turns = Counter(spellings.setdefault(label.name.casefold(), label.name) for label in labels)
    bearers: dict[str, list[str]] = {}
    for key, name in spellings.items():
        for word in key.split() if " " in key else ():
            bearers.setdefault(word, []).append(name)
        if len(fuller := bearers.get(key, [])) == 1 and turns[fuller[0]] == 1:
            spellings[key] = fuller[0]
    return [spellings[label.name.casefold()] for label in labels]
