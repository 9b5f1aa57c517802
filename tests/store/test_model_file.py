import pickle

import numpy as np
import pytest
import safetensors.numpy

from fastcoref._store import model_file
from fastcoref._store.model_file import model_path, read_model, write_model
from fastcoref.errors import ModelError, UsageError

ARRAYS = {
    "front.weights": np.arange(12, dtype=np.int8).reshape(3, 4).T,
    "front.keys": np.array([2**63, 5], dtype=np.uint64),
    "pairs": np.linspace(0, 1, 6, dtype=np.float32)[::2],
    "scalar": np.array(7, dtype=np.int32),
    "nothing": np.empty((0, 3), dtype=np.int16),
}
METADATA = {"name": "café", "recipe": {"seed": 1, "rate": 0.1}}


def content(arrays, metadata):
    return {name: (array.dtype, array.shape, array.tolist()) for name, array in arrays.items()}, metadata


@pytest.fixture
def path(tmp_path):
    write_model(tmp_path / "model.safetensors", ARRAYS, METADATA)
    return tmp_path / "model.safetensors"


@pytest.fixture
def common(path):
    write_model(path, ARRAYS, METADATA, common=path.with_name("common.safetensors"))
    return path.with_name("common.safetensors")


def test_a_model_comes_back_as_it_was_written(path):
    assert content(*read_model(path)) == content(ARRAYS, METADATA)
    assert content(safetensors.numpy.load_file(path), {}) == content(ARRAYS, {})


def test_the_same_content_gives_the_same_bytes(path, tmp_path):
    write_model(tmp_path / "again", dict(reversed(ARRAYS.items())), dict(reversed(METADATA.items())))
    assert (tmp_path / "again").read_bytes() == path.read_bytes()


def test_the_front_end_can_be_stored_apart(path, common):
    assert set(safetensors.numpy.load_file(common)) == {"front.weights", "front.keys"}
    assert set(safetensors.numpy.load_file(path)) == {"pairs", "scalar", "nothing"}
    assert content(*read_model(path)) == content(ARRAYS, METADATA)


def test_models_share_a_common_file_only_while_it_is_the_same(path, common, tmp_path):
    write_model(tmp_path / "other", ARRAYS | {"pairs": np.zeros(1)}, {}, common=common)
    assert content(*read_model(path)) == content(ARRAYS, METADATA)
    write_model(tmp_path / "other", ARRAYS | {"front.keys": np.zeros(1)}, {}, common=common)
    with pytest.raises(ModelError, match="trained with a different common"):
        read_model(path)


def test_a_common_file_is_needed_and_is_no_model(path, common):
    with pytest.raises(ModelError, match="only the part that several models share"):
        read_model(common)
    common.unlink()
    with pytest.raises(ModelError, match=r"common\.safetensors does not exist.*keep the two together"):
        read_model(path)


def test_a_file_cut_anywhere_is_called_truncated(path):
    whole = path.read_bytes()
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        with pytest.raises(ModelError, match="is truncated"):
            read_model(path)


def test_a_change_to_any_byte_is_noticed(path):
    whole = path.read_bytes()
    data_start = 8 + int.from_bytes(whole[:8], "little")
    for position in range(len(whole)):
        changed = bytearray(whole)
        changed[position] ^= 1 << position % 5
        path.write_bytes(changed)
        with pytest.raises(ModelError, match="is damaged: its checksum" if position >= data_start else None):
            read_model(path)


def test_bytes_after_the_end_are_noticed(path):
    path.write_bytes(path.read_bytes() + b"\n")
    with pytest.raises(ModelError, match="truncated or damaged"):
        read_model(path)


@pytest.mark.parametrize(
    "foreign",
    [b"Some ordinary text.", pickle.dumps(ARRAYS), safetensors.numpy.save({"x": np.ones(2)}, {"by": "us"})],
    ids=["text", "pickle", "safetensors"],
)
def test_a_foreign_file_is_refused(path, foreign):
    path.write_bytes(foreign)
    with pytest.raises(ModelError, match="is not a fastcoref model"):
        read_model(path)


def test_other_tools_may_add_metadata(path):
    with safetensors.safe_open(path, "numpy") as file:
        ours = file.metadata()
    others = {f"note {number}": "kept" for number in range(20)}  # they are written in any order
    safetensors.numpy.save_file(safetensors.numpy.load_file(path), path, ours | others)
    assert content(*read_model(path)) == content(ARRAYS, METADATA)


def test_a_newer_file_asks_for_an_upgrade(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_file, "FORMAT_VERSION", 99)
        write_model(path, ARRAYS, METADATA)
    with pytest.raises(ModelError, match=r"newer format 99.*Upgrade"):
        read_model(path)


def test_a_missing_file_lists_the_shipped_models(tmp_path):
    with pytest.raises(ModelError, match=r"does not exist.*ontogum"):
        read_model(tmp_path / "absent")
    with pytest.raises(ModelError, match="cannot be read"):
        read_model(tmp_path)


def test_only_a_string_names_a_shipped_model():
    assert model_path("ontogum").parts[-3:] == ("fastcoref", "models", "ontogum.safetensors")
    assert model_path(model_path("./ontogum")).parts == ("ontogum",)


def test_a_refused_write_leaves_the_old_model(path, tmp_path):
    with pytest.raises(UsageError, match="plain JSON"):
        write_model(path, ARRAYS, {"score": float("nan")})
    with pytest.raises(UsageError, match="another file in the folder"):
        write_model(path, ARRAYS, {}, common=tmp_path / "elsewhere" / "common")
    assert content(*read_model(path)) == content(ARRAYS, METADATA)
