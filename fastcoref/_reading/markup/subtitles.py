"""The prose of WebVTT and SRT. Sentences run on from cue to cue, and a voice becomes a speaker's label."""

import html
import re

from fastcoref._reading.markup.gathering import Gathering
from fastcoref._reading.transcripts import VOICE

OPENING_CHARACTERS = 2000  # within which subtitles have a cue

_TIME = r"(?:[0-9]{1,3}:)?[0-9]{1,2}:[0-9]{1,2}[.,][0-9]{1,3}"
_TIMING = re.compile(rf"(?m)^[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}")
_BLOCK = re.compile(r"(?:[^\S\r\n]*\S[^\r\n]*(?:\r\n?|\n|\Z))+|[^\S\r\n]+")
_LINE = re.compile(r"[^\r\n]+")
_NO_CUE = re.compile(r"\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)\b")
_MARK = re.compile(
    r"<v(?:\.[^\s<>]*)?[ \t]+(?P<voice>[^<>\r\n]*[^\s<>])[ \t]*>"
    r"|</?[A-Za-z0-9][^<>\r\n]{0,200}>|\{\\[^{}]{0,200}\}"
    r"|(?P<reference>&#?\w{1,32};)"
)
_NEW_TURN = re.compile(r"[ \t]*(?:[-–—]|>>|&gt;&gt;) ?")
_LABEL = re.compile(r"[ \t]*[A-Z][\w.'’ -]{0,40}: ")


def has_cues(text: str) -> bool:
    return _TIMING.search(text, 0, OPENING_CHARACTERS) is not None


def read(text: str) -> Gathering:
    gathering = Gathering("webvtt" if text.lstrip("\ufeff \r\n").startswith("WEBVTT") else "srt")
    voice, last = None, "."
    for block in _BLOCK.finditer(text):
        lines = [line for line in _LINE.finditer(text, *block.span()) if not line[0].isspace()]
        is_timing = [bool(_TIMING.match(line[0])) for line in lines]
        if not any(is_timing) and _NO_CUE.match(block[0]):
            continue
        for number, line in enumerate(lines):
            names_cue = any(is_timing[number + 1 : number + 2]) and (
                not number or line[0].strip().isdecimal()
            )
            if is_timing[number] or names_cue or (not number and _NO_CUE.match(line[0]) and "VTT" in line[0]):
                continue
            start, end = line.span()
            turn = _NEW_TURN.match(text, start, end)
            gathering.gap(start, "\n" if turn or _LABEL.match(text, start, end) else " ")
            start = turn.end() if turn else start
            for mark in _MARK.finditer(text, start, end):
                gathering.text(start, mark.start(), text[start : mark.start()])
                start = mark.end()
                if mark["reference"]:
                    gathering.text(*mark.span(), html.unescape(mark[0]))
                elif mark["voice"] and (mark["voice"] != voice or last in ".!?"):
                    voice = mark["voice"]
                    gathering.gap(mark.start(), "\n" + VOICE)
                    gathering.text(*mark.span("voice"), html.unescape(voice))
                    gathering.text(start - 1, start, ":")
                    gathering.gap(start, " ")
            gathering.text(start, end, text[start:end])
            last = _MARK.sub("", line[0]).rstrip()[-1:] or last
    return gathering
