"""The speed of each call on a result, from raw text, as a share of that of `spans()` in the same run."""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from tables import print_table

import fastcoref

ARTICLES_A_TURN = 40
CALLS: dict[str, Callable[[fastcoref.Resolution], object]] = {
    "spans()": lambda result: result.spans(),
    "Cluster.name": lambda result: [cluster.name for cluster in result.clusters],
    "rewrite()": lambda result: result.rewrite(),
    "rewrite(persons=True)": lambda result: result.rewrite(persons=True),
    "passages()": lambda result: result.passages(),
    "quotations": lambda result: result.quotations,
    "split_antecedents": lambda result: result.split_antecedents,
    "rename()": lambda result: result.rename(
        dict.fromkeys(filter(lambda own: own.name, result.clusters[:1]), "P1")
    ),
    "to_records()": lambda result: result.to_records(),
    "to_dict(details=True)": lambda result: result.to_dict(details=True),
    "to_document()": lambda result: result.to_document(),
    "entities()": lambda result: fastcoref.entities([result]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--model", default="ontogum")
    parser.add_argument("--articles", type=int, default=2000, metavar="N")
    arguments = parser.parse_args()
    articles = fastcoref.read(arguments.data / "wikipedia/articles/part-01.jsonl.gz")
    texts, resolver = [own.text for own in articles][: arguments.articles], fastcoref.load(arguments.model)

    first, process = resolver.resolve(texts[0]), psutil.Process()
    before = process.memory_info().rss
    first.rewrite()
    print(f"The first rewrite adds {(process.memory_info().rss - before) / 1e6:.1f} MB.")

    seconds, n_turns = dict.fromkeys(CALLS, 0.0), len(texts) // ARTICLES_A_TURN
    for call in CALLS.values():
        call(first)
    for turn in range(n_turns):
        for name in random.Random(turn).sample(list(CALLS), len(CALLS)):
            start = time.process_time()
            for text in texts[turn::n_turns]:
                CALLS[name](resolver.resolve(text))
            seconds[name] += time.process_time() - start
    rows = ([f"`{name}`", seconds["spans()"] / own] for name, own in seconds.items())
    print_table(f"{len(texts):,} Wikipedia articles", "Call | % of the speed of `spans()`", rows)


if __name__ == "__main__":
    main()
