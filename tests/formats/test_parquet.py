import datetime
import gzip
import io
import json
import pickle
import sys
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.sample_files import outcomes

from fastcoref import Document, InputError, UsageError, read, write
from fastcoref.formats import _parquet_writer, _registry
from fastcoref.formats._base import Options
from fastcoref.formats._writer import Writer

ROWS = 600


@pytest.fixture
def path(tmp_path):
    columns = {
        "id": pa.array(range(ROWS), pa.int16()),
        "text": pa.array([f"Jo {n}" for n in range(ROWS)], pa.large_string()),
        "seen": pa.array(range(ROWS), pa.timestamp("ns")),
        "day": pa.array([datetime.date(2020, 1, 2)] * ROWS),
        "price": pa.array([Decimal("1.10")] * ROWS, pa.decimal128(5, 2)),
        "score": pa.array([float("inf")] * ROWS, pa.float32()),
        "kind": pa.array(["a", "b"] * (ROWS // 2)).dictionary_encode(),
        "tags": pa.array([[("k", b"\xff")]] * ROWS, pa.map_(pa.string(), pa.binary())),
        "nothing": pa.nulls(ROWS),
    }
    pq.write_table(pa.table(columns, metadata={"origin": "test"}), tmp_path / "a.parquet", row_group_size=400)
    return tmp_path / "a.parquet"


@pytest.mark.parametrize("travel", [lambda d: d, lambda d: pickle.loads(pickle.dumps(d))])
def test_the_schema_and_the_other_columns_are_kept(path, tmp_path, monkeypatch, travel):
    monkeypatch.setattr(_parquet_writer, "_GROUP_ROWS", 250)
    documents = [travel(replace(d, clusters=[[(0, 2)]])) for d in read(path) if d.id != "7"]
    write(documents, tmp_path / "b.parquet")
    before, after = pq.read_table(path), pq.read_table(tmp_path / "b.parquet")
    assert after.drop_columns("clusters").equals(pa.concat_tables([before[:7], before[8:]]))
    assert after.schema.metadata == {b"origin": b"test"}
    assert after["clusters"].to_pylist() == [[[[0, 2]]]] * (ROWS - 1)
    assert pq.ParquetFile(tmp_path / "b.parquet").num_row_groups == 3


def test_a_row_travels_without_its_batch(tmp_path):
    pq.write_table(pa.table({"text": [f"{n:01000}" for n in range(200)]}), tmp_path / "a.parquet")
    assert len(pickle.dumps(next(_registry.Sources(str(tmp_path / "a.parquet"), None)))) < 5000


def test_rows_become_valid_json(path, tmp_path):
    write(read(path), tmp_path / "a.json")
    record = json.loads((tmp_path / "a.json").read_text(), parse_constant=pytest.fail)[1]
    assert record.pop("seen").startswith("1970-01-01")
    expected = {"day": "2020-01-02", "price": 1.1, "score": None, "kind": "b", "tags": [["k", "/w=="]]}
    assert record == {"id": 1, "text": "Jo 1", **expected, "nothing": None}


def test_types_that_come_late_still_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(_parquet_writer, "_GROUP_ROWS", 1)
    fields = [{"n": 1, "meta": {}}, {"n": 1.5, "meta": {"a": [1]}, "late": True}]
    write([Document("a", fields=own) for own in fields], tmp_path / "a.parquet")
    assert pq.read_table(tmp_path / "a.parquet").to_pylist() == [
        {"text": "a", "n": 1, "meta": None, "late": None},
        {"text": "a", **fields[1]},
    ]


@pytest.mark.parametrize(
    "unfit", [Document("b", fields={"n": "one"}), Document("\ud800"), Document("b", fields={"m": [1, "a"]})]
)
def test_a_record_that_does_not_fit_is_refused_alone(unfit):
    writer = Writer(stream := io.BytesIO(), _registry.PARQUET)
    writer.write(Document("a", fields={"n": 1}))
    with pytest.raises(InputError, match="Parquet cannot hold"):
        writer.write(unfit)
    writer.write(Document("c"))
    writer.close()
    assert pq.read_table(stream).to_pylist() == [{"text": "a", "n": 1}, {"text": "c", "n": None}]


def test_bad_rows_are_named_and_the_rest_read(tmp_path):
    texts = pa.array([b"a", None, b"\xff", b"b"]).view(pa.string())
    pq.write_table(pa.table({"text": texts}), tmp_path / "a")
    (tmp_path / "a.gz").write_bytes(gzip.compress((tmp_path / "a").read_bytes()))
    first, missing, broken, last = map(str, outcomes(tmp_path / "a.gz"))
    assert (first, last) == ("a", "b")
    assert 'row 2: "text" must be a string' in missing and 'row 3: "text" is not UTF-8' in broken
    sources = list(_registry.Sources(str(tmp_path / "a"), None))
    assert json.loads(_registry.raw_record(sources[1])) == {"text": None}


def test_a_damaged_file_is_explained(path):
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged or incomplete"):
        list(read(path))


def test_the_missing_extra_is_named(path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(UsageError, match=r"\.\[parquet\]"):
        list(read(path))


def test_files_without_records_keep_their_columns(path):
    def resolved(path):
        options = Options(annotations=False)
        sources = _registry.Sources(str(path), None, options)
        assert not list(sources)
        Writer(stream := io.BytesIO(), sources.format, options).close(sources)
        return stream

    empty = pq.read_table(path)[:0]
    pq.write_table(empty, path)
    assert pq.read_table(resolved(path)).drop_columns("clusters").equals(empty)
    for ending, before, after in [
        (".csv", b"id;text\r\n", b"id;text;clusters\r\n"),
        (".json", b"[ ]", b"[]\n"),
    ]:
        path.with_suffix(ending).write_bytes(before)
        assert resolved(path.with_suffix(ending)).getvalue() == after


def every_type():
    """Three values of each type that Parquet can store, the second of them missing."""
    words, label = ["a", None, "b"], pa.dictionary(pa.int32(), pa.string())
    kinds = [pa.int8(), pa.uint64(), pa.float64(), pa.time64("ns"), pa.duration("ns"), pa.duration("s")]
    kinds += [pa.timestamp("ns", "Asia/Tokyo"), pa.timestamp("ms"), pa.time32("ms"), pa.date32()]
    yield from (pa.array([1, None, 127], kind) for kind in [*kinds, pa.decimal256(60, 20)])
    kinds = [pa.string_view(), pa.binary_view(), pa.large_binary(), pa.binary(1), label]
    yield from (pa.array(words, kind) for kind in kinds)
    for inner in (pa.string(), label, pa.string_view()):
        yield from (pa.array([words, None, []], kind(inner)) for kind in (pa.list_, pa.large_list))
        yield pa.array([{"k": "a"}, None, {"k": "b"}], pa.struct({"k": inner}))
        yield pa.array([[("k", "a")], None, []], pa.map_(pa.string(), inner))
    yield pa.array([[1], [2], [3]], pa.list_(pa.int8(), 1))
    yield pa.array([[1], None, []], pa.list_view(pa.int8()))
    yield pa.array([True, None, False])
    yield pa.array([1.5, None, float("inf")]).cast(pa.float16())
    yield pa.array([2**62, None, -(2**62)], pa.timestamp("us"))
    yield pa.array([2**30, None, -(2**30)], pa.date32())
    yield pa.array([bytes(16), None, b"x" * 16], pa.uuid())
    yield pa.array(["{}", None, "[1]"], pa.json_())
    yield pa.DictionaryArray.from_arrays([2, None, 0], ["low", "mid", "high"], ordered=True)
    yield pa.FixedShapeTensorArray.from_numpy_ndarray(np.ones((3, 2, 2)))


@pytest.mark.parametrize("column", list(every_type()), ids=lambda column: str(column.type))
def test_every_type_keeps_its_values(tmp_path, column):
    pq.write_table(pa.table({"text": list("xyz"), "own": column}), tmp_path / "a.parquet")
    for documents in (
        read(tmp_path / "a.parquet"),
        pickle.loads(pickle.dumps([*read(tmp_path / "a.parquet")])),
    ):
        write(documents, tmp_path / "b.parquet")
        assert pq.read_table(tmp_path / "b.parquet").equals(pq.read_table(tmp_path / "a.parquet"))
    write(read(tmp_path / "a.parquet"), tmp_path / "a.jsonl")
    first, _, last = (document.fields["own"] for document in read(tmp_path / "a.jsonl"))
    assert first != last or "tensor" in str(column.type)


@pytest.mark.parametrize(
    ("times", "unit"),
    [([datetime.datetime(9999, 12, 31), datetime.datetime(1492, 8, 3)], "us"), ([1, 10**18 + 1], "ns")],
)
def test_sparks_times_keep_their_values_and_its_schema_goes(run, times, unit):
    table = pa.table({"text": ["a", "b"], "until": pa.array(times, pa.timestamp(unit))})
    table = table.append_column("log", pa.ListArray.from_arrays([0, 2, 2], table["until"].chunk(0)))
    with pq.ParquetWriter(
        "a.parquet", table.schema, use_deprecated_int96_timestamps=True, store_schema=False
    ) as file:
        file.write_table(table)
        file.add_key_value_metadata({"org.apache.spark.sql.parquet.row.metadata": "{}", "by": "us"})
    assert run("resolve", "a.parquet", "-o", "b.parquet").status == 0
    assert pq.read_table("b.parquet").drop_columns("clusters").equals(table)
    assert set(pq.read_metadata("b.parquet").metadata) == {b"ARROW:schema", b"by"}


@pytest.mark.parametrize("nest", [lambda v: v, lambda v: pa.StructArray.from_arrays([v], ["k"])])
@pytest.mark.parametrize("share", [pa.Array.dictionary_encode, lambda v: v.cast(pa.string_view())])
@pytest.mark.parametrize("size", [3, 300])
def test_a_row_takes_no_other_rows_values_along(tmp_path, nest, share, size):
    names = share(pa.array([f"client number {n:020}" for n in range(size)]))
    pq.write_table(pa.table({"text": ["a"] * size, "name": nest(names)}), tmp_path / "a.parquet")
    first = next(read(tmp_path / "a.parquet"))
    assert len(pickle.dumps(first)) < 3000
    write(first, tmp_path / "b.parquet")
    found = pq.read_table(tmp_path / "b.parquet")["name"].chunk(0)
    assert names[0].as_py() in str(found) and names[2].as_py() not in str(found)


def test_parquet_is_wrapped_only_if_its_input_was(run, tmp_path):
    pd.DataFrame({"text": ["Hi"]}).to_parquet("a.parquet.gzip", compression="gzip")
    assert run("resolve", "a.parquet.gzip", "-o", "b.parquet.gzip").status == 0
    assert pd.read_parquet("b.parquet.gzip")["text"].tolist() == ["Hi"]
    (tmp_path / "c.parquet.gz").write_bytes(gzip.compress((tmp_path / "a.parquet.gzip").read_bytes()))
    assert run("resolve", "c.parquet.gz", "-o", "d.parquet.gz").status == 0
    assert gzip.decompress((tmp_path / "d.parquet.gz").read_bytes()).startswith(b"PAR1")
