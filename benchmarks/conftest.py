import os
from itertools import islice
from pathlib import Path

import pytest

import fastcoref
from fastcoref.evaluation._examples import prepare

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def data():
    return Path(os.environ.get("FASTCOREF_DATA", ROOT.parent / "shared" / "data"))


@pytest.fixture(scope="session")
def model():
    return fastcoref.load("ontogum-sparse")._model


@pytest.fixture(scope="session")
def examples(data, model):
    """Four documents of OntoGUM dev, parsed."""
    documents = islice(fastcoref.read(data / "benchmark" / "ontogum-dev.jsonl"), 0, 16, 4)
    return [prepare(document, model.front_end) for document in documents]
