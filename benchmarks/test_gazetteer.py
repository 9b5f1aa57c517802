"""The gazetteer of Wikipedia's titles against a Python set: `pytest benchmarks/test_gazetteer.py -s`."""

import gzip
import random
import re
import subprocess
import sys
from itertools import islice

import pytest

from fastcoref._store.gazetteer import build_gazetteer, open_gazetteer

BATCH = 1_000_000
UNTIMED_TITLES = 200_000
# A child's ru_maxrss can be its parent's, so the child reads its own peak.
BUILD_AND_REPORT = """
import sys
from fastcoref._store.gazetteer import build_gazetteer
print(build_gazetteer(*sys.argv[1:]))
if sys.platform == "linux":
    print(*(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def read_titles(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return lines.read().split()


@pytest.fixture(scope="module")
def title_list(data, pytestconfig, tmp_path_factory):
    """All of Wikipedia's, but only the first few when nothing is timed."""
    whole = data / "wikipedia" / "titles.txt.gz"
    if not pytestconfig.getoption("benchmark_disable"):
        return whole
    part = tmp_path_factory.mktemp("titles") / whole.name
    with gzip.open(whole) as lines:
        part.write_bytes(gzip.compress(b"".join(islice(lines, UNTIMED_TITLES)), 1))
    return part


@pytest.fixture(scope="module")
def titles(title_list):
    return read_titles(title_list)


@pytest.fixture(scope="module")
def title_set(titles):
    return set(titles)


@pytest.fixture(scope="module")
def compiled(title_list, tmp_path_factory):
    path = tmp_path_factory.mktemp("gazetteer") / "wikipedia.gazetteer"
    build_gazetteer(title_list, path)
    return path


@pytest.fixture(scope="module")
def non_titles(titles, title_set):
    """Titles with one letter changed. All are plain words, which no other spelling of a title can match."""
    chance, plain, found = random.Random(0), re.compile(r"[a-z]+(_[a-z]+)*"), {}
    while len(found) < min(BATCH, len(titles)):
        title = chance.choice(titles)
        place = chance.randrange(len(title))
        changed = title[:place] + chance.choice("abcdefghijklmnopqrstuvwxyz") + title[place + 1 :]
        if changed not in title_set and plain.fullmatch(changed):
            found[changed] = None
    spaced = {re.sub("_+", "_", title).strip("_") for title in titles if "__" in f"_{title}_"}
    assert spaced.isdisjoint(found)
    return list(found)


@pytest.fixture(scope="module")
def batch(titles, non_titles):
    """Titles and non-titles, half and half, and the right answers."""
    chance, half = random.Random(1), len(non_titles) // 2
    cases = [(title, True) for title in chance.sample(titles, half)]
    cases += [(string, False) for string in non_titles[:half]]
    chance.shuffle(cases)
    return "\n".join(string for string, _ in cases), [answer for _, answer in cases]


@pytest.mark.benchmark(group="build from gzip")
def test_build(benchmark, title_list, titles, compiled, tmp_path):
    command = [sys.executable, "-c", BUILD_AND_REPORT, title_list, tmp_path / "built"]
    n_titles, *peak_kib = map(int, benchmark.pedantic(subprocess.check_output, (command,), rounds=3).split())
    print(f"\n{n_titles:,} titles; peak memory {[round(kib * 1024 / 1e6) for kib in peak_kib]} MB")
    assert n_titles == len(titles)
    assert (tmp_path / "built").read_bytes() == compiled.read_bytes()
    assert all(kib * 1024 <= 1e9 for kib in peak_kib)
    assert benchmark.disabled or benchmark.stats["median"] <= 10


@pytest.mark.benchmark(group="build from gzip")
def test_build_of_a_set(benchmark, title_list, compiled, titles):
    built = benchmark.pedantic(lambda: set(read_titles(title_list)), rounds=3)
    assert len(built) == len(titles) and open_gazetteer(compiled).contains_many(list(built)).all()


def test_open(benchmark, titles, compiled):
    assert benchmark(lambda: open_gazetteer(compiled).contains_many(titles[-1:])).all()
    assert benchmark.disabled or benchmark.stats["median"] < 0.05


@pytest.mark.benchmark(group="a million strings")
@pytest.mark.parametrize("strings", ["new", "seen before"])
@pytest.mark.parametrize("table", ["gazetteer", "set"])
def test_look_up(benchmark, compiled, title_set, batch, table, strings):
    """A string remembers its Python hash, which helps the set from the second time on."""
    lines, answers = batch
    look_up = {
        "gazetteer": open_gazetteer(compiled).contains_many,
        "set": lambda queries: list(map(title_set.__contains__, queries)),
    }[table]
    seen = lines.split("\n")
    found = benchmark.pedantic(
        look_up,
        setup=lambda: ((lines.split("\n") if strings == "new" else seen,), {}),
        rounds=7,
        warmup_rounds=1,
    )
    assert list(found) == answers


def test_memory(compiled, title_set):
    set_bytes = sys.getsizeof(title_set) + sum(map(sys.getsizeof, title_set))
    print(f"\ngazetteer {compiled.stat().st_size / 1e6:.0f} MB; set {set_bytes / 1e6:.0f} MB")
    assert compiled.stat().st_size <= set_bytes / 5


def test_every_title_is_found_and_nothing_else(compiled, titles, non_titles):
    gazetteer = open_gazetteer(compiled)
    assert gazetteer.contains_many(titles).all()
    assert not gazetteer.contains_many(non_titles).any()
