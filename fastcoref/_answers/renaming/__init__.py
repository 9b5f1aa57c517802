"""Replaces the names that the caller gave, and says where their words are left."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

from fastcoref._answers.rewriting.guard import Guard
from fastcoref._layout import Layout, Markup
from fastcoref._mentions import Cluster
from fastcoref._reading.prose import Piece, Prose
from fastcoref._renaming import Renamed
from fastcoref.errors import UsageError

from .judging import Judge
from .places import Places
from .spellings import place_in_text, shown, spans_of
from .targets import Targets

_MARKUP = re.compile(r"<[^<>]*+>|\*")
_AFTER_ADDRESS, _IN_ADDRESS = re.compile(r"\.[a-z]{2}|[@_]\w"), re.compile(r"[/@#_=.\\-]\w|\w[/-]\w")


def _in_place_of(layout: Layout, start: int, end: int, new: str) -> Iterator[Piece]:
    """Of these tokens. Markup inside the name stays."""
    text, previous = layout.text, layout.token_starts.item(start)
    for token in range(start, end):
        first, last = layout.to_characters((token, token + 1))
        position = previous if html.unescape(text[previous:first]).isspace() else first
        for mark in _MARKUP.finditer(text, first, last):
            yield position, mark.start(), new
            position, new = mark.end(), ""
        yield position, last, new
        previous, new = last, ""


def _edits(layout: Layout, targets: Targets) -> Iterator[Piece]:
    """First in the prose, where context tells who is meant. Elsewhere only a whole name is sure."""
    guard, judge, judged = Guard(layout), Judge(layout, targets), bytearray(len(layout.text))
    doubted, speakers = set[str](), set[str]()
    for phrase, (start, end), target in judge.verdicts():
        if not guard.is_frozen(start, end):
            first, last = layout.to_characters((start, end))
            judged[first:last] = b"\1" * (last - first)
            if target is None:
                doubted.update(word.key for word in phrase.words)
            else:
                speakers.update(word.key for word in phrase.words if judge.is_label(start))
                yield from _in_place_of(layout, start, end, guard.escaped(target.new, start))
    if layout.counts_tokens:
        return
    page, places = shown(Prose(layout.text)), Places(layout.text, (layout.markup or Markup()).language)
    is_judged = page.text == layout.as_read.text and not layout.labels
    for titles, words, (target, *others), is_exact in (
        judge.phrases if is_judged else targets.phrases(page.text)
    ):
        is_titled = bool(titles) and titles[-1].key in target.titles
        start, end = (titles[-1] if is_titled else words[0]).start, words[-1].end
        if others or (titles and target.titles and not is_titled) or _AFTER_ADDRESS.match(page.text, end):
            continue
        if not (is_titled or (is_exact and any(word.joint in " ," for word in words[1:]))):
            is_whole = page.text[start:end] == target.given and words[0].key not in doubted
            is_voice = words[0].key in speakers and page.text[end : end + 1] == ">"
            is_full = len(words) > 2 and words[0].written.istitle()
            is_address = _IN_ADDRESS.match(page.text, max(start - 1, 0)) or _IN_ADDRESS.match(
                page.text, end - 1
            )
            if is_address or not (is_whole or is_voice or is_full):
                continue
        start, end = place_in_text(page, start, end)
        if 1 not in judged[start:end]:
            yield from places.edits(start, end, target.new)


def renamed(layout: Layout, clusters: list[Cluster], names: Mapping[Any, str]) -> Renamed:
    if not isinstance(names, Mapping):
        raise UsageError(
            f'rename takes a dictionary such as {{"Ann Berg": "P1"}}, not {type(names).__name__}.'
        )
    if not names:
        return Renamed(layout.text, [])
    targets, kept, added, position = Targets(names, clusters), [], [], 0
    for start, end, new in sorted(_edits(layout, targets)):
        if start >= position:
            kept.append(layout.text[position:start])
            added.append(new)
            position = end
    pairs = list(zip([*kept, layout.text[position:]], [*added, ""], strict=True))
    without_new = "".join(old + "\0" * len(new) for old, new in pairs)
    return Renamed("".join(old + new for old, new in pairs), spans_of(targets.sought, without_new))
