"""The prose of WebVTT and SRT. Sentences run on from cue to cue, and a voice becomes a speaker's label."""

import html
import itertools
import re
from collections.abc import Iterator

from fastcoref._reading.openings import Closing, Label, opening_at
from fastcoref._reading.prose import Piece, Prose
from fastcoref._reading.transcripts import NO_VOICE, VOICE

OPENING_CHARACTERS = 2000  # within which subtitles have a cue
LABELLED_SHARE = 0.75  # of the cues, in a meeting's captions
MOST_ROWS = 4  # that captions keep on the screen as they roll

_TIME = r"(?:[0-9]{1,3}:)?[0-9]{1,2}:[0-9]{1,2}[.,][0-9]{1,3}"
_TIMING = re.compile(rf"(?<![^\r\n])[ \t\xa0]*{_TIME}[ \t\xa0]*-->[ \t\xa0]*{_TIME}")
_BLOCK = re.compile(r"(?:[^\S\r\n]*\S[^\r\n]*(?:\r\n?|\n|\Z))+|[^\S\r\n]+")
_LINE = re.compile(r"[^\r\n]+")
_NO_CUE = re.compile(r"\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)\b")
_MARK = re.compile(
    r"<v(?:\.[^\s<>]*)?[ \t](?P<voice>[^<>\r\n]*)>"
    r"|</?[A-Za-z0-9][^<>\r\n]{0,200}>|\{\\[^{}]{0,200}\}"
    r"|(?P<reference>&#?\w{1,32};)"
)
_NEW_TURN = re.compile(r"[ \t]*(?:[-–—]|>>|&gt;&gt;) ?")
_IN_CUE = (Closing.COLON, Closing.BRACKET)  # how a label closes there; angle brackets are tags


def has_cues(text: str) -> bool:
    return _TIMING.search(text, 0, OPENING_CHARACTERS) is not None


def _cues(text: str) -> Iterator[list[re.Match[str]]]:
    """The spoken lines of each. Those after a blank line within a cue still belong to it."""
    cue: list[re.Match[str]] = []
    for block in _BLOCK.finditer(text):
        lines = [line for line in _LINE.finditer(text, *block.span()) if not line[0].isspace()]
        is_timing = [bool(_TIMING.match(line[0])) for line in lines]
        if not any(is_timing) and _NO_CUE.match(block[0]):
            continue
        for number, line in enumerate(lines):
            names_cue = any(is_timing[number + 1 : number + 2]) and (
                not number or line[0].strip().isdecimal()
            )
            is_header = not number and _NO_CUE.match(line[0]) and "VTT" in line[0]
            if is_timing[number]:
                yield cue
                cue = []
            elif not (names_cue or is_header):
                cue.append(line)
    yield cue


def _unrolled(cues: list[list[re.Match[str]]]) -> list[list[re.Match[str]]]:
    """In captions that roll, most cues open with the last lines shown. Elsewhere a repeat is meant."""
    shown = [[_MARK.sub("", line[0]).split() for line in cue] for cue in cues]
    repeats = [0, *itertools.starmap(_n_kept_lines, itertools.pairwise(shown))]
    scrolls = any(0 < n_kept < len(cue) for n_kept, cue in zip(repeats, cues, strict=True))
    if not scrolls or 2 * sum(map(bool, repeats)) < len(cues) - 1:
        return cues
    return [cue[n_kept:] for n_kept, cue in zip(repeats, cues, strict=True)]


def _n_kept_lines(before: list[list[str]], after: list[list[str]]) -> int:
    return next((n for n in range(min(len(before), MOST_ROWS), 0, -1) if before[-n:] == after[:n]), 0)


def _display_names(text: str, cues: list[list[re.Match[str]]]) -> dict[int, Label]:
    """By their starts. Where nearly every cue opens with a label and some recur, any words are a name."""
    labels = {}
    for line in (cue[0] for cue in cues if cue):
        own = opening_at(text, line.start())
        if (
            own
            and own.closing is Closing.COLON
            and own.end <= line.end()
            and "<" not in text[own.start : own.end]
        ):
            labels[own.start] = own
    recur = 1 < len({own.name for own in labels.values()}) < len(labels)
    return labels if recur and len(labels) >= LABELLED_SHARE * len(cues) and "<v" not in text else {}


class _Reader:
    def __init__(self, text: str) -> None:
        self.pieces: list[Piece] = []
        self._text = text
        self._label: str | None = None  # the voice of the turn so far
        self._has_ended = False  # a voice lasts to its end tag, or to the end of its cue
        self._last = "."  # the last character that was said

    def labelled_line(self, label: Label, end: int) -> None:
        name = label.name_start, label.name_end, html.unescape(label.name)
        self.pieces += (label.start, label.start, "\n" + VOICE), name, (label.end - 1, label.end, ":")
        self.pieces.append((label.end, label.end, " "))
        self._words(label.end, end)

    def line(self, start: int, end: int, opens_cue: bool) -> None:
        text = self._text
        self._has_ended |= opens_cue
        turn = _NEW_TURN.match(text, start, end)
        if self.pieces:
            is_labelled = (own := opening_at(text, start)) and own.closing in _IN_CUE
            self.pieces.append((start, start, "\n" if turn or is_labelled else " "))
        self._words(turn.end() if turn else start, end)

    def _words(self, start: int, end: int) -> None:
        text = self._text
        for mark in _MARK.finditer(text, start, end):
            self._say(start, mark.start(), text[start : mark.start()])
            start = mark.end()
            if mark["reference"]:
                self._say(*mark.span(), html.unescape(mark[0]))
            elif voice := (mark["voice"] or "").strip():
                self._voice(voice, mark)
            self._has_ended |= mark[0] == "</v>"
        self._say(start, end, text[start:end])

    def _say(self, start: int, end: int, string: str) -> None:
        if said := string.strip():
            if self._label and self._has_ended:
                self.pieces.append((start, start, "\n\n" + NO_VOICE))
                self._label = None
            self._last = said[-1]
        self.pieces.append((start, end, string))

    def _voice(self, voice: str, mark: re.Match[str]) -> None:
        """The same voice may go on with its sentence."""
        if voice != self._label or self._last in ".!?":
            start, end = mark.span()
            first = self._text.index(voice, mark.start("voice"))
            name = first, first + len(voice), html.unescape(voice)
            self.pieces += (start, start, "\n" + VOICE), name, (end - 1, end, ":"), (end, end, " ")
        self._label, self._has_ended = voice, False


def read(text: str) -> Prose:
    text = text.replace("\xa0", " ")
    reader, cues = _Reader(text), _unrolled(list(filter(None, _cues(text))) or [[]])
    labels = _display_names(text, cues)
    for cue in cues:
        for line in cue:
            if label := labels.get(line.start()):
                reader.labelled_line(label, line.end())
            else:
                reader.line(*line.span(), opens_cue=line is cue[0])
    return Prose.of(reader.pieces)
