"""Prints samples of a corpus's entities for a reader to judge: merges, types and splits over rows."""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

import fastcoref
from fastcoref._core.marks.aliases import core_of
from fastcoref.training._encoder.corpus import PARAGRAPH, SPACE

SAMPLE, CONTEXT, MOST_SHOWN = 100, 30, 4  # entities; characters on each side; aliases or other rows

Row = dict[str, Any]


def wikipedia(data: Path) -> Iterator[str]:
    for path in sorted(data.glob("wikipedia/articles/*.jsonl.gz")):
        yield from (article.text or "" for article in fastcoref.read(path))


def news(data: Path) -> Iterator[str]:
    return pieces_of(data / "text/news.parquet")


def pieces_of(path: Path) -> Iterator[str]:
    """The file holds tokens, in the order of their sources, so it is shuffled."""
    pieces = pq.read_table(path).to_pylist()
    random.Random(0).shuffle(pieces)
    for piece in pieces:
        gaps = ("\n\n" if flags & PARAGRAPH else " " * (flags & SPACE) for flags in piece["flags"])
        yield "".join(gap + word for gap, word in zip(gaps, piece["words"].split(" "), strict=True))


def print_merges(rows: list[Row], texts: list[str], chance: random.Random) -> None:
    print("Merges: are the two uses, from different documents, of one entity?")
    for number, row in enumerate(chance.sample([own for own in rows if own["n_documents"] > 1], SAMPLE), 1):
        uses = {own["document"]: own for own in reversed(row["occurrences"])}
        shown = []
        for use in chance.sample(list(uses.values()), min(len(uses), 2)):
            text, start, end = texts[use["document"]], use["start"], use["end"]
            shown.append(
                f"{text[max(start - CONTEXT, 0) : start]}[{text[start:end]}]{text[end : end + CONTEXT]}"
            )
        print(number, *" || ".join(shown).split())


def print_most_mentioned(rows: list[Row]) -> None:
    print("The most mentioned: is the type right, and is a row that bears one of its names the same entity?")
    by_name = defaultdict(list)
    for row in rows:
        by_name[core_of(row["name"])].append(row)
    for number, row in enumerate(rows[:SAMPLE], 1):
        cores = {core_of(name) for name in (row["name"], *row["aliases"])}
        others = [own for core in cores for own in by_name[core] if own is not row]
        others.sort(key=lambda own: (-own["n_mentions"], own["name"]))
        listed = ", ".join(f"{own['name']} {own['n_mentions']}" for own in others[:MOST_SHOWN])
        aliases = "/".join(islice(row["aliases"], MOST_SHOWN))
        about = f"{number} {row['name']}: {row['type']}, {row['n_mentions']} as {aliases}"
        print(about, f"| {len(others)} other rows: {listed}" if others else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("corpus", choices=["wikipedia", "news"])
    parser.add_argument("--documents", type=int, default=2500, metavar="N")
    parser.add_argument("--slice", type=int, default=1, help="which N documents; the rules were written on 0")
    arguments = parser.parse_args()
    corpus, size = (news if arguments.corpus == "news" else wikipedia)(arguments.data), arguments.documents
    texts = list(islice(corpus, arguments.slice * size, (arguments.slice + 1) * size))
    rows = fastcoref.entities(fastcoref.load().resolve_many(texts))
    print(f"{len(texts):,} documents, {len(rows):,} entities")
    print_merges(rows, texts, random.Random(0))
    print_most_mentioned(rows)


if __name__ == "__main__":
    main()
