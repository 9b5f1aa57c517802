"""Opens the stored files, and compares an answer with the stored one."""

import json
import lzma
import pickle
from pathlib import Path

import pytest

from .answers import plain

FOLDER, SECOND = (Path(__file__).with_name(release) for release in ("0.1.0", "0.2.0"))


def content(path):
    """A stored file's bytes, without the xz that keeps the folder small."""
    return lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()


def unpickled(name, folder=FOLDER):
    return pickle.loads(content(folder / name))


def twice(name, folder=FOLDER):
    """As it was stored, and after this version has pickled it again."""
    yield unpickled(name, folder)
    yield pickle.loads(pickle.dumps(unpickled(name, folder)))


def stored(name, folder=FOLDER):
    return json.loads((folder / name).read_bytes())


def assert_holds(answer, expected):
    """A later version may add keys to a dictionary, but may not drop or change any."""
    _compare(plain(answer), expected, "answer")


def as_rewritten_since(name, expected):
    """The first release's answers, with the rewriting that the second gave for the same stored thing."""
    return expected | stored("rewritings.json", SECOND)[name]


def _compare(answer, expected, place):
    assert type(answer) is type(expected), f"{place} is {answer!r}, not {expected!r}"
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in answer, f"{place} lacks {key!r}"
            _compare(answer[key], value, f"{place}[{key!r}]")
    elif isinstance(expected, list):
        assert len(answer) == len(expected), f"{place} is {answer!r}, not {expected!r}"
        for index, pair in enumerate(zip(answer, expected, strict=True)):
            _compare(*pair, f"{place}[{index}]")
    else:
        # The last bits of a logarithm differ between platforms.
        wanted = pytest.approx(expected, rel=1e-9) if isinstance(expected, float) else expected
        assert answer == wanted, f"{place} is {answer!r}, not {expected!r}"
