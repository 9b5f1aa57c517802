"""A model's arrays and settings: what each method needs, what is refused, and how the format grows."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest

import fastcoref
from fastcoref import ModelError
from fastcoref._engine import model as engine
from fastcoref._engine.model import METHODS, build_model
from fastcoref._store import migrations
from fastcoref._store.model_file import read_model, write_model
from fastcoref._store.settings import Decoding

TEXT = "Mrs. Okafor repaired her bicycle."


@pytest.fixture(scope="module")
def stored():
    return read_model("ontogum-sparse")


@pytest.mark.parametrize("name", ["tagger", "mentions", "pairs", "boundaries", "lists.keys"])
def test_a_table_of_the_wrong_size_never_reaches_a_kernel(stored, name):
    arrays, metadata = stored
    with pytest.raises(ModelError, match="damaged"):
        build_model(arrays | {name: arrays[name][:-1]}, metadata)


@pytest.mark.parametrize(
    "change", [*({"link_offset": bad} for bad in (None, "1", 1e30, np.nan)), {"tilt": 1.0}]
)
def test_a_bad_or_unknown_setting_is_refused(stored, change):
    arrays, metadata = stored
    with pytest.raises(ModelError, match=next(iter(change))):
        build_model(arrays, metadata | {"joint": metadata["joint"] | change})


def test_a_weight_of_copa_out_of_range_is_refused(stored):
    arrays, metadata = stored
    with pytest.raises(ModelError, match="weight of copa"):
        build_model(arrays | {"copa.weights": np.full_like(arrays["copa.weights"], np.nan)}, metadata, "copa")


@pytest.mark.parametrize("method", METHODS)
def test_a_method_needs_nothing_of_the_others(stored, method):
    others = METHODS.keys() - {method}
    arrays = {name: array for name, array in stored[0].items() if name.rpartition(".")[0] not in others}
    metadata = {name: settings for name, settings in stored[1].items() if name not in others}
    assert len(arrays) < len(stored[0]) and len(metadata) < len(stored[1])
    build_model(arrays, metadata, method)
    for other in others:
        with pytest.raises(ModelError, match="missing"):
            build_model(arrays, metadata, other)


def test_a_new_setting_costs_one_migration(stored, tmp_path, monkeypatch):
    @dataclass(frozen=True)
    class LaterDecoding(Decoding):
        tilt: float = 0.0

    def add_tilt(arrays, metadata):
        return arrays, metadata | {name: metadata[name] | {"tilt": 0.5} for name in ("joint", "gold")}

    write_model(tmp_path / "model", *stored)
    today = fastcoref.load(tmp_path / "model")
    pickled = pickle.dumps(today)
    monkeypatch.setattr(engine, "Decoding", LaterDecoding)
    with pytest.raises(ModelError, match="tilt"):
        fastcoref.load(tmp_path / "model")
    monkeypatch.setitem(migrations.MIGRATIONS, migrations.FORMAT_VERSION, add_tilt)
    monkeypatch.setattr(migrations, "FORMAT_VERSION", migrations.FORMAT_VERSION + 1)
    for later in (fastcoref.load(tmp_path / "model"), pickle.loads(pickled)):
        assert later.info["metadata"]["joint"]["tilt"] == 0.5
        assert later.resolve(TEXT).spans() == today.resolve(TEXT).spans()
