"""Words a second on one core, from raw text to spans, beside spaCy's en_core_web_sm in the same run.

The two take turns over slices of the articles, so that a busy machine slows both alike. Times are CPU time.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import spacy
from threadpoolctl import threadpool_limits

import fastcoref

N_ROUNDS = 5
PEER_SHARE = 10  # spaCy reads every tenth article, which already takes it longer than all of them take us


def read_articles(data: Path) -> list[str]:
    return [document.text or "" for document in fastcoref.read(data / "wikipedia/articles/part-00.jsonl.gz")]


def words_per_second(count_findings: Callable[[Sequence[str]], int], texts: Sequence[str]) -> float:
    start = time.process_time()
    n_findings = count_findings(texts)
    seconds = time.process_time() - start
    if n_findings < len(texts):
        raise SystemExit(f"Only {n_findings} findings in {len(texts)} articles: the timing means nothing.")
    return sum(len(text.split()) for text in texts) / seconds


def compare(texts: Sequence[str], model: str, methods: Sequence[str]) -> dict[str, list[float]]:
    """Each system's words a second in each round."""
    nlp = spacy.load("en_core_web_sm")

    def count_entities(batch: Sequence[str]) -> int:
        return sum(len(doc.ents) for doc in nlp.pipe(batch, batch_size=32))

    def cluster_counter(method: str) -> Callable[[Sequence[str]], int]:
        resolver = fastcoref.load(model, method=method)
        return lambda batch: sum(len(resolver.resolve(text).spans()) for text in batch)

    systems = {"spaCy": count_entities} | {method: cluster_counter(method) for method in methods}
    speeds: dict[str, list[float]] = {name: [] for name in systems}
    with threadpool_limits(1):
        for system in systems.values():
            system(texts[:5])
        for number in range(N_ROUNDS):
            batch = texts[number::N_ROUNDS]
            for name, system in systems.items():
                speeds[name].append(
                    words_per_second(system, batch[::PEER_SHARE] if name == "spaCy" else batch)
                )
    return speeds


def report(speeds: dict[str, list[float]]) -> None:
    print("| System | Words a second | Times spaCy: median (least to most) |\n|---|---|---|")
    for name, own in speeds.items():
        ratios = [speed / peer for speed, peer in zip(own, speeds["spaCy"], strict=True)]
        spread = f"{statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
        print(f"| {name} | {statistics.median(own):,.0f} | {spread} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--method", nargs="+", default=["joint"])
    parser.add_argument("--model", default="ontogum")
    arguments = parser.parse_args()
    texts = read_articles(arguments.data)
    n_words = sum(len(text.split()) for text in texts)
    print(f"{len(texts):,} articles, {n_words:,} words; spaCy {spacy.__version__}\n")
    report(compare(texts, arguments.model, arguments.method))


if __name__ == "__main__":
    main()
