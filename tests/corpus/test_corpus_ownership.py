"""A folder's run replaces only its own outputs, and accounts for every file."""

import json
import os
import shutil
from pathlib import Path

import pytest

from fastcoref.corpus import _ledger, _run

TEXT = "Mrs. Okafor repaired her bicycle."
OTHER = TEXT.replace("bicycle", "scooter")
MINE = '{"text": "marked by Noor"}'


def ids_in(path):
    return [json.loads(line)["id"] for line in Path(path).read_text().splitlines()]


@pytest.mark.parametrize("name", ["out/b.jsonl", "out/b.jsonl.rejects"])
def test_a_foreign_file_is_refused_before_anything_is_written(run, save, name):
    save("in/a.txt", TEXT)
    save("in/b.txt", TEXT)
    save(name, MINE)
    outcome = run("resolve", "in", "-o", "out", "--summary", "run.json")
    assert outcome.status == 2 and name in outcome.err and "--overwrite" in outcome.err
    assert (os.listdir("out"), os.path.exists("run.json")) == ([Path(name).name], False)
    assert run("resolve", "in", "-o", "out", "--overwrite").status == 0
    assert ids_in("out/b.jsonl") == ["b"]


def test_another_corpus_cannot_take_an_output(run, save, monkeypatch):
    monkeypatch.setattr(_ledger, "_stamp", lambda path: (1, 1, 1))  # as for files of one size and tick
    save("north/a.txt", TEXT)
    save("south/a.txt", OTHER)
    assert [run("resolve", corpus, "-o", "out").status for corpus in ("north", "south")] == [0, 2]
    assert TEXT in Path("out/a.jsonl").read_text()


def test_an_edited_output_is_refused(run, save):
    save("in/a.txt", TEXT)
    run("resolve", "in", "-o", "out")
    edited = Path("out/a.jsonl").read_text().replace("21", "25")
    os.utime(save("out/a.jsonl", edited), (5, 5))
    assert run("resolve", "in", "-o", "out").status == 2
    assert Path("out/a.jsonl").read_text() == edited


def test_copied_folders_stay_a_runs_own(run, save):
    save("in/a.txt", TEXT)
    run("resolve", "in", "-o", "out")
    shutil.copytree("in", "staged/in")
    shutil.copytree("out", "restored", copy_function=shutil.copy)
    assert "skipped 1" in run("resolve", "in", "-o", "restored").err
    assert run("resolve", "staged/in", "-o", "restored", "--details").status == 0


def test_protected_outputs_are_skipped_but_never_replaced(run, save):
    save("in/a.txt", TEXT)
    run("resolve", "in", "-o", "out")
    os.chmod("out/a.jsonl", 0o444)
    assert run("resolve", "in", "-o", "out").status == 0
    assert "write-protected" in run("resolve", "in", "-o", "out", "--details", "--overwrite").err


def test_a_run_that_dies_between_the_ledger_and_the_output_resumes(run, save, monkeypatch):
    add = _ledger.Ledger.add

    def add_and_die(*arguments):
        add(*arguments)
        raise KeyboardInterrupt

    save("in/a.txt", TEXT)
    run("resolve", "in", "-o", "out")
    with monkeypatch.context() as patch:
        patch.setattr(_ledger.Ledger, "add", add_and_die)
        assert run("resolve", "in", "-o", "out", "--details").status == 130
    assert run("resolve", "in", "-o", "out", "--details") == (0, "", "")
    assert "mentions" in Path("out/a.jsonl").read_text()


def test_an_overlapping_runs_output_is_not_taken_for_ones_own(run, save, monkeypatch):
    collect = _run.Run._count_finished

    def overlap(self, sink):
        monkeypatch.setattr(_run.Run, "_count_finished", collect)
        assert run("resolve", "in", "-o", "out", "--details").status == 0
        collect(self, sink)

    save("in/a.txt", TEXT)
    monkeypatch.setattr(_run.Run, "_count_finished", overlap)
    run("resolve", "in", "-o", "out")
    assert "mentions" in Path("out/a.jsonl").read_text()
    assert run("resolve", "in", "-o", "out") == (0, "", "")
    assert "mentions" not in Path("out/a.jsonl").read_text()


