"""The start-up time and peak memory of `fastcoref resolve`, on Linux or macOS."""

import json
import statistics
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

from tables import print_table

import fastcoref

SENTENCE = "Mrs. Okafor repaired her bicycle."
N_STARTS = 7
CHECKED_SHARE = 20  # the clusters of every twentieth text are compared with the library's
# A child's peak starts at its parent's size, so the parent must be small.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float  # by the clock
    megabytes: float


def run_command(texts: Sequence[str], resolver: fastcoref.Resolver) -> Cost:
    command = [sys.executable, "-m", "fastcoref", "resolve", "--from", "jsonl", "--workers", "1"]
    command += ["--model", resolver.info["model"], "--method", resolver.info["method"]]
    records = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
    output = subprocess.check_output([sys.executable, "-c", LAUNCHER, *command], input=records)
    *lines, measures = output.splitlines()
    found = [json.loads(line)["clusters"] for line in lines[::CHECKED_SHARE]]
    expected = [resolver.resolve(text).to_dict()["clusters"] for text in texts[::CHECKED_SHARE]]
    if len(lines) != len(texts) or found != expected or not any(found):
        raise SystemExit("The command gave other clusters than the library, or none: the costs mean nothing.")
    seconds, peak = map(float, measures.split())
    return Cost(seconds, peak * RSS_UNIT / 1e6)


def report_costs(texts: Sequence[str], resolvers: dict[str, fastcoref.Resolver]) -> None:
    def row(name: str) -> list[str]:
        seconds, peaks = zip(
            *(run_command([SENTENCE], resolvers[name]) for _ in range(N_STARTS)), strict=True
        )
        start_up = f"{statistics.median(seconds):.2f} ({min(seconds):.2f} to {max(seconds):.2f})"
        return [name, start_up, f"{max(peaks):.0f}", f"{run_command(texts, resolvers[name]).megabytes:.0f}"]

    print_table(
        "The command, with one worker",
        f"Method | Seconds for one sentence: median of {N_STARTS} (range) | Peak MB, one sentence | "
        f"Peak MB, {len(texts):,} articles",
        map(row, resolvers),
    )
