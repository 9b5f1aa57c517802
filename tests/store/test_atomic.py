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


@pytest.mark.skipif(os.name != "posix", reason="needs groups")
@pytest.mark.parametrize(("may_change", "mode"), [(True, 0o640), (False, 0o600)])
def test_a_replaced_file_keeps_its_group_or_loses_the_groups_rights(target, monkeypatch, may_change, mode):
    def refuse(*arguments):
        raise PermissionError

    groups = {4242} if os.getuid() == 0 else set(os.getgroups()) - {os.getegid()}
    if not groups:
        pytest.skip("needs a second group")
    target.touch()
    os.chown(target, -1, min(groups))
    target.chmod(0o640)
    if not may_change:
        monkeypatch.setattr(os, "fchown", refuse)
    with atomic_write(target) as stream:
        stream.write(b"new")
    assert (target.stat().st_gid == min(groups), target.stat().st_mode & 0o777) == (may_change, mode)


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_a_link_to_a_descriptor_is_written_through_it(target):
    with target.open("wb", buffering=0) as log:
        log.write(b"1")
        target.with_name("link").symlink_to(f"/dev/fd/{log.fileno()}")
        with atomic_write(target.with_name("link")) as stream:
            stream.write(b"2")
        log.write(b"3")
    assert target.read_bytes() == b"123"
