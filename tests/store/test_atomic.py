import os
import subprocess
import sys

import pytest

from fastcoref._util import atomic
from fastcoref._util.atomic import atomic_write

KILLED_WRITER = """
import os, sys
from fastcoref._util import atomic
atomic._HAS_NAMELESS_FILES = False
with atomic.atomic_write(sys.argv[1]) as stream:
    stream.write(b"half")
    os._exit(9)
"""


@pytest.fixture(params=["nameless", "named"])
def target(request, monkeypatch, tmp_path):
    if request.param == "named":
        monkeypatch.setattr(atomic, "_HAS_NAMELESS_FILES", False)
    return tmp_path / "out"


def test_a_file_appears_only_when_whole_and_keeps_its_permissions(target):
    with atomic_write(target) as stream:
        stream.write(b"old")
        assert not target.exists()
    target.chmod(0o640)
    with atomic_write(target) as stream:
        stream.write(b"new")
        stream.flush()
        assert target.read_bytes() == b"old"
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o640)
    assert os.listdir(target.parent) == ["out"]


def test_an_error_leaves_nothing(target):
    with pytest.raises(KeyError), atomic_write(target) as stream:
        stream.write(b"half")
        raise KeyError
    assert os.listdir(target.parent) == []


def test_two_writers_of_one_file_do_not_mix(target):
    with atomic_write(target) as first:
        first.write(b"first")
        with atomic_write(target) as second:
            second.write(b"the second")
        assert target.read_bytes() == b"the second"
    assert (target.read_bytes(), os.listdir(target.parent)) == (b"first", ["out"])


def test_the_next_writer_removes_a_killed_ones_draft(tmp_path, monkeypatch):
    monkeypatch.setattr(atomic, "_HAS_NAMELESS_FILES", False)
    subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path / "out"])
    assert [path.suffix for path in tmp_path.iterdir()] == [".tmp"]
    with atomic_write(tmp_path / "out") as stream:
        stream.write(b"whole")
    assert os.listdir(tmp_path) == ["out"]
