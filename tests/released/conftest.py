import gc
import io
import runpy
import shutil
import sys

import pytest
from support.commands import Outcome

from .stored import FOLDER, content


@pytest.fixture(scope="session")
def small_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("released") / "small.model"
    path.write_bytes(content(FOLDER / "small.model.xz"))
    return str(path)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """The stored paths are relative, so here none of them exists unless the test asks for it."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def inputs(tmp_path):
    """Copies the stored inputs and the gazetteer into the working folder."""
    shutil.copytree(FOLDER / "files", tmp_path, dirs_exist_ok=True)
    for name in ("titles.gazetteer", "titles.txt", "train.jsonl", "dev.jsonl"):
        shutil.copy(FOLDER / name, tmp_path)


@pytest.fixture
def command(capsys, monkeypatch, inputs):
    """Runs `python -m fastcoref` in this process, and checks its exit status."""

    def command(line, *more, stdin="", status=0):
        # Given its arguments through sys.argv, the program tunes the garbage collector of the process.
        thresholds = gc.get_threshold()
        monkeypatch.setattr(sys, "argv", ["fastcoref", *line.split(), *more])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            runpy.run_module("fastcoref", run_name="__main__")
        gc.set_threshold(*thresholds)
        outcome = Outcome(stop.value.code or 0, *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return command
