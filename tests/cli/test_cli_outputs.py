"""What the commands may write over, and how they bear with their standard streams and Ctrl-C."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

import fastcoref
from fastcoref import cli
from fastcoref._store.model_file import model_files, model_path

TEXT = "Mrs. Okafor repaired her bicycle."
GOOD = {"text": TEXT}
RESOLVE = [sys.executable, "-m", "fastcoref", "resolve"]

on_posix = pytest.mark.skipif(os.name != "posix", reason="needs descriptors, modes or signals")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("resolve a.txt -o locked.jsonl", "write-protected"),
        ("resolve a.txt --summary locked.jsonl", "write-protected"),
        ("resolve a.txt --rejects locked.jsonl", "write-protected"),
        ("view a.txt -o locked.jsonl", "write-protected"),
        ("convert a.txt -o locked.jsonl", "write-protected"),
        ("gazetteer build a.txt -o locked.jsonl", "write-protected"),
        ("resolve -o a.txt b.txt", "plain text"),
        ("resolve --to conll -o a.txt b.txt", "plain text"),
        ("resolve --summary a.txt b.txt", "plain text"),
        ("view -o a.txt b.txt", "plain text"),
        ("gazetteer build -o a.txt b.txt", "plain text"),
        ("resolve n.apf.xml -o n.SGM", "also the input"),
        ("view n.apf.xml -o n.SGM", "also the input"),
        ("convert n.apf.xml -o n.SGM --to jsonl", "also the input"),
        ("resolve a.txt --gazetteer titles -o titles", "also the input"),
        ("view a.txt --model own -o own", "also the input"),
        ("resolve a.txt -o own --summary ./own", "of their own"),
    ],
)
def test_a_good_file_is_refused_as_an_output(run, save, command, message):
    names = ["a.txt", "b.txt", "n.apf.xml", "n.SGM", "titles", "own", "locked.jsonl"]
    for name in names:
        save(name, TEXT)
    os.chmod("locked.jsonl", 0o444)
    outcome = run(*command.split())
    assert outcome.status == 2 and message in outcome.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == dict.fromkeys(names, TEXT)


@pytest.mark.parametrize("flags", ["", "--to conll", "--to conllu", "--to csv", "--to json", "--rewrite"])
def test_an_earlier_result_under_a_texts_name_is_replaced(run, save, flags):
    command = ["resolve", save("a.txt", TEXT), "-o", "out.txt", *flags.split()]
    assert [run(*command).status for _ in range(2)] == [0, 0]


def test_write_refuses_a_protected_file(save, tmp_path):
    path = tmp_path / save("gold.jsonl", "kept")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="write-protected"):
        fastcoref.write(fastcoref.Document(TEXT), path)
    assert path.read_text() == "kept"


@pytest.mark.parametrize("command", ["resolve", "view"])
def test_a_mistyped_input_costs_no_earlier_output(run, save, command):
    outcome = run(command, save("a.txt", TEXT), "absent.txt", "-o", save("out", "earlier"))
    assert (outcome.status, Path("out").read_text()) == (1, "earlier")
    assert "cannot read absent.txt" in outcome.err


@on_posix
@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_rejects_are_as_private_as_their_output(run, save, mode):
    os.chmod(save("out.jsonl"), mode)
    for _ in range(2):
        run("resolve", save("in.jsonl", GOOD, {"text": 3}), "-o", "out.jsonl")
        assert os.stat("out.jsonl.rejects").st_mode & 0o777 == mode
        os.chmod("out.jsonl.rejects", 0o666)


def test_texts_in_one_output_are_parted(run, save):
    paths = save("a.txt", "Rain fell"), save("b.txt", "Snow fell", ""), save("c.txt", "Hail fell")
    assert run("resolve", *paths, "--to", "text").out == "Rain fell\nSnow fell\nHail fell"


@on_posix
def test_a_name_that_means_two_models_is_refused(run, save):
    assert run("info", "--model", save("gum", "some notes")).status == 0
    for name in ("gum", "ontogum"):
        shutil.copy(model_path("ontogum"), name)
    for shared in model_files("ontogum")[1:]:
        os.symlink(shared, shared.name)
    outcome = run("info", "--model", "gum")
    assert outcome.status == 2 and "./gum" in outcome.err
    assert run("info", "--model", "./gum").status == run("info").status == 0


def test_a_file_that_a_model_names_is_refused_as_an_output(run, save):
    own, *shared = (shutil.copy(path, ".") for path in model_files("ontogum"))
    assert shared
    for path in shared:
        outcome = run("resolve", save("a.txt", TEXT), "--model", own, "-o", path)
        assert outcome.status == 2 and "also the input" in outcome.err


def shell(line):
    return subprocess.run(["sh", "-c", f'"$@" {line}', "sh", *RESOLVE], capture_output=True, text=True)


@on_posix
def test_descriptors_are_written_through(run, save):
    save("in.jsonl", GOOD, {"text": 3})
    save("log", "earlier", "")
    shell("in.jsonl -o /dev/stdout --summary /dev/fd/3 >> log 3>&1")
    earlier, result, summary = Path("log").read_text().splitlines()
    assert (earlier, json.loads(result)["text"], json.loads(summary)["resolved"]) == ("earlier", TEXT, 1)
    assert shell("in.jsonl --summary log >> log").returncode == 2
    assert sorted(os.listdir()) == ["in.jsonl", "log"]


@on_posix
def test_closed_streams(run, save):
    save("in.jsonl", {"text": 3}, GOOD)
    assert json.loads(shell("in.jsonl 2>&-").stdout)["text"] == TEXT
    save("in.jsonl", GOOD)
    assert shell("in.jsonl -o out.jsonl <&- >&-").returncode == 0
    done = shell("in.jsonl >&-")
    assert done.returncode == 1 and done.stderr.count("\n") == 1


@on_posix
def test_messages_that_nobody_reads_are_dropped(run, save):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*RESOLVE, save("in.jsonl", {"text": 3}, GOOD), "-o", "out.jsonl"], stderr=writing)
    os.close(writing)
    assert (done.returncode, json.loads(Path("out.jsonl").read_text())["text"]) == (1, TEXT)


def python(program, *arguments):
    start = "import os, signal, threading\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
    return subprocess.run([sys.executable, "-c", start + program, *arguments], timeout=60).returncode


ENDLESS_KERNEL = """
import hashlib
from fastcoref._resolver.request import Request
from fastcoref.cli import main
def resolve(*_):
    threading.Timer(0.05, signal.pthread_kill, (threading.main_thread().ident, signal.SIGINT)).start()
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
Request._finish = resolve
main()
"""


@on_posix
@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_does_not_wait_for_a_long_document(run, save, workers):
    flags = ["-o", "out.jsonl", "--summary", "run.json", "--workers", workers]
    assert python(ENDLESS_KERNEL, "resolve", save("a.txt", "word " * 250_000), *flags) == 130
    assert json.loads(Path("run.json").read_text())["status"] == "stopped"
    assert sorted(os.listdir()) == ["a.txt", "run.json"]


AFTER_CBC = f"""
import fastcoref
list(fastcoref.load(solver="cbc").resolve_many([{TEXT!r}], workers=2))
signal.raise_signal(signal.SIGINT)
"""

DURING_CBC = """
import contextlib, time
from fastcoref.cli import main
def solve_and_interrupt(work, *arguments):
    from fastcoref._engine import cbc
    cbc._keeping_ctrl_c = contextlib.nullcontext
    work(*arguments)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(5)
