"""Follow-up questions to learn from: CANARD's dialogues, each with what its rewritten questions tell."""

import gzip
import json
import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fastcoref._answers.rewriting.sources import survey
from fastcoref._document import Document, Span
from fastcoref._engine.model import Model
from fastcoref._mentions import Mention
from fastcoref._reading.chats import chat_of
from fastcoref._resolver.request import Request
from fastcoref._util.arrays import Array

CALIBRATING = 5  # of the first half's dialogues, each fifth is kept from the students
OPENINGS = ("Tell me about {}.", "I have a question about {}.", "What do you know about {}?", "{}")

_WORD = re.compile(r"\w+(?:[.&-]\w+)*")
_POINTS_BACK = re.compile(r"(?i)it|its|they|them|their|he|him|his|she|her")
_LEFT_OUT = frozenset(["s", "the", "a", "an"])


class Dialogue(NamedTuple):
    document: Document
    links: list[tuple[Span, Span]]  # what a question's pronoun stands for, and the pronoun
    last_question: int  # its first character


def halves(path: Path) -> tuple[list[list[dict[str, Any]]], list[list[dict[str, Any]]]]:
    """The rows of each dialogue. The second half is only for measuring."""
    rows = json.loads(gzip.decompress(path.read_bytes()))
    dialogues = [list(own) for _, own in groupby(rows, itemgetter("QuAC_dialog_id"))]
    return dialogues[: len(dialogues) // 2], dialogues[len(dialogues) // 2 :]


def _meanings(question: str, rewritten: str) -> Iterator[tuple[Span, list[str]]]:
    """Each pronoun that the rewritten question replaces, and its new words."""
    places, words = list(_WORD.finditer(question)), _WORD.findall(rewritten)
    matcher = SequenceMatcher(None, [own[0].lower() for own in places], [own.lower() for own in words], False)
    for change, first, last, start, end in matcher.get_opcodes():
        new = [word for word in words[start:end] if word.lower() not in _LEFT_OUT]
        if change == "replace" and new and last - first == 1 and _POINTS_BACK.fullmatch(places[first][0]):
            yield places[first].span(), new


def _first_use(words: list[str], text: str) -> Span | None:
    """Of the whole phrase, or else of its last word where that is a name."""
    for own in (words, words[-1:] if words[-1].istitle() else words):
        if found := re.search(r"(?i)\b" + r"\W{1,3}(?:the |s )?".join(map(re.escape, own)) + r"\b", text):
            return found.span()
    return None


def dialogue_of(rows: list[dict[str, Any]], *, answers: bool) -> Dialogue:
    """Without `answers` it has what a search box sees: the questions, of which the first stands alone."""
    title, turns = rows[-1]["History"][0], [*rows[-1]["History"][2:], rows[-1]["Question"]]
    if answers:
        contents = [
            (0, OPENINGS[len(title) % len(OPENINGS)].format(title)),
            *((n % 2, own) for n, own in enumerate(turns)),
        ]
    else:
        contents = [(0, rows[0]["Rewrite"]), *((0, row["Question"]) for row in rows[1:])]
    document, last = chat_of(
        [{"role": ("user", "assistant")[side], "content": own} for side, own in contents]
    )
    text, links, done = document.text or "", [], 0
    for row in rows:
        if (place := text.find(row["Question"], done)) >= 0:
            done = place + len(row["Question"])
            for (start, end), words in _meanings(row["Question"], row["Rewrite"]):
                if source := _first_use(words, text[:place]):
                    links.append((source, (place + start, place + end)))
    return Dialogue(document, links, last)


def dialogues(path: Path, *, calibrating: bool) -> Iterator[Dialogue]:
    """Each whole, for the students; or the others, cut after each of their questions."""
    for number, rows in enumerate(halves(path)[0]):
        if (number % CALIBRATING == 0) == calibrating:
            for end in range(1, len(rows) + 1) if calibrating else [len(rows)]:
                yield from (dialogue_of(rows[:end], answers=answers) for answers in (True, False))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower())) - _LEFT_OUT


def options_of(model: Model, questions: Iterable[Dialogue]) -> Iterator[Array]:
    """For the last question's pronouns: an option's features, and whether it has a word of the meaning."""
    for document, links, last_question in questions:
        if meanings := {pronoun: source for source, pronoun in links if pronoun[0] >= last_question}:
            result = Request(model, 0.0).resolve(document)
            layout, rows = result._layout, result._rows
            options, features = survey(layout, rows, result.clusters, nominals=False, short_names=False)
            for (row, source, _), own in zip(options.tolist(), features, strict=True):
                pronoun = Mention(layout, rows, row)
                if meaning := meanings.get((pronoun.start, pronoun.end)):
                    given = _words(Mention(layout, rows, source).text)
                    yield np.append(own, not given.isdisjoint(_words(result.text[slice(*meaning)])))
