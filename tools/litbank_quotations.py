"""LitBank's quotations and their speakers (Sims and Bamman 2020), over its tokens."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from rebuild_models import litbank_files

Span = tuple[int, int]


class Book(NamedTuple):
    sentences: list[list[str]]
    speakers: dict[Span, str]  # the entity that speaks each quotation
    mentions: dict[Span, str]

    def entities(self) -> dict[int, str]:
        """For each token of a mention, that of the shortest one around it."""
        longest_first = sorted(self.mentions, key=lambda span: span[0] - span[1])
        return {token: self.mentions[span] for span in longest_first for token in range(*span)}


def _rows(path: Path, kind: str) -> Iterator[list[str]]:
    lines = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return (cells[1:] for cells in lines if cells[0] == kind)


def _annotated(path: Path, spans: str, entities: str, firsts: list[int]) -> dict[Span, str]:
    owners = {name: entity for name, entity, *_ in _rows(path, entities)}
    return {
        (firsts[int(sentence)] + int(start), firsts[int(last_sentence)] + int(last) + 1): owners.get(
            name, name
        )
        for name, sentence, start, last_sentence, last, *_ in _rows(path, spans)
    }


def books(data: Path, split: str) -> Iterator[Book]:
    for path in litbank_files(data, split, "tsv", ".ann"):
        lines = path.with_suffix(".txt").read_text(encoding="utf-8").splitlines()
        sentences = [line.split() for line in lines]
        firsts = list(accumulate(map(len, sentences), initial=0))
        yield Book(
            sentences,
            _annotated(data / "litbank" / "quotations" / path.name, "QUOTE", "ATTRIB", firsts),
            _annotated(path, "MENTION", "COREF", firsts),
        )
