"""Finds the turns of a transcript in raw text: "ANNA: ..."."""

import re
from collections import Counter
from typing import NamedTuple

LONGEST_LABEL = 48  # characters, with what may stand before it
LONGEST_MEAN_TURN = 1500  # rarer labels are headings, such as "Note:"

_COLON = re.compile(r":(?=\s)")
_NAME = r"[^\W\d_][\w.'’-]*(?: [^\W_][\w.'’-]*){0,3}"
_OPENS_LINE = re.compile(rf"(?:\A|[\n\r])[ \t]*(?:[-–—>]+ *)?(?:[\[(]?\d[\d:.]*[\])]? +)?({_NAME})\Z")
_WITHIN_LINE = re.compile(r"[.?!…\"”] +([A-Z][A-Z'’-]+(?: [A-Z0-9][A-Z0-9'’-]*){0,2})\Z")
_PARTICIPANT = re.compile(r"\b(?:I|[Mm][ey]|[Ww]e|[Yy]our?)\b")


class Label(NamedTuple):
    start: int
    end: int  # past the colon
    name: str


def find_labels(text: str) -> list[Label]:
    """The labels that open the turns, or none if the text is no transcript."""
    if ":" not in text:
        return []
    labels = [label for colon in _COLON.finditer(text) if (label := _label_before(text, colon.start()))]
    return labels if _is_transcript(text, labels) else []


def _label_before(text: str, colon: int) -> Label | None:
    for pattern in (_OPENS_LINE, _WITHIN_LINE):
        match = pattern.search(text, max(0, colon - LONGEST_LABEL), colon)
        if match and not any(word[0].islower() for word in match[1].split()):
            return Label(match.start(1), colon + 1, match[1])
    return None


def _is_transcript(text: str, labels: list[Label]) -> bool:
    turns = Counter(label.name for label in labels)
    if len(turns) < 2 or len(text) - labels[0].start > LONGEST_MEAN_TURN * len(labels):
        return False
    if all(name.isupper() for name in turns):
        return True
    # Forms and headers have such labels too, but nobody in them says "I" or comes back to speak.
    n_lines = sum(1 for line in text.splitlines() if line.strip())
    alternates = sum(count > 1 for count in turns.values()) > 1
    return (alternates or len(labels) >= n_lines) and _PARTICIPANT.search(text, labels[0].end) is not None
