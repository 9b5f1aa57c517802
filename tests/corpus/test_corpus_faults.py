"""One document that is too large, badly named or unreadable costs only itself."""

import json
import os
import sys
import threading
from pathlib import Path

import pytest

from fastcoref._resolver.request import Request
from fastcoref._util import parallel
from fastcoref.corpus import _engines, _sink, _work
from fastcoref.formats import _registry

TEXT = "Mrs. Okafor repaired her bicycle."
STEPS = [
    (_registry, "open_input", "huge.txt"),
    (_registry, "raw_record", "HUGE"),
    (_registry, "parse", "HUGE"),
    (Request, "_finish", "HUGE"),
    (_registry, "render", "HUGE"),
    (_sink.Sink, "write", "HUGE"),
]


@pytest.mark.parametrize("workers", ["1", "2"])
@pytest.mark.parametrize(("owner", "name", "sign"), STEPS, ids=[step[1] for step in STEPS])
def test_a_document_that_does_not_fit_in_memory(run, save, monkeypatch, owner, name, sign, workers):
    step = getattr(owner, name)

    def starved(*arguments):
        if sign in repr(arguments):
            raise MemoryError
        return step(*arguments)

    for stem, text in (("a", TEXT), ("huge", "HUGE"), ("z", TEXT)):
        save(f"in/{stem}.txt", text)
    with monkeypatch.context() as patch:
        patch.setattr(_engines, "THREAD_BATCH_CHARACTERS", 1)
        patch.setattr(owner, name, starved)
        outcome = run("resolve", "in", "-o", "out", "--workers", workers)
    assert os.path.exists("out/a.jsonl") and os.path.exists("out/z.jsonl")
    if name == "raw_record":  # only its size was not to be had
        assert outcome.status == 0
    else:
        assert outcome.status == 1 and "in/huge.txt" in outcome.err and "memory" in outcome.err


@pytest.mark.parametrize(("workers", "status"), [("1", 1), ("2", 0)])
def test_a_want_of_memory_is_not_held_against_a_record(run, save, monkeypatch, workers, status):
    answer, faults = _work._answer, [MemoryError()]

    def starved_once(*arguments):
        if faults:
            raise faults.pop()
        return answer(*arguments)

    monkeypatch.setattr(_engines, "THREAD_BATCH_CHARACTERS", 1)
    monkeypatch.setattr(_engines, "LONE_BATCH_CHARACTERS", 1)
    monkeypatch.setattr(_work, "_answer", starved_once)
    save("in/a.jsonl", {"text": TEXT}, {"text": TEXT})
    assert [run("resolve", "in", "-o", "out", "--workers", workers).status for _ in range(2)] == [status, 0]
    assert len(Path("out/a.jsonl").read_text().splitlines()) == 2


def test_an_output_that_cannot_be_named(run, save):
    save(f"in/{'k' * 251}.txt", TEXT)
    save(f"in/{'l' * 249}.jsonl", "{broken", {"text": TEXT})  # its rejects cannot be named
    save("in/m/a.txt", TEXT)
    save("out/m", "a file where a folder is needed")
    save("in/z.txt", TEXT)
    outcome = run("resolve", "in", "-o", "out", "--summary", "-")
    [summary] = outcome.records
    assert (outcome.status, summary["resolved"], summary["failed"]) == (1, 2, 3)
    assert json.loads(Path("out/z.jsonl").read_text())["text"] == TEXT


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8(run, save):
    save(os.fsdecode(b"in/caf\xe9.txt"), TEXT)
    assert run("resolve", "in", "-o", "out").status == 0
    assert "skipped 1" in run("resolve", "in", "-o", "out").err


def test_threads_fit_a_limited_address_space(monkeypatch):
    resource = pytest.importorskip("resource")
    for megabytes, size in ((100, 1), (1100, 4), (10**6, 64)):
        monkeypatch.setattr(resource, "getrlimit", lambda _, limit=megabytes * 10**6: (limit, limit))
        assert parallel.Pool(64).size == size


def test_a_thread_that_cannot_start_gives_one_line(run, save, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    outcome = run("resolve", save("in.jsonl", *[{"text": TEXT}] * 200), "--workers", "4")
    assert (outcome.status, outcome.err.count("\n")) == (1, 1) and "fewer --workers" in outcome.err
