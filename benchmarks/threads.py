"""What a second worker adds in the library, and the share of `resolve_column`'s time that holds the GIL.

All of the time outside the driver and the tokenizer counts as held, though Arrow also lets go.
"""

import argparse
import statistics
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import pyarrow
from corpus_run import short_records
from stages import Stopwatch
from tables import print_table

import fastcoref
from fastcoref._reading.front_end import FrontEnd
from fastcoref._resolver import columns
from fastcoref._resolver.request import Request

N_ARTICLES, N_TURNS, MANY_CORES = 1500, 5, (16, 64)


def seconds(work: Callable[..., object], workers: int) -> float:
    start = time.perf_counter()
    work(workers=workers)
    return time.perf_counter() - start


def gain(work: Callable[..., object]) -> str:
    return f"{statistics.median(seconds(work, 1) / seconds(work, 2) for _ in range(N_TURNS)):.2f}"


def held_share(resolver: fastcoref.Resolver, column: pyarrow.Array) -> float:
    watch, kernel = Stopwatch(), columns.resolve_utf8

    def timed(driver, data, offsets, by_python):
        return watch.timed("free", kernel)(driver, data, offsets, watch.timed("held", by_python))

    with (
        patch.object(columns, "resolve_utf8", timed),
        patch.object(Request, "_score", watch.timed("free", Request._score)),
        patch.object(FrontEnd, "read_text", watch.timed("free", FrontEnd.read_text)),
    ):
        watch.timed("held", resolver.resolve_column)(column)
    return watch.seconds["held"] / watch.seconds.total()


def row(resolver: fastcoref.Resolver, texts: list[str]) -> list[object]:
    column = pyarrow.array(texts)
    work = partial(resolver.resolve_column, column)
    speed = sum(len(text.split()) for text in texts) / min(seconds(work, 1) for _ in range(3))
    held = held_share(resolver, column)
    many = gain(lambda workers: deque(resolver.resolve_many(texts, workers=workers), 0))
    predicted = (f"{1 / (held + (1 - held) / cores):.0f}" for cores in MANY_CORES)
    return [f"{speed:,.0f}", gain(work), many, held, *predicted]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    path = parser.parse_args().data / "wikipedia/articles/part-01.jsonl.gz"
    articles, resolver = [own.text for own in islice(fastcoref.read(path), N_ARTICLES)], fastcoref.load()
    kinds = {"Articles": articles, "12 words": list(short_records(articles))}
    print_table(
        "`resolve_column`, and two workers as a multiple of one",
        "Texts | Words a second | Two workers | With `resolve_many` | % holding the GIL | "
        + " | ".join(f"Predicted for {cores} cores" for cores in MANY_CORES),
        ([name, *row(resolver, texts)] for name, texts in kinds.items()),
    )


if __name__ == "__main__":
    main()
