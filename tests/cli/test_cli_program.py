"""The command as a whole: its start, its help and its end."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import fastcoref

TEXT = "Mrs. Okafor repaired her bicycle."
COMMANDS = [
    *("resolve", "entities", "serve", "score", "compare", "evaluate", "convert"),
    *("train", "teach", "label", "info", "view", "gazetteer"),
]


def output_and_imports(*arguments):
    program = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr));"
        "from fastcoref.cli import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], input=TEXT, capture_output=True, text=True, check=True
    )
    return done.stdout, set(done.stderr.split())


def test_one_sentence_imports_nothing_heavy_and_no_other_command():
    output, modules = output_and_imports("resolve")
    assert json.loads(output)["clusters"] == [[[0, 11], [21, 24]]]
    assert not modules & {"numba", "scipy", "spacy", "rich", "pyarrow", "ray", "cylp", "pydantic"}
    assert not modules & {"loky", "wcmatch"}
    assert not modules & {f"fastcoref.formats.{name}" for name in ("_ace", "_conllu", "_parquet", "_table")}
    assert [name for name in COMMANDS if f"fastcoref.cli.{name}" in modules] == ["resolve"]


def test_help_lists_every_command_without_numpy():
    output, modules = output_and_imports("--help")
    assert [line.split()[0] for line in output.partition("Commands:\n")[2].splitlines()] == COMMANDS
    assert "numpy" not in modules


def test_a_misspelt_command_gets_a_suggestion(run):
    outcome = run("reslove")
    assert outcome.status == 2 and "Did you mean 'resolve'?" in outcome.err


def test_ctrl_c_ends_quietly_with_130(run, monkeypatch):
    def interrupt(*arguments, **keywords):
        raise KeyboardInterrupt

    monkeypatch.setattr("fastcoref._resolver.load", interrupt)
    assert run("resolve", stdin=TEXT) == (130, "", "")


@pytest.mark.parametrize(
    ("flags", "wanted"), [([], None), (["--singletons"], True), (["--no-singletons"], False)]
)
def test_training_follows_the_corpus_unless_told_about_singletons(run, monkeypatch, flags, wanted):
    asked = {}

    def train(corpus, **keywords):
        asked.update(keywords)
        return {"training": {"dev_conll": {}}}

    monkeypatch.setitem(vars(fastcoref), "train", train)
    assert run("train", "a.jsonl", "--dev", "b.jsonl", "-o", "model", *flags).status == 0
    assert asked["singletons"] is wanted


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdin")
@pytest.mark.parametrize("path", ["-", "/dev/stdin"])
def test_one_worker_answers_a_pipe_line_by_line(path):
    command = [sys.executable, "-u", "-m", "fastcoref", "resolve", path, "--from", "jsonl", "--workers", "1"]
    with (
        ThreadPoolExecutor(1) as reader,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process,
    ):
        try:
            for number in range(2):
                process.stdin.write(json.dumps({"id": number, "text": TEXT}).encode() + b"\n")
                assert json.loads(reader.submit(process.stdout.readline).result(30))["id"] == number
        finally:
            process.kill()
