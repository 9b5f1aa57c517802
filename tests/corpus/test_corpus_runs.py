"""Runs of plain records give what their records give one by one."""

import bz2
import gzip
import json
import lzma
import random
import sys
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fastcoref._util import compression
from fastcoref.corpus import _engines, _runs
from fastcoref.corpus._job import Job
from fastcoref.formats import _parquet

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TEXT = "Mrs. Okafor repaired her bicycle."
TEXTS = [
    TEXT,
    "",
    "Zoë 😀 lost her key.\u2028\x9b",
    "Ann: I left.\nBo: You did?\nAnn: I did.",
    f"{TEXT} " * 40,
]
FIELDS = [
    '"id": 7',
    '"id": "a"',
    '"id": null',
    '"doc_key": ""',
    '"part": 2',
    '"n": NaN',
    '"n": 1.10',
    '"error": "x"',
]
FIELDS += ['"coref_clusters": []', '"x": {"clusters": "\\ud800\\n"}', '"n": 0.12345678901234567890123']
NOT_PLAIN = ['"clusters": 3', '"resolved_text": "a"', '"read_as": {"markup": "html"}', '"text": 3', '"a"']
NOT_PLAIN += ['"genders": {"Okafor": "male"}', '"sentences": [["a"]]', '"mentions": []']


@pytest.fixture
def both_ways(run, monkeypatch):
    """Gives how many runs were answered whole."""
    whole = []
    for kind in (_runs.LinesRun, _runs.ParquetRun):
        monkeypatch.setattr(
            kind, "content", lambda run, content=kind.content: (content(run), whole.append(1))[0]
        )
    monkeypatch.setattr(_engines, "THREAD_BATCH_CHARACTERS", 3000)
    monkeypatch.setattr(_parquet, "_BATCH_ROWS", 5)

    def compare(output, read, *arguments):
        def outcome():
            done = run("resolve", *arguments, "-o", output, "--workers", "2", "--summary", "-")
            rejects = Path(f"{output}.rejects")
            counts = done.records[0]["resolved"], done.records[0]["failed"]
            return done.status, done.err, counts, read(Path(output)), rejects.exists() and rejects.read_text()

        in_runs = outcome()
        monkeypatch.setattr(Job, "adds_only_clusters", False)
        assert in_runs == outcome()
        return len(whole)

    return compare


@pytest.mark.parametrize(
    ("output", "flags"), [("out.jsonl", []), ("out.json", []), ("out.jsonl", ["--model", "gum"])]
)
def test_lines(both_ways, save, output, flags):
    chance, lines = random.Random(3), []
    for _ in range(300):
        members = [f'"text": {json.dumps(chance.choice(TEXTS))}', *chance.sample(FIELDS, chance.randrange(4))]
        chance.shuffle(members)
        members += [chance.choice(NOT_PLAIN)] * (chance.random() < 0.1)
        lines.append("{" + ", ".join(members) + "}")
    assert both_ways(output, Path.read_bytes, save("in.jsonl", *lines), *flags) > 10


def table_of(path):
    table = pq.read_table(path)
    return table.schema, table.drop_columns("when").to_pylist(), table["when"].cast(pa.int64()).to_pylist()


@pytest.mark.parametrize(
    ("kind", "before", "flags"),
    [
        (pa.string(), [], []),
        (pa.large_string(), [], ["--model", "gum"]),
        (pa.string_view(), [], []),
        (pa.string(), ["a.jsonl"], ["--to", "parquet"]),
    ],
)
def test_parquet(both_ways, save, kind, before, flags):
    save("a.jsonl", {"text": TEXT, "other": 1})
    texts = [own.encode() for own in TEXTS] * 8
    texts[7], texts[21] = None, b"\xff"
    columns = {
        "text": pa.array(texts).view(pa.string()).cast(kind),
        "when": pa.array(range(0, 40_000, 1000), pa.timestamp("ns")),
        "price": [Decimal("1.10")] * 40,
        "kind": pa.array(["a", "b"] * 20).dictionary_encode(),
    }
    pq.write_table(pa.table(columns, metadata={"mine": "kept"}), "in.parquet")
    assert both_ways("out.parquet", table_of, *before, "in.parquet", *flags) == 6


def test_each_row_of_a_run_that_does_not_fit_the_output_is_rejected(run, save):
    pq.write_table(pa.table({"text": [TEXT] * 2, "n": [1, 2]}), "a.parquet")
    pq.write_table(pa.table({"text": [TEXT] * 3, "n": list("xyz")}), "b.parquet")
    assert "2 resolved, 3 failed" in run("resolve", "a.parquet", "b.parquet", "-o", "out.parquet").err
    rejects = map(json.loads, Path("out.parquet.rejects").read_text().splitlines())
    assert [(own["line"], json.loads(own["record"])["n"]) for own in rejects] == [
        (1, "x"),
        (2, "y"),
        (3, "z"),
    ]


@pytest.mark.parametrize("step", ["__init__", "score", "content"])
def test_a_run_that_does_not_fit_in_memory_is_taken_apart(run, save, monkeypatch, step):
    def starved(*_):
        raise MemoryError

    expected = run("resolve", save("in.jsonl", *[{"text": TEXT}] * 3))
    monkeypatch.setattr(_runs.LinesRun, step, starved)
    assert run("resolve", "in.jsonl") == expected and len(expected.records) == 3


@pytest.mark.parametrize(("ending", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)])
def test_an_output_of_many_blocks_is_read_whole(run, save, monkeypatch, ending, codec):
    monkeypatch.setattr(compression, "BLOCK", 1000)
    monkeypatch.setattr(_engines, "THREAD_BATCH_CHARACTERS", 1000)
    expected = run("resolve", save("in.jsonl", *({"id": n, "text": TEXT} for n in range(100)))).out.encode()
    packed = set()
    for workers in "13":
        assert run("resolve", "in.jsonl", "-o", f"out.jsonl.{ending}", "--workers", workers).status == 0
        packed.add(Path(f"out.jsonl.{ending}").read_bytes())
    [content] = packed
    assert codec.decompress(content) == expected and content.count(content[:4]) > 5
    assert run("resolve", f"out.jsonl.{ending}").out.encode() == expected
