"""Streams of records: order, read-ahead, bad records, the summary and the progress bar."""

import gzip
import itertools
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from fastcoref.cli import _progress
from fastcoref.corpus import _engines, _stream
from fastcoref.corpus._job import Job
from fastcoref.corpus._plan import Route

TEXT = "Mrs. Okafor repaired her bicycle."
GOOD = {"text": TEXT}
BAD = ["{broken", '{"text": 3}', '{"title": "no text"}', "[1]"]


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


@pytest.mark.parametrize("workers", ["1", "3"])
def test_every_record_is_resolved_or_rejected_in_order(run, save, resolver, workers):
    chance = random.Random(5)
    lines = [
        chance.choice(BAD) if chance.random() < 0.2 else {"n": n, "text": f"{TEXT} " * chance.randrange(9)}
        for n in range(400)
    ]
    outcome = run("resolve", save("in.jsonl", *lines), "-o", "out.jsonl", "--workers", workers)
    good = [line for line in lines if isinstance(line, dict)]
    assert lines_of("out.jsonl") == [
        line | {"clusters": resolver.resolve(line["text"]).to_dict()["clusters"]} for line in good
    ]
    rejects = lines_of("out.jsonl.rejects")
    assert [(entry["file"], entry["line"], entry["record"].strip()) for entry in rejects] == [
        ("in.jsonl", number, line) for number, line in enumerate(lines, 1) if isinstance(line, str)
    ]
    assert all(entry["error"] in outcome.err for entry in rejects)
    assert outcome.status == 1
    assert f"{len(good)} resolved, {len(rejects)} failed; see out.jsonl.rejects" in outcome.err


def test_reading_ahead_is_bounded(resolver, save, tmp_path):
    route = Route([str(tmp_path / save("in.jsonl", GOOD))], [None], "-", None)
    record = next(_stream.read_events(Job(), [route], on_terminal=False))
    read = itertools.count()
    with _engines.threads(Job(), resolver, workers=2) as engine:
        answers = _stream.with_answers((record for _ in read), engine)
        assert json.loads(next(answers)[1].contents[0])["text"] == TEXT
        answers.close()
    assert next(read) < 2000


def test_one_worker_answers_each_line_as_it_arrives():
    command = [sys.executable, "-m", "fastcoref", "resolve", "--from", "jsonl", "--workers", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for number in range(2):
            print(json.dumps({"id": number, "text": TEXT}), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["id"] == number


def test_a_clean_run_removes_old_rejects_but_no_other_file(run, save):
    assert run("resolve", save("in.jsonl", GOOD, BAD[0]), "-o", "out.jsonl").status == 1
    assert run("resolve", save("in.jsonl", GOOD), "-o", "out.jsonl") == (0, "", "")
    assert run("resolve", "in.jsonl", "--rejects", save("mine.txt", "notes")).status == 0
    assert sorted(os.listdir()) == ["in.jsonl", "mine.txt", "out.jsonl"]


def test_standard_output_keeps_its_rejects_where_asked(run, save):
    assert "--rejects FILE" in run("resolve", save("in.jsonl", BAD[0], GOOD)).err
    assert len(run("resolve", "in.jsonl", "--rejects", "bad.jsonl").records) == 1
    assert [entry["record"] for entry in lines_of("bad.jsonl")] == [BAD[0] + "\n"]


def test_a_document_with_unbalanced_brackets_is_rejected_and_kept(run, save):
    bad = ["#begin document (a); part 000", "a 0 0 Ines - (0", "a 0 1 left - -", "", "#end document"]
    good = ["#begin document (b); part 000", "b 0 0 Bo - (0)", "b 0 1 left - -", "", "#end document"]
    outcome = run("resolve", save("in.conll", *bad, *good), "-o", "out.conll")
    assert outcome.status == 1 and "in.conll, line 2: a mention of 0 is never closed" in outcome.err
    assert "Bo" in Path("out.conll").read_text()
    assert "Ines" in lines_of("out.conll.rejects")[0]["record"]


def test_a_cut_file_keeps_the_records_before_the_cut(run):
    content = "".join(json.dumps({"id": n, "text": TEXT, "x": "y" * 9000}) + "\n" for n in range(99))
    Path("in.jsonl.gz").write_bytes(gzip.compress(content.encode())[:-30])
    assert run("resolve", "in.jsonl.gz", "-o", "out.jsonl").status == 1
    assert lines_of("out.jsonl")[0]["id"] == 0
    assert lines_of("out.jsonl.rejects")[-1]["line"] is None


def test_max_errors_stops_without_a_partial_output(run, save):
    command = ["resolve", save("in.jsonl", GOOD, *BAD, GOOD), "-o", "out.jsonl", "--summary", "run.json"]
    outcome = run(*command, "--max-errors", "1")
    assert (outcome.status, os.path.exists("out.jsonl")) == (1, False)
    assert [entry["line"] for entry in lines_of("out.jsonl.rejects")] == [2, 3]
    [summary] = lines_of("run.json")
    assert (summary["status"], summary["resolved"], summary["files"]["unfinished"]) == ("stopped", 0, 1)
    assert "--max-errors" in summary["error"]

    assert run(*command, "--max-errors", "4").status == 1
    [summary] = lines_of("run.json")
    assert (summary["status"], summary["resolved"], summary["failed"]) == ("done_with_errors", 2, 4)
    assert summary["failures"] == [{"input": "in.jsonl", "failed": 4, "rejects": "out.jsonl.rejects"}]


def test_an_empty_input_gives_an_empty_output(run, save):
    assert run("resolve", save("in.jsonl"), "-o", "out.jsonl").status == 0
    assert lines_of("out.jsonl") == []


def test_records_on_a_terminal_cannot_command_it(run, save):
    shown = run("resolve", save("in.jsonl", {"text": "a\u202eb"}), terminal=True).out
    assert "\u202e" not in shown and json.loads(shown)["text"] == "a\u202eb"


@pytest.mark.parametrize(
    ("is_terminal", "flags", "shown"),
    [(True, [], True), (True, ["--no-progress"], False), (False, [], False)],
)
def test_only_a_terminal_shows_progress(run, save, monkeypatch, is_terminal, flags, shown):
    monkeypatch.setattr(_progress, "FIRST_DRAWN_AFTER", 0)
    monkeypatch.setattr(_progress, "REDRAWN_AFTER", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    outcome = run("resolve", save("in.jsonl", GOOD, GOOD), *flags)
    assert len(outcome.records) == 2
    assert ("2 documents" in outcome.err, "100%" in outcome.err) == (shown, shown)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_usable_cores_follow_the_affinity():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert _engines.usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)


def test_without_ray_the_message_names_the_extra(run, save, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setattr(os, "environ", {})
    outcome = run("resolve", save("in.txt", TEXT), "--engine", "ray")
    assert outcome.status == 2 and 'pip install ".[ray]"' in outcome.err
