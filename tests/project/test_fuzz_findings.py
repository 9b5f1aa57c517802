"""Each kind of fault that the fuzz targets have found."""

import json
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastcoref
from fastcoref._store.model_file import _write_file, read_model, write_model
from fastcoref.formats import _limits


def test_a_common_file_whose_name_is_too_long(tmp_path):
    _write_file(tmp_path / "model", {}, {"metadata": {}, "common": {"file": "a" * 300, "checksum": ""}})
    with pytest.raises(fastcoref.ModelError, match="cannot be read"):
        fastcoref.load(tmp_path / "model")


@pytest.mark.parametrize("start", [None, "0", 0.5, []])
def test_an_array_whose_offset_is_no_integer(tmp_path, start):
    path = tmp_path / "model"
    _write_file(path, {"pairs": np.zeros(4, np.int8)}, {"metadata": {}})
    content = path.read_bytes()
    header = content[8:-4].replace(b"[0,4]", json.dumps([start, 4]).encode())
    path.write_bytes(len(header).to_bytes(8, "little") + header + content[-4:])
    with pytest.raises(fastcoref.ModelError, match="truncated or damaged"):
        fastcoref.load(path)


@pytest.mark.parametrize("method", ["joint", "copa"])
def test_a_value_that_resolving_would_refuse_is_refused_on_loading(tmp_path, method):
    arrays, metadata = read_model("ontogum-sparse")
    if method == "copa":
        arrays = {**arrays, "copa.weights": np.full_like(arrays["copa.weights"], 1e-300)}
    else:
        metadata = {**metadata, "design": {**metadata["design"], "beta": -1000.0}}
    write_model(tmp_path / "model", arrays, metadata)
    with pytest.raises(fastcoref.ModelError, match="is not from"):
        fastcoref.load(tmp_path / "model", method=method)


def test_parquet_whose_schema_contradicts_a_column_does_not_abort(tmp_path):
    path = tmp_path / "damaged.parquet"
    pq.write_table(pa.table({"sentences": [[["She", "left"]]]}), path)
    optional, required = b"\x35\x02\x18\x09sentences", b"\x35\x00\x18\x09sentences"
    assert optional in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(optional, required))
    command = [sys.executable, "-m", "fastcoref", "convert", path, "--to", "jsonl"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "damaged or incomplete" in done.stderr


def test_parquet_is_limited_by_the_size_of_the_whole_file(tmp_path, monkeypatch):
    monkeypatch.setattr(_limits, "FREE_EXPANSION_BYTES", 100_000)
    path, honest = tmp_path / "a.parquet", " ".join(map(str, range(40_000)))
    pq.write_table(pa.table({"text": ["a" * 2_000_000]}), path, compression="zstd")
    with pytest.raises(fastcoref.InputError, match="expands to over 500 times"):
        list(fastcoref.read(path))
    pq.write_table(pa.table({"text": [honest]}), path, compression="zstd")
    assert [document.text for document in fastcoref.read(path)] == [honest]
