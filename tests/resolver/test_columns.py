import random

import pytest

import fastcoref
from fastcoref._resolver import columns

pa = pytest.importorskip("pyarrow")

TEXTS = [
    "Mrs. Okafor repaired her bicycle.",
    "😀 Zoë met Tom. She thanked him, and he smiled at her.",
    "Rain fell.",
    "ANN: I am here.\nBOB: I see you.\nANN: I know.",
    "",
    None,
]


@pytest.fixture(scope="module")
def resolver():
    return fastcoref.load()


def expected(resolver, text):
    if text is None:
        return {"clusters": None, "error": None, "resolved_text": None}
    result = resolver.resolve(text)
    clusters = [[{"start": start, "end": end} for start, end in own] for own in result.spans()]
    return {"clusters": clusters, "error": None, "resolved_text": result.rewrite()}


@pytest.mark.parametrize(("workers", "rewrite"), [(1, True), (2, True), (1, False), (2, False)])
def test_each_row_is_what_resolve_gives(resolver, workers, rewrite, monkeypatch):
    monkeypatch.setattr(columns, "SLICE", 400)
    monkeypatch.setattr(columns, "BATCH_BYTES", 1000)
    texts = random.Random(workers).choices(TEXTS, k=1000)
    column = pa.chunked_array([["skipped", *texts[:7]], [], texts[7:]], pa.string()).slice(1)
    rows = {text: expected(resolver, text) for text in TEXTS}
    table = resolver.resolve_column(column, workers=workers, rewrite=rewrite)
    assert table.to_pylist() == [{name: rows[text][name] for name in table.column_names} for text in texts]
    assert table.num_columns == 2 + rewrite


def test_what_lies_under_a_null_is_not_read(resolver):
    _, offsets, data = pa.array(TEXTS[:2]).buffers()
    column = pa.Array.from_buffers(pa.string(), 2, [pa.py_buffer(b"\2"), offsets, data])
    assert resolver.resolve_column(column).equals(resolver.resolve_column([None, TEXTS[1]]))


def test_bytes_that_are_no_text_are_refused(resolver):
    with pytest.raises(fastcoref.UsageError, match=r"column of texts.*UTF8"):
        resolver.resolve_column(pa.array([b"Ren\xe9e"]).view(pa.string()))


def test_columns_of_every_kind_give_one_table(resolver):
    pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")
    kinds = [pa.array(TEXTS, kind) for kind in (pa.large_string(), pa.string_view())]
    kinds += [pa.array(TEXTS).dictionary_encode(), pandas.Series(TEXTS), polars.Series(TEXTS)]
    table = resolver.resolve_column(TEXTS)
    assert all(resolver.resolve_column(column).equals(table) for column in kinds)


@pytest.mark.parametrize("texts", [[], [None], ["Rain fell."]])
def test_the_schema_is_fixed(resolver, texts):
    table = resolver.resolve_column(texts)
    assert (table.schema, len(table)) == (resolver.resolve_column(TEXTS).schema, len(texts))


@pytest.mark.parametrize("column", ["One text.", [1, 2], ["Rain fell.", 3], [b"Rain fell."], 7])
def test_other_values_are_refused(resolver, column):
    with pytest.raises(fastcoref.UsageError, match="column of texts"):
        resolver.resolve_column(column)
