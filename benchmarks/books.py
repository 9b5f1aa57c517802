"""What a long document costs: memory and speed on a novel, and how CPU time grows with length."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import fastcoref

NOVEL = "litbank/original/766_david_copperfield.txt"
N_WORDS = 35_000  # in the shorter text of each pair
N_ROUNDS = 3


def seconds(resolver: fastcoref.Resolver, texts: Sequence[str]) -> float:
    start = time.process_time()
    n_clusters = sum(len(resolver.resolve(text).spans()) for text in texts)
    if not n_clusters:
        raise SystemExit("No clusters were found: the timing means nothing.")
    return time.process_time() - start


def best_seconds(resolver: fastcoref.Resolver, *batches: Sequence[str]) -> list[float]:
    """The batches take turns, so that a busy machine slows them alike."""
    rounds = [[seconds(resolver, batch) for batch in batches] for _ in range(N_ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def n_words(texts: Sequence[str]) -> int:
    return sum(len(text.split()) for text in texts)


def peak_megabytes(path: Path, method: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = ["resolve", str(path), "--method", method, "-o", str(Path(folder, "novel.jsonl"))]
        subprocess.run([sys.executable, "-m", "fastcoref", *command], check=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000


def hard_texts(novel: str) -> dict[str, str]:
    def repeated(unit: str) -> str:
        return unit * (N_WORDS // len(unit.split()))

    opening = novel.split()[:N_WORDS]
    return {
        "The novel's opening": " ".join(opening) + " ",
        "One name": repeated("Mary Smith, "),
        "One name in sentences": repeated("Mary Smith left. "),
        "Only pronouns": repeated("he she it they him her them "),
        "No punctuation": " ".join("".join(filter(str.isalpha, word)) for word in opening) + " ",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--method", default="joint")
    arguments = parser.parse_args()
    print(f"Peak memory of the command: {peak_megabytes(arguments.data / NOVEL, arguments.method):.0f} MB")

    resolver, novel = fastcoref.load(method=arguments.method), fastcoref.read_text(arguments.data / NOVEL)
    documents = fastcoref.read(arguments.data / "wikipedia/articles/part-00.jsonl.gz")
    articles = [document.text or "" for document in documents][::3]
    on_novel, on_articles = best_seconds(resolver, [novel], articles)
    share = n_words([novel]) / on_novel / (n_words(articles) / on_articles)
    print(
        f"The novel: {n_words([novel]):,} words in {on_novel:.1f} s, {share:.0%} of the speed on articles\n"
    )

    print("| Text | Time for ten times the text |\n|---|---|")
    for name, text in hard_texts(novel).items():
        short, long = best_seconds(resolver, [text], [text * 10])
        print(f"| {name} | {long / short:.1f} times |")


if __name__ == "__main__":
    main()
