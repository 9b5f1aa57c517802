"""The command on many records of 12 words, with one worker and with two, by the clock."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from tables import print_table

import fastcoref

WORDS_A_RECORD = 12
N_PAIRS = 3


def write_records(data: Path, path: Path, count: int) -> None:
    files = sorted((data / "wikipedia" / "articles").glob("*.jsonl.gz"))
    words = (
        word for file in files for article in fastcoref.read(file) for word in (article.text or "").split()
    )
    texts = (" ".join(islice(words, WORDS_A_RECORD)) for _ in range(count))
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")


def timed(path: Path, model: str, workers: int) -> tuple[float, bytes]:
    command = [
        sys.executable,
        "-m",
        "fastcoref",
        "resolve",
        path,
        "--model",
        model,
        "--workers",
        str(workers),
    ]
    start = time.perf_counter()
    output = subprocess.run(command, check=True, capture_output=True).stdout
    return time.perf_counter() - start, output


def row(path: Path, model: str, count: int) -> list[str]:
    seconds, ratios = [], []
    for _ in range(N_PAIRS):
        (alone, expected), (shared, output) = (timed(path, model, workers) for workers in (1, 2))
        if output != expected or output.count(b"\n") != count or b"[[[" not in output:
            raise SystemExit("The two runs gave different records, or no clusters: the timing means nothing.")
        seconds.append(alone)
        ratios.append(alone / shared)
    return [
        model,
        f"{count / statistics.median(seconds):,.0f}",
        ", ".join(f"{ratio:.2f}" for ratio in ratios),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--model", nargs="+", default=["ontogum"])
    parser.add_argument("--records", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_records(arguments.data, path := Path(folder, "records.jsonl"), arguments.records)
        print_table(
            f"{arguments.records:,} records of {WORDS_A_RECORD} words",
            "Model | Records a second, one worker | Two workers over one, in each pair of runs",
            [row(path, model, arguments.records) for model in arguments.model],
        )


if __name__ == "__main__":
    main()