@pytest.mark.parametrize("flags", ["-o out", "-o out/a.jsonl --shard 1/2"])
def test_a_file_that_turns_up_during_the_run_stays(run, save, monkeypatch, flags):
    monkeypatch.setattr("fastcoref.cli._progress.ProgressBar.begin", lambda *_: save("out/a.jsonl", MINE))
    save("in/a.txt", TEXT)
    outcome = run("resolve", "in", *flags.split())
    assert (outcome.status, Path("out/a.jsonl").read_text()) == (1, MINE)


def test_shards_keep_off_one_anothers_file(run, save):
    command = ["resolve", save("a.txt", TEXT), save("b.txt", TEXT), "-o", "all.jsonl", "--shard"]
    assert [run(*command, shard).status for shard in ("1/3", "2/3", "3/3")] == [0, 2, 0]
    assert ids_in("all.jsonl") == ["a"]
    assert run(*command, "2/3", "--overwrite").status == 0


def test_a_folder_of_the_first_release_needs_overwrite_once(run, save):
    save("in/a.txt", TEXT)
    save("out/a.jsonl", {"id": "old", "text": TEXT, "clusters": []})
    save(f"out/.fastcoref/{'5e' * 8}-{'a7' * 8}.done", f"{0:032x} 1 0", "")
    outcome = run("resolve", "in", "-o", "out")
    assert (outcome.status, "--overwrite" in outcome.err, ids_in("out/a.jsonl")) == (2, True, ["old"])
    assert (run("resolve", "in", "-o", "out", "--overwrite").status, ids_in("out/a.jsonl")) == (0, ["a"])
    assert "skipped 1" in run("resolve", "in", "-o", "out").err


def test_documents_are_read_or_counted(run, save):
    for name in ("a.txt", ".38 Special.txt", "part_00", "memo.pdf", ".DS_Store", "._a.txt", "map.png"):
        save(f"in/{name}", TEXT)
    save("in/_SUCCESS")
    outcome = run("resolve", "in", "-o", "out", "--summary", "-")
    [summary] = outcome.records
    assert (outcome.status, summary["status"], summary["resolved"]) == (1, "done_with_errors", 2)
    assert [failure["input"] for failure in summary["failures"]] == ["in/memo.pdf", "in/part_00"]
    assert len(summary["ignored"]) == 4
    assert run("resolve", "in", "-o", "out", "--glob", "*.txt").status == 0
    assert [record["id"] for record in run("resolve", "in", "--glob", ".DS*").records] == [".DS_Store"]


@pytest.mark.parametrize(
    ("inputs", "ids"),
    [
        ("in", "may/a may/b in/oct/a.md in/oct/a.txt"),
        ("in/may in/oct/a.txt", "in/may/a b in/oct/a"),
        ("in/may/a.txt in/may/a.txt", "a a"),
    ],
)
def test_different_texts_in_one_output_have_different_ids(run, save, inputs, ids):
    for name in ("may/a.txt", "may/b.txt", "oct/a.txt", "oct/a.md"):
        save(f"in/{name}", TEXT)
    assert [record["id"] for record in run("resolve", *inputs.split()).records] == ids.split()


def test_outputs_whose_input_is_gone_are_listed_and_stay(run, save):
    for name in ("a.txt", "b.txt", "c.md"):
        save(f"in/{name}", TEXT)
    run("resolve", "in", "-o", "out")
    os.unlink("in/b.txt")
    outcome = run("resolve", "in", "-o", "out", "--glob", "*.txt", "--summary", "-")
    assert (outcome.status, outcome.records[0]["orphans"]) == (0, ["out/b.jsonl"])
    assert "such as out/b.jsonl" in outcome.err and os.path.exists("out/b.jsonl")


def test_a_text_is_read_with_its_annotations_unless_it_is_picked_alone(run, save):
    save("in/a.txt", TEXT)
    save("in/a.ann", "T1\tPerson 0 11\tMrs. Okafor")
    for flags in ([], ["--glob", "*.txt"]):
        outcome = run("resolve", "in", *flags)
        assert (outcome.status, [record["text"] for record in outcome.records]) == (0, [TEXT])
