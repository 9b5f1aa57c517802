import os
from pathlib import Path

import pytest
from hypothesis import settings
from support.commands import run, save  # noqa: F401

import fastcoref

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("FASTCOREF_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    """The corpora. Without them a test skips, except in CI, where it fails."""
    if not DATA.is_dir():
        if os.environ.get("CI"):
            pytest.fail(f"The corpora are missing from {DATA}. Set FASTCOREF_DATA to their folder.")
        pytest.skip("needs the corpora")
    return DATA


@pytest.fixture(scope="session")
def resolver():
    return fastcoref.load()


@pytest.fixture(scope="session")
def sparse():
    return fastcoref.load("ontogum-sparse")
