"""A long run's threads hand their work to processes, which change nothing that is written."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from fastcoref.corpus import _engines, _helpers

TEXT = "Mrs. Okafor repaired her bicycle."
RECORDS = [{"id": n, "text": f"{TEXT} " * (n % 30) if n % 17 else n} for n in range(120)]


@pytest.fixture
def started(monkeypatch):
    """The processes, which start at once."""
    processes = []

    def start(*arguments, **keywords):
        processes.append(subprocess.Popen(*arguments, **keywords))
        return processes[-1]

    monkeypatch.setattr(_helpers, "Popen", start)
    monkeypatch.setattr(_helpers, "SECONDS_WITHOUT", 0)
    monkeypatch.setattr(_helpers, "BUSY_SHARE", 10**6)
    monkeypatch.setattr(_engines, "THREAD_BATCH_CHARACTERS", 3000)
    return processes


@pytest.mark.parametrize("flags", [["--rewrite", "--details"], ["--passages", "9", "--to", "json"], []])
def test_processes_write_what_one_worker_writes(run, save, started, monkeypatch, flags):
    expected = run("resolve", save("in.jsonl", *RECORDS), *flags, "--workers", "1")
    monkeypatch.setattr(_engines.Batch, "__init__", None)  # so this process can resolve nothing
    assert run("resolve", "in.jsonl", *flags, "--workers", "2") == expected
    assert started and all(process.returncode is not None for process in started)


@pytest.mark.parametrize(("name", "value"), [("SECONDS_WITHOUT", 600), ("BUSY_SHARE", 0)])
def test_a_short_or_busy_run_starts_no_process(run, save, started, monkeypatch, name, value):
    monkeypatch.setattr(_helpers, name, value)
    assert run("resolve", save("in.jsonl", *RECORDS), "--rewrite", "--workers", "2").records and not started


@pytest.mark.parametrize(
    "command",
    [
        ["no-such-program"],
        [sys.executable, "-c", ""],
        [
            sys.executable,
            "-c",
            "import sys; sys.stdin.buffer.read(1); sys.stdout.buffer.write(bytes(7) + b'd(')",
        ],
    ],
    ids=["cannot start", "dies", "dies while it answers"],
)
def test_a_process_that_fails_loses_nothing(run, save, started, monkeypatch, command):
    expected = run("resolve", save("in.jsonl", *RECORDS), "--rewrite", "--workers", "1")
    monkeypatch.setattr(_helpers, "worker_command", lambda: command)
    assert run("resolve", "in.jsonl", "--rewrite", "--workers", "2") == expected


def test_the_processes_end_with_a_killed_run(save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = "from fastcoref import cli; from fastcoref.corpus import _helpers\n"
    program += "_helpers.SECONDS_WITHOUT, _helpers.BUSY_SHARE = 0, 10**6; cli.main()"
    command = [sys.executable, "-c", program, "resolve", "--from", "jsonl", "--rewrite", "--workers", "2"]
    with subprocess.Popen([*command, "-o", "out.jsonl"], stdin=subprocess.PIPE) as process:
        while not (children := psutil.Process(process.pid).children()):
            process.stdin.write(Path(save("in.jsonl", *RECORDS[1:17])).read_bytes())
            process.stdin.flush()
        process.kill()
    _, alive = psutil.wait_procs(children, timeout=60)
    assert all(own.status() == psutil.STATUS_ZOMBIE for own in alive) and not Path("out.jsonl").exists()
