import os
from pathlib import Path

import pytest
from hypothesis import settings
from support.commands import run, save  # noqa: F401

import fastcoref

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("FASTCOREF_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))


def _needed(path):
    """Without it a test skips, except in CI, where it fails."""
    if not path.exists():
        if os.environ.get("CI"):
            pytest.fail(f"{path} is missing. Set FASTCOREF_DATA to the folder of corpora.")
        pytest.skip(f"needs {path}")
    return path


@pytest.fixture(scope="session")
def data():
    """The corpora that tools/download_corpora.py fetches."""
    return _needed(DATA)


@pytest.fixture(scope="session")
def unfetched():
    """From a name to the path of a file that lies with the corpora, but that the tool does not fetch."""
    return lambda name: _needed(DATA / name)


@pytest.fixture(scope="session")
def resolver():
    return fastcoref.load()


@pytest.fixture(scope="session")
def sparse():
    return fastcoref.load("ontogum-sparse")
