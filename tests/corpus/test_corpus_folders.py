"""Folders: names, refusals, shards, and resuming."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastcoref
from fastcoref._store.model_file import SHIPPED_FOLDER, model_files

TEXT = "Mrs. Okafor repaired her bicycle."
GOOD = {"text": TEXT}
SPANS = [[[0, 11], [21, 24]]]
COMMAND = [sys.executable, "-m", "fastcoref", "resolve"]


def contents(folder):
    """Every file but the record of finished ones, hidden drafts included."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and path.suffix != ".done")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def resolve(run):
    def resolve(*flags, output="out"):
        outcome = run("resolve", "in", "-o", output, "--summary", "-", *flags)
        return outcome.status, outcome.records[0]

    return resolve


def test_each_input_has_an_output_under_its_own_path(run, save):
    for name in ("a.txt", "deep/er/B.TXT", "v1.2.md", ".hidden/c.txt", "._a.txt", "logo.png"):
        save(f"in/{name}", TEXT)
    save("in/deep/d.ndjson", GOOD, GOOD)
    save("in/empty.jsonl")
    Path("in/e.txt.gz").write_bytes(gzip.compress(TEXT.encode()))
    os.symlink("..", "in/deep/loop")
    os.mkfifo("in/pipe.txt")
    outcome = run("resolve", "in", "-o", "out")
    written = contents("out")
    names = {"a.jsonl", "deep/er/B.jsonl", "v1.2.jsonl", "deep/d.ndjson", "e.jsonl.gz", "empty.jsonl"}
    assert (outcome.status, set(written)) == (0, names)
    assert json.loads(written["a.jsonl"]) == {"id": "a", "text": TEXT, "clusters": SPANS}
    assert json.loads(gzip.decompress(written["e.jsonl.gz"]))["clusters"] == SPANS
    assert "ignoring 2 of the files, such as in/logo.png" in outcome.err


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--glob *.txt", "a.jsonl x/b.jsonl x/y/c.jsonl"),
        ("--glob x/*.txt", "x/b.jsonl"),
        ("--glob x/**/*.txt", "x/b.jsonl x/y/c.jsonl"),
        ("--glob x/**", "x/b.jsonl x/y/c.jsonl"),
        ("--glob **/[!b].txt", "a.jsonl x/y/c.jsonl"),
        ("--glob wiki_* --glob notes", "wiki_00 notes.jsonl"),
        ("--glob a.* --to conllu", "a.conllu"),
        ("--from text", "a.jsonl x/b.jsonl x/y/c.jsonl wiki_00.jsonl notes.jsonl"),
    ],
)
def test_globs_and_formats_decide_the_names(resolve, save, flags, names):
    for name in ("a.txt", "x/b.txt", "x/y/c.txt", "notes"):
        save(f"in/{name}", TEXT)
    save("in/wiki_00", GOOD)
    assert resolve(*flags.split())[0] == 0
    assert set(contents("out")) == set(names.split())


def test_a_folder_can_fill_one_file(run, save):
    for name in ("b", "a/z", "c"):
        save(f"in/{name}.txt", TEXT)
    assert run("resolve", "in", "-o", "all.jsonl").status == 0
    assert Path("all.jsonl").read_text() == run("resolve", "in").out
    assert [record["id"] for record in run("resolve", "in").records] == ["a/z", "b", "c"]


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ("in/a.txt in/a.jsonl", "in -o out", "would share the output"),
        ("in/a.txt in/a.md", "in -o out --shard 1/2", "would share the output"),
        ("in/a.txt in/a.jsonl/b.txt", "in -o out", "would share the output"),
        ("in/a.txt more/a.txt", "in more -o out", "would share the output"),
        ("in/a.jsonl", "in -o in/", "is also the input"),
        ("in/a.jsonl", "in/a.jsonl -o in", "is also the input"),
        ("in/a.txt in/sub/a.jsonl", "in -o in/sub", "part of the input"),
        ("in/a.jsonl", "in -o out --summary in/a.jsonl", "is also the input"),
        ("in/a.jsonl", "in -o out --summary out/a.jsonl", "a file of their own"),
        ("a.jsonl.rejects", "a.jsonl.rejects -o a.jsonl", "is also the input"),
        ("in/a.txt", "in --rejects -", "a file of their own"),
        ("in/a.txt in/b.conll", "in -o out --details", "add --to jsonl"),
        ("in/a.txt", "-o out/", "has no name"),
        ("in/a.txt", "in -o out --shard 3/2", "--shard takes"),
        ("in/a.txt", "in -o out --address auto", "--engine ray"),
    ],
)
def test_refusals_come_before_anything_is_written(run, save, files, arguments, message):
    for name in files.split():
        save(name, GOOD)
    before = contents(".")
    outcome = run("resolve", *arguments.split())
    assert (outcome.status, contents("."), os.path.exists("out")) == (2, before, False)
    assert message in outcome.err


def test_a_link_in_the_output_cannot_lead_to_an_input(run, save):
    save("in/a.jsonl", GOOD)
    os.mkdir("out")
    os.symlink("../in/a.jsonl", "out/a.jsonl")
    assert run("resolve", "in", "-o", "out").status == 2


def test_a_folder_without_documents_is_an_error(run, save):
    save("in/a.txt", TEXT)
    outcome = run("resolve", "in", "-o", "out", "--glob", "*.csv")
    assert outcome.status == 1 and "check --glob" in outcome.err


