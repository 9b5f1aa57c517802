"""Values as other libraries hold them, and results that threads and processes share."""

import os
import signal
import threading

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import fastcoref
from fastcoref import Document, InputError, Resolution, UsageError
from fastcoref._layout import Layout
from fastcoref.integrations.fcoref import FCoref

TEXT = "Nora sold her boat."
SPANS = [[(0, 4), (10, 13)]]


@pytest.mark.parametrize("table", [pd.DataFrame, pa.table, pa.RecordBatch.from_pydict])
def test_a_table_is_refused_and_its_column_resolved(resolver, table):
    table = table({"title": ["Boats"], "text": [TEXT]})
    for call in (resolver.resolve_many, FCoref().predict):
        with pytest.raises(UsageError, match="one of its columns"):
            call(table)
    assert [result.spans() for result in resolver.resolve_many(table["text"])] == [SPANS]
    assert FCoref().predict(table["text"])[0].get_clusters(as_strings=False) == SPANS


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.dictionary(pa.int8(), pa.string())])
def test_a_null_in_an_arrow_column_fails_alone(resolver, kind):
    missing, found = resolver.resolve_many(pa.array([None, TEXT], kind), on_error="return")
    assert isinstance(missing.error, InputError) and found.spans() == SPANS


def test_tokens_may_be_arrow_lists(resolver):
    words = ["Nora", "sold", "her", "boat", "."]
    for sentences in (pa.array([words]), pa.array([[words]])[0], [pa.array(words)]):
        assert resolver.resolve_tokens(sentences).spans() == SPANS


def test_explain_takes_any_integer_but_a_boolean():
    result = fastcoref.load(method="copa").resolve(TEXT)
    assert result.explain(np.int64(0)) == result.explain(result.clusters[0]) != []
    with pytest.raises(UsageError, match="no cluster"):
        result.explain(False)


def test_a_records_inclusive_ends_are_refused_in_a_document(resolver):
    record = resolver.resolve_tokens([["Nora", "sold", "her", "boat"]]).to_dict()
    with pytest.raises(InputError, match="from_dict"):
        Document(sentences=record["sentences"], clusters=record["clusters"])
    assert Resolution.from_dict(record).to_document().clusters == [[(0, 1), (2, 3)]]


@pytest.mark.parametrize(("letters", "replaced"), [(150, True), (250, False)])
def test_a_replacement_has_a_greatest_length(resolver, letters, replaced):
    name = "Z" + "o" * letters
    result = resolver.resolve(f"{name} left. He slept.", must_link=[(name, (letters + 8, letters + 10))])
    assert result.rewrite() == f"{name} left. {name if replaced else 'He'} slept."


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_while_a_thread_reads_a_result_reads_its_own(resolver, monkeypatch):
    busy, other = resolver.resolve(TEXT), resolver.resolve(TEXT)
    inside, forked, words = threading.Event(), threading.Event(), Layout.words

    def slow_words(layout):
        if layout is busy._layout:
            inside.set()
            forked.wait()
        return words(layout)

    monkeypatch.setattr(Layout, "words", slow_words)
    reader = threading.Thread(target=lambda: busy.tokens)
    reader.start()
    inside.wait()
    if not (child := os.fork()):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(5)
        os._exit(len(other.tokens))
    forked.set()
    reader.join()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 5
