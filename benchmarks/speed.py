"""Words a second on one core, from raw text to spans, beside spaCy's en_core_web_sm in the same run.

The two take turns of a fraction of a second, so that a drifting machine slows both alike. Times are CPU time.
"""

import argparse
import random
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from tables import print_table
from threadpoolctl import threadpool_limits

import fastcoref

PEER = "spaCy"
ARTICLES_A_TURN = 40
PEER_SHARE = 10  # spaCy reads every tenth article, which already takes it longer than all of them take us


class Turn(NamedTuple):
    words: int
    seconds: float


def read_articles(data: Path) -> list[str]:
    return [document.text or "" for document in fastcoref.read(data / "wikipedia/articles/part-00.jsonl.gz")]


def take_turn(count_findings: Callable[[Sequence[str]], int], texts: Sequence[str]) -> Turn:
    start = time.process_time()
    n_findings = count_findings(texts)
    seconds = time.process_time() - start
    if n_findings < len(texts):
        raise SystemExit(f"Only {n_findings} findings in {len(texts)} articles: the timing means nothing.")
    return Turn(sum(len(text.split()) for text in texts), seconds)


def compare(texts: Sequence[str], resolvers: Mapping[str, fastcoref.Resolver]) -> dict[str, list[Turn]]:
    nlp = spacy.load("en_core_web_sm")

    def count_entities(batch: Sequence[str]) -> int:
        return sum(len(doc.ents) for doc in nlp.pipe(batch))

    def cluster_counter(resolver: fastcoref.Resolver) -> Callable[[Sequence[str]], int]:
        return lambda batch: sum(len(resolver.resolve(text).spans()) for text in batch)

    systems = {PEER: count_entities} | {name: cluster_counter(own) for name, own in resolvers.items()}
    names, n_rounds = list(systems), max(len(texts) // ARTICLES_A_TURN, 1)
    turns: dict[str, list[Turn]] = {name: [] for name in names}
    for system in systems.values():
        system(texts[:5])
    with threadpool_limits(1):  # after the warm-up, which may load another BLAS
        for number in range(n_rounds):
            batch = texts[number::n_rounds]
            # Whoever follows spaCy finds the caches cold, so the order changes.
            for name in random.Random(number).sample(names, len(names)):
                turns[name].append(take_turn(systems[name], batch[::PEER_SHARE] if name == PEER else batch))
    return turns


def words_per_second(*turns: Turn) -> float:
    return sum(turn.words for turn in turns) / sum(turn.seconds for turn in turns)


def times_peer(turns: dict[str, list[Turn]], name: str) -> float:
    """By the total words and the total times."""
    return words_per_second(*turns[name]) / words_per_second(*turns[PEER])


def report(turns: dict[str, list[Turn]]) -> None:
    def row(name: str) -> list[str]:
        rounds = zip(turns[name], turns[PEER], strict=True)
        ratios = [words_per_second(own) / words_per_second(peer) for own, peer in rounds]
        spread = "{:.1f} ({:.1f} to {:.1f})".format(*np.percentile(ratios, (50, 10, 90)))
        return [name, f"{words_per_second(*turns[name]):,.0f}", f"{times_peer(turns, name):.1f}", spread]

    n_words = max(sum(turn.words for turn in own) for own in turns.values())
    print_table(
        f"Speed on {n_words:,} words in {len(turns[PEER])} rounds, beside spaCy {spacy.__version__}",
        "System | Words a second | Times spaCy, in total | By round: median (10th to 90th percentile)",
        map(row, turns),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--method", default="joint")
    parser.add_argument("--model", nargs="+", default=["ontogum"])
    parser.add_argument("--articles", type=int, metavar="N", help="read only the first N")
    arguments = parser.parse_args()
    resolvers = {model: fastcoref.load(model, method=arguments.method) for model in arguments.model}
    report(compare(read_articles(arguments.data)[: arguments.articles], resolvers))


if __name__ == "__main__":
    main()
