import random

import pytest

import fastcoref
from fastcoref._resolver.columns import BATCH

pa = pytest.importorskip("pyarrow")

TEXTS = [
    "Mrs. Okafor repaired her bicycle.",
    "😀 Zoë met Tom. She thanked him, and he smiled at her.",
    "Rain fell.",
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


@pytest.mark.parametrize("workers", [1, 2])
def test_each_row_is_what_resolve_gives(resolver, workers):
    texts = random.Random(workers).choices(TEXTS, k=BATCH + 9)
    column = pa.chunked_array([["skipped", *texts[:7]], [], texts[7:]], pa.string()).slice(1)
    rows = {text: expected(resolver, text) for text in TEXTS}
    table = resolver.resolve_column(column, workers=workers, rewrite=True)
    assert table.to_pylist() == [rows[text] for text in texts]


def test_columns_of_every_kind_give_one_table(resolver):
    pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")
    columns = [pa.array(TEXTS, kind) for kind in (pa.large_string(), pa.string_view())]
    columns += [pa.array(TEXTS).dictionary_encode(), pandas.Series(TEXTS), polars.Series(TEXTS)]
    table = resolver.resolve_column(TEXTS)
    assert all(resolver.resolve_column(column).equals(table) for column in columns)


@pytest.mark.parametrize("texts", [[], [None], ["Rain fell."]])
def test_the_schema_is_fixed(resolver, texts):
    table = resolver.resolve_column(texts)
    assert (table.schema, len(table)) == (resolver.resolve_column(TEXTS).schema, len(texts))


@pytest.mark.parametrize("column", ["One text.", [1, 2], ["Rain fell.", 3], [b"Rain fell."], 7])
def test_other_values_are_refused(resolver, column):
    with pytest.raises(fastcoref.UsageError, match="column of texts"):
        resolver.resolve_column(column)
