"""`fastcoref resolve` on the Wikipedia articles: memory, scaling, and its share of the library's speed.

It also checks that one worker, two, Ray, and a killed and resumed run write the same records. Wall times need
an idle machine with two cores. The command's times include its start. A machine's speed drifts, so for the
share of speed the library and the command take turns, file by file.
"""

import argparse
import gzip
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

WORDS_A_RECORD = 12
COMMAND = [sys.executable, "-m", "fastcoref", "resolve"]
# In a process of its own, because a child's peak memory starts from that of its parent.
LIBRARY = """
import sys, time, fastcoref
resolver = fastcoref.load()
texts = [document.text for document in fastcoref.read(sys.argv[1])]
wall, cpu = time.perf_counter(), time.process_time()
for text in texts:
    resolver.resolve(text).spans()
wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
print(sum(len(text.split()) for text in texts), wall, cpu)
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(*arguments: str | Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"The command failed with status {process.returncode}.")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def kill_and_resume(corpus: Path, output: Path, after: float) -> str:
    with subprocess.Popen([*COMMAND, corpus, "-o", output, "--workers", "2"]) as process:
        try:
            process.wait(after)
            raise SystemExit("The run ended before it could be killed.")
        except subprocess.TimeoutExpired:
            process.kill()
    summary = output.with_suffix(".json")
    measure(corpus, "-o", output, "--summary", summary)
    files = json.loads(summary.read_text())["files"]
    return f"The resumed run skipped {files['skipped']} of {files['total']} files."


def digests(folder: Path) -> dict[str, tuple[int, str]]:
    """Each file's number of records and their hash. A stray draft would show up here too."""
    found = {}
    for path in filter(Path.is_file, folder.iterdir()):
        digest, count = hashlib.sha256(), 0
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            for line in lines:
                digest.update(line)
                count += 1
        found[path.name] = count, digest.hexdigest()
    return found


def take_turns(corpus: Path, output: Path) -> tuple[int, list[tuple[Cost, Cost]]]:
    """The number of words, and what each file costs the library and the command with one worker."""
    words, turns = 0, []
    for number, path in enumerate(sorted(corpus.iterdir())):
        command = partial(measure, path, "-o", output / path.name, "--workers", "1")
        first = command() if number % 2 else None  # so that a steady drift favours neither
        count, wall, cpu = subprocess.check_output([sys.executable, "-c", LIBRARY, path]).split()
        words += int(count)
        turns.append((Cost(float(wall), float(cpu), 0), first or command()))
    return words, turns


def total(costs: Iterable[Cost]) -> Cost:
    walls, cpus, peaks = zip(*costs, strict=True)
    return Cost(sum(walls), sum(cpus), max(peaks))


def short_records(texts: Iterable[str]) -> Iterator[str]:
    words = (word for text in texts for word in text.split())
    return iter(lambda: " ".join(islice(words, WORDS_A_RECORD)), "")


def compare(files: list[Path], scratch: Path, *, plain: bool, short: bool, with_ray: bool) -> None:
    corpus = scratch / "corpus"
    corpus.mkdir()
    for path in files:
        if short:
            with gzip.open(path) as packed, (corpus / path.stem).open("w") as unpacked:
                texts = short_records(json.loads(line)["text"] for line in packed)
                unpacked.writelines(json.dumps({"text": text}) + "\n" for text in texts)
        elif plain:
            with gzip.open(path) as packed, (corpus / path.stem).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        else:
            (corpus / path.name).symlink_to(path.resolve())
    (scratch / "turns").mkdir()
    words, turns = take_turns(corpus, scratch / "turns")
    library, by_file = map(total, zip(*turns, strict=True))
    one = measure(corpus, "-o", scratch / "one", "--workers", "1")
    two = measure(corpus, "-o", scratch / "two", "--workers", "2")
    print(f"{len(files)} files, {words:,.0f} words\n")
    print("| Run | Wall seconds | CPU seconds | Words a second | Peak MB |\n|---|---|---|---|---|")
    wall, cpu, _ = library
    print(f"| `resolve(text).spans()` | {wall:.1f} | {cpu:.1f} | {words / wall:,.0f} | |")
    for name, cost in (("One worker, a run a file", by_file), ("One worker", one), ("Two workers", two)):
        print(
            f"| {name} | {cost.wall:.1f} | {cost.cpu:.1f} | {words / cost.wall:,.0f} | {cost.megabytes:.0f} |"
        )
    others = ["turns", "two", "resumed"]
    if with_ray:
        ray = measure(
            corpus, "-o", scratch / "ray", "--workers", "2", "--engine", "ray", "--address", "local"
        )
        print(f"| Ray, two workers | {ray.wall:.1f} | | {words / ray.wall:,.0f} | |")
        others.append("ray")
    shares = [alone.wall / command.wall for alone, command in turns]
    print(
        f"\nTaking turns, one worker keeps {library.wall / by_file.wall:.0%} of the library's speed "
        f"({library.cpu / by_file.cpu:.0%} by CPU time; {min(shares):.0%} to {max(shares):.0%} by file)."
    )
    print(f"Two workers are {one.wall / two.wall:.2f} times as fast as one.")
    print(kill_and_resume(corpus, scratch / "resumed", two.wall * 0.4))

    expected = digests(scratch / "one")
    n_records = sum(count for count, _ in expected.values())
    if n_records != sum(count for count, _ in digests(corpus).values()):
        raise SystemExit("The output has not one record for each of the input.")
    if differing := [name for name in others if digests(scratch / name) != expected]:
        raise SystemExit(f"These runs differ from that of one worker: {', '.join(differing)}.")
    print(f"All {len(others) + 1} runs wrote the same {n_records:,} records.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--files", type=int, metavar="N", help="use only the first N files")
    parser.add_argument("--plain", action="store_true", help="read and write without gzip")
    parser.add_argument("--short", action="store_true", help="cut the articles into records of 12 words")
    parser.add_argument("--no-ray", action="store_true", help="leave out the run on Ray")
    arguments = parser.parse_args()
    files = sorted((arguments.data / "wikipedia/articles").glob("*.jsonl.gz"))[: arguments.files]
    if not files:
        raise SystemExit(f"There are no articles in {arguments.data}/wikipedia/articles.")
    with tempfile.TemporaryDirectory() as scratch:
        compare(
            files, Path(scratch), plain=arguments.plain, short=arguments.short, with_ray=not arguments.no_ray
        )


if __name__ == "__main__":
    main()