from fastcoref.corpus import _engines
_engines.work = lambda *arguments, work=_engines.work, **_: solve_and_interrupt(work, *arguments)
main()
"""


@on_posix
def test_ctrl_c_outlives_cbc(run, save):
    assert python(AFTER_CBC) == -signal.SIGINT
    assert python(DURING_CBC, "resolve", save("a.txt", TEXT), "--solver", "cbc") == 130


@pytest.mark.parametrize("other", ["e.csv", "./e.csv", "sub/../e.csv", "link.csv"])
@pytest.mark.parametrize(
    ("command", "flag"), [("entities", "--occurrences"), ("resolve", "--summary"), ("resolve", "--rejects")]
)
def test_two_names_of_one_output_are_refused(run, save, command, flag, other):
    save("sub/a.txt", "Anna Berg is a painter.")
    os.symlink("e.csv", "link.csv")
    outcome = run(command, "sub/a.txt", "-o", "e.csv", flag, other)
    assert (outcome.status, os.path.exists("e.csv")) == (2, False) and "of their own" in outcome.err


def test_a_quoted_glob_arrives_as_typed_on_windows(run, save, monkeypatch, capsys):
    for name in ("in/a.txt", "b.txt"):
        save(name, "Rex ran.")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["fastcoref", "resolve", "in", "--glob", "*.txt"])
    with pytest.raises(SystemExit):
        cli._run(None)
    assert '"id": "a"' in capsys.readouterr().out