def test_an_output_folder_inside_the_input_is_not_read(resolve, save):
    save("in/a.txt", TEXT)
    assert [resolve(output="in/out")[1]["files"]["skipped"] for _ in range(2)] == [0, 1]
    assert set(contents("in")) == {"a.txt", "out/a.jsonl"}


def edit_keeping_size_and_time(path):
    before = os.stat(path)
    Path(path).write_text(TEXT.replace("bicycle", "scooter"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("change", "flags", "redone"),
    [
        (lambda: None, ["--workers", "1", "--max-errors", "3"], 0),
        (lambda: edit_keeping_size_and_time("in/a.txt"), [], 1),
        (lambda: Path("in/c.txt").write_text(TEXT), [], 1),
        (lambda: os.unlink("out/b.jsonl"), [], 1),
        (lambda: os.truncate("out/b.jsonl", 0), [], 1),
        (lambda: os.truncate("out/b.jsonl", 5), ["--overwrite"], 1),
        (lambda: shutil.copy(SHIPPED_FOLDER / "gum.safetensors", "model"), [], 2),
        (lambda: None, ["--details"], 2),
        (lambda: None, ["--method", "pipeline"], 2),
        (lambda: None, ["--encoding", "latin-1"], 2),
    ],
)
def test_a_second_run_does_only_what_changed(resolve, save, change, flags, redone):
    save("in/a.txt", TEXT)
    save("in/b.txt", TEXT)
    shutil.copy(SHIPPED_FOLDER / "ontogum.safetensors", "model")
    for shared in model_files("ontogum")[1:]:
        os.symlink(shared, shared.name)
    resolve("--model", "model")
    change()
    assert resolve("--model", "model", *flags)[1]["files"]["finished"] == redone
    resolve("--model", "model", *flags, output="fresh")
    assert contents("out") == contents("fresh")


def test_going_back_to_earlier_options_does_not_keep_later_outputs(resolve, save):
    save("in/a.txt", TEXT)
    for flags in ([], ["--details"], []):
        resolve(*flags)
    assert "mentions" not in json.loads(contents("out")["a.jsonl"])


def test_failures_outlast_a_resumed_run_until_they_are_mended(resolve, save):
    save("in/a.jsonl", GOOD, "{broken")
    os.symlink("nowhere", "in/b.txt")
    first, second = resolve(), resolve()
    assert (first[0], second[0], second[1]["files"]["skipped"]) == (1, 1, 1)
    assert first[1]["failures"] == second[1]["failures"] and second[1]["failed"] == 2
    assert set(contents("out")) == {"a.jsonl", "a.jsonl.rejects", "b.jsonl.rejects"}
    save("in/a.jsonl", GOOD, GOOD)
    save("in/nowhere", TEXT)
    assert (resolve()[0], set(contents("out"))) == (0, {"a.jsonl", "b.jsonl"})


def test_shards_share_a_folder_at_the_same_time(resolve, save):
    for number in range(40):
        save(f"in/{number % 4}/{number}.txt", TEXT)
    flags = ["in", "-o", "out", "--summary", "-", "--shard"]
    shards = [subprocess.Popen([*COMMAND, *flags, f"{i}/3"], stdout=subprocess.PIPE) for i in range(3)]
    assert [json.loads(shard.communicate()[0])["resolved"] for shard in shards] == [13, 14, 13]
    assert resolve()[1]["files"]["skipped"] == 40
    assert resolve("--shard", "3/3")[1]["resolved"] == 13


def test_a_killed_run_resumes_to_the_same_files(resolve, save):
    for name in "abc":
        save(f"in/{name}.txt", TEXT)
    # The errors fill the pipe of standard error, which holds the run in the middle of this file.
    save("in/d.jsonl", GOOD, *["{broken"] * 3000, GOOD)
    command = [*COMMAND, "in", "-o", "out", "--summary", "run.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        for _ in range(1000):
            process.stderr.readline()
        process.kill()
    assert json.loads(Path("run.json").read_text())["status"] == "running"
    survivors = {name: content for name, content in contents("out").items() if not name.endswith(".tmp")}
    assert "d.jsonl" not in survivors
    resolve()
    resolve(output="fresh")
    assert survivors.items() <= contents("out").items() == contents("fresh").items()


def test_a_run_that_ran_out_of_room_resumes(resolve, save):
    resource = pytest.importorskip("resource")
    save("in/a.txt", TEXT)
    save("in/b.jsonl", *[GOOD | {"padding": "x" * 9000}] * 9)
    done = subprocess.run(
        [*COMMAND, "in", "-o", "out"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert (done.returncode, done.stderr) == (1, "fastcoref: error: out/b.jsonl: File too large\n")
    assert set(contents("out")) == {"a.jsonl"}
    assert resolve()[1]["files"] == {"total": 2, "finished": 1, "skipped": 1, "unfinished": 0}


@pytest.mark.parametrize("ending", ["csv", "tsv.xz", "json", "parquet"])
def test_tables_and_arrays_come_back_in_their_own_format(resolve, ending):
    os.mkdir("in")
    fastcoref.write([fastcoref.Document(TEXT, id=name) for name in "xy"], f"in/a.{ending}")
    assert (resolve("--details")[0], set(contents("out"))) == (0, {f"a.{ending}"})
    documents = list(fastcoref.read(f"out/a.{ending}"))
    assert [(d.id, d.clusters) for d in documents] == [(name, [[(0, 11), (21, 24)]]) for name in "xy"]
    assert all(document.fields["mentions"] for document in documents)
