"""What the targets share."""

import itertools
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar

from fastcoref import Resolution, Resolver, entities, load

STORY = (
    "Dr. Mary O'Neil and her brother John founded the National Water Board (NWB) in New York in 1999. "
    "“I can't sell it,” she told him. He said that the NWB's two directors, who lost their keys, were gonna "
    "leave at 7pm.\n\nMr. Smith, a non-smoker, blamed himself. The board paid Smith $1,250, and it closed."
)

VALUES = [
    *rb'null true 0 1 2 -1 1.5 1e999 NaN 1-9 0.1 "" "\u0000" "\ud800" [] [[]] [[""]] {} {"":{}} [-1]'.split(),
    *rb'text sentences clusters speakers part id "text" "id" _ - ( ) (1 1) (e1) [2/2] = =1 | # " , ;'.split(),
    *(b"", b" ", b"\t", b"\n", b"\r", b"\0", b"\x1a", b"\xff", *(c.encode() for c in "\ufeff\x85\u2028²٣")),
    *(b"9" * 30, b"9" * 5000, b"a" * 300, b"[" * 99 + b"]" * 99, b"[" * 2000),
]
# What an edit can replace: a word, a JSON value, a cell, a line, or a byte.
_UNITS = [rb"\w+", rb'"[^"]*"|\[[^][]*\]|\{[^{}]*\}|[0-9]+', rb"[^\t\n]+", rb".*\n", rb"(?s)."]

_Option = TypeVar("_Option")


class Choices:
    """Reads an input as a series of choices. Past its end, each is the first option."""

    def __init__(self, data: bytes) -> None:
        self.rest = data

    def take(self, size: int) -> bytes:
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken.ljust(size, b"\0")

    def below(self, limit: int) -> int:
        return int.from_bytes(self.take(((limit - 1).bit_length() + 7) // 8), "little") % limit

    def pick(self, options: Sequence[_Option]) -> _Option:
        return options[self.below(len(options))]


def edited(content: bytes, choices: Choices) -> bytes:
    """Replace whole words, values and lines, which changes to single bytes seldom do."""
    for _ in range(min(len(choices.rest) // 5, 6)):
        units, place = list(re.finditer(choices.pick(_UNITS), content)), choices.below(2**16)
        if units:
            unit, other = units[place % len(units)], units[place // 7 % len(units)]
            value = choices.pick(VALUES)
            value = choices.pick(
                [value, value, value, other[0], unit[0] * 2, unit[0] + value, value + unit[0]]
            )
            content = content[: unit.start()] + value + content[unit.end() :]
    return content


@cache
def loaded(model: str = "ontogum", method: str = "joint") -> Resolver:
    return load(model, method=method)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="fastcoref-fuzz-") as name:
        yield Path(name)


def check_uses(result: Resolution) -> None:
    """What is computed on demand."""
    text, made = result.text, result.replacements(min_confidence=0, nominals=True, persons=True)
    rewritten = result.rewrite(min_confidence=0, nominals=True, persons=True)
    assert all(rewritten[own.new_start : own.new_end] == own.text for own in made)
    assert all(own.text == text[own.start : own.end] for own in result.quotations)
    passages, layout = result.passages(7, 2, min_confidence=0), result._layout
    may_have_furniture = any(
        own in text.lower() for own in ("<nav", "<menu", "<search", "<header", "<footer", "role")
    )
    colons = {end - 1 for _, end in layout.labels}  # each stands for whatever follows a speaker's name
    for token, (start, end) in enumerate(
        zip(layout.token_starts.tolist(), layout.token_ends.tolist(), strict=True)
    ):
        cover = [own for own in passages if own.start <= end and start <= own.end]
        is_kept = any(own.start <= start and end <= own.end for own in cover) or (
            len(text[start:end].split()) > 1  # a word that is joined over an ignored span may be cut there
            and all(any(own.start <= at < own.end for own in cover) for at in (start, end - 1))
        )
        assert is_kept or may_have_furniture or token in colons
    renamed = result.rename(dict.fromkeys(result.clusters[:3], "P"))
    assert all(0 <= start < end <= len(renamed.text) for start, end in renamed.leftovers)
    assert all(own["name"] for own in entities([result]))


def check_result(result: Resolution) -> None:
    """What holds for any text and any model."""
    text, tokens = result.text, result.tokens
    assert list(itertools.chain(*result.sentences)) == tokens
    spans = list(itertools.chain(*result.spans()))
    assert len(set(spans)) == len(spans)
    rows = result.to_records()
    for number, row in enumerate(rows):
        assert 0 <= row["start"] <= row["head_start"] < row["head_end"] <= row["end"] <= len(text)
        if result._layout.prose is None:
            assert row["text"].startswith(tokens[row["token_start"]])
            assert row["text"].endswith(tokens[row["token_end"] - 1])
        if row["antecedent"] is not None:
            assert row["antecedent"] != number
            assert rows[row["antecedent"]]["cluster"] == row["cluster"]
