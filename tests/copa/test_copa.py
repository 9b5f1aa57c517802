"""COPA as users meet it."""

import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.any_text import STRANGE, characters, check, prose
from support.toy_corpus import toy_corpus

import fastcoref
from fastcoref import Document, UsageError

TEXT = "Ines Duarte founded a bakery. She runs the bakery with her brothers, and they are happy."


@pytest.fixture(scope="module", params=["copa", "copa-paper"])
def copa(request):
    return fastcoref.load(method=request.param)


def texts(result):
    return [[mention.text for mention in cluster.mentions] for cluster in result.clusters]


def test_names_pronouns_and_descriptions_are_clustered():
    assert texts(fastcoref.load(method="copa").resolve(TEXT)) == [
        ["Ines Duarte", "She", "her"],
        ["a bakery", "the bakery"],
        ["her brothers", "they"],
    ]


def test_the_gum_model_keeps_singletons():
    result = fastcoref.load("gum", method="copa").resolve("Mrs. Okafor repaired her bicycle.")
    assert texts(result) == [["Mrs. Okafor", "her"], ["her bicycle"]]


def test_he_and_she_do_not_meet_in_a_name_that_fits_both(copa):
    for cluster in texts(copa.resolve("Clinton spoke. He waved. Clinton left. She smiled. Clinton slept.")):
        assert not {"He", "She"} <= set(cluster)


def test_gold_mentions_come_back_as_given(copa):
    text, spans = "Ines Duarte came, and Ines Duarte left.", [(0, 4), (22, 26)]
    [result] = copa.resolve_many([Document(text, clusters=[[span] for span in spans])], gold_mentions=True)
    assert result.spans() == [spans]


def test_an_explanation_names_relations_heaviest_first():
    result = fastcoref.load(method="copa").resolve("Ines Duarte founded a bakery. Duarte still runs it.")
    evidence = result.explain(result.clusters[0])
    assert "Alias" in {item.relation for item in evidence}
    assert {mention.text for item in evidence for mention in item.mentions} == {"Ines Duarte", "Duarte"}
    weights = [item.weight for item in evidence]
    assert weights == sorted(weights, reverse=True) and weights[-1] > 0
    assert result.explain(0) == evidence
    assert [item.weight for item in pickle.loads(pickle.dumps(result)).explain(0)] == weights


def test_explain_refuses_what_it_cannot_explain(resolver, copa):
    result = copa.resolve(TEXT)
    with pytest.raises(UsageError, match='method="copa"'):
        resolver.resolve(TEXT).explain(0)
    with pytest.raises(UsageError, match="no cluster"):
        result.explain(len(result.clusters))
    with pytest.raises(UsageError, match="another result"):
        result.explain(copa.resolve(TEXT).clusters[0])


@pytest.mark.parametrize("name", STRANGE)
def test_strange_texts(copa, name):
    check(copa.resolve(STRANGE[name]), STRANGE[name])


@settings(max_examples=60)
@given(text=st.text(characters) | prose)
def test_any_string_gives_sound_clusters_and_evidence_from_within_them(copa, text):
    result = copa.resolve(text)
    check(result, text)
    for cluster in result.clusters:
        assert all(set(item.mentions) <= set(cluster.mentions) for item in result.explain(cluster))


def test_training_learns_weights_and_settings(tmp_path):
    corpus, dev, unseen = (toy_corpus(size, size) for size in (40, 6, 10))
    metadata = fastcoref.train(corpus, dev=dev, output=tmp_path / "model")
    assert {"alpha", "beta"} <= metadata["copa"].keys()
    trained = fastcoref.load(tmp_path / "model", method="copa")
    assert fastcoref.score(unseen, trained.resolve_many(unseen))["conll"] > 0.9


@pytest.mark.parametrize(("method", "loaded"), [("joint", "False"), ("copa", "True")])
def test_only_copa_loads_lapack(method, loaded):
    program = (
        f"import sys, fastcoref; fastcoref.load(method={method!r}).resolve({TEXT!r});"
        "print('scipy.linalg' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == loaded
