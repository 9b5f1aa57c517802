"""Fixtures that run the command in this process, in a folder of their own."""

import io
import json
import sys
from typing import NamedTuple

import pytest

from fastcoref.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin="", terminal=False):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
        with pytest.raises(SystemExit) as stop:
            main(arguments)
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def save(tmp_path):
    def save(name, *lines):
        content = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode())
        return name

    return save
