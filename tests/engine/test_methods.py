"""The paper's systems and the shipped models."""

import json
import pickle

import pytest
from support.toy_corpus import toy_corpus

import fastcoref
from fastcoref import Document, InputError, ModelError
from fastcoref._core.marks.gazetteer import marked_titles
from fastcoref._engine import ilp
from fastcoref._engine.decoding import coefficients
from fastcoref._store.gazetteer import build_gazetteer
from fastcoref._store.model_file import SHIPPED_FOLDER, SHIPPED_MODELS
from fastcoref.cli import main

TEXT = "Mrs. Okafor repaired her bicycle."


def texts(result):
    return [[mention.text for mention in cluster.mentions] for cluster in result.clusters]


def test_the_pipeline_links_and_the_detector_does_not():
    assert texts(fastcoref.load(method="pipeline").resolve(TEXT)) == [["Mrs. Okafor", "her"]]
    assert texts(fastcoref.load("gum", method="mentions").resolve(TEXT)) == [
        ["Mrs. Okafor"],
        ["her"],
        ["her bicycle"],
    ]


def test_the_gum_model_keeps_singletons():
    assert texts(fastcoref.load("gum").resolve(TEXT)) == [["Mrs. Okafor", "her"], ["her bicycle"]]


def test_the_shipped_models_share_their_large_parts_and_fit_in_75_mb():
    sizes = {path.stem: path.stat().st_size for path in SHIPPED_FOLDER.glob("*.safetensors")}
    assert sizes.keys() == {"common", "large", "medium", "small", *SHIPPED_MODELS}
    assert sum(sizes.values()) <= 75_000_000


@pytest.mark.parametrize("scheme", ["ontogum", "gum"])
@pytest.mark.parametrize(
    ("ending", "scorer"), [("", "medium"), ("-small", "small"), ("-large", "large"), ("-sparse", "sparse")]
)
def test_a_name_chooses_the_scheme_and_the_scorer(scheme, ending, scorer):
    resolver = pickle.loads(pickle.dumps(fastcoref.load(scheme + ending)))
    assert (resolver.info["model"], resolver.info["scorer"]) == (scheme + ending, scorer)
    assert texts(resolver.resolve(TEXT)) == [["Mrs. Okafor", "her"], ["her bicycle"]][: 1 + (scheme == "gum")]
    for method in ("copa", "mentions"):
        own, twin = (fastcoref.load(scheme + own, method=method) for own in (ending, "-sparse"))
        assert own.info["metadata"] == twin.info["metadata"] and own.info["scorer"] == "sparse"


def test_copa_refuses_an_encoders_file():
    with pytest.raises(fastcoref.UsageError, match="needs a sparse model"):
        fastcoref.load(SHIPPED_FOLDER / "ontogum.safetensors", method="copa")


def test_gold_mentions_come_back_as_given_and_their_grouping_is_not_read():
    resolver, spans = fastcoref.load("gum"), [(5, 11), (21, 24), (25, 29)]
    for clusters in ([spans], [[span] for span in spans]):
        [result] = resolver.resolve_many([Document(TEXT, clusters=clusters)], gold_mentions=True)
        assert texts(result) == [["Okafor", "her"], ["bicy"]]
    with pytest.raises(InputError, match="need a document with clusters"):
        list(resolver.resolve_many([TEXT], gold_mentions=True))


def test_gold_mentions_raise_the_score(data, capsys):
    scores = []
    for flags in ([], ["--gold-mentions"]):
        with pytest.raises(SystemExit):
            main(["evaluate", str(data / "benchmark" / "ontogum-dev.jsonl"), "--json", *flags])
        scores.append(json.loads(capsys.readouterr().out))
    assert scores[1]["mentions"]["precision"] == 1
    assert scores[1]["conll"] > scores[0]["conll"] + 0.05


def titles_seen_by(resolver, text):
    doc = resolver._model.front_end.read_text(text)
    return marked_titles(resolver._model.front_end.analyse(doc))


def test_a_gazetteer_adds_titles_when_resolving_and_when_training(resolver, tmp_path):
    (tmp_path / "list.txt").write_text("Velmora_Quarry_Works\n")
    build_gazetteer(tmp_path / "list.txt", tmp_path / "titles")
    text, title = "Then Velmora Quarry Works closed.", (1, 4)
    assert title not in titles_seen_by(resolver, text)
    extended = fastcoref.load(gazetteer=tmp_path / "titles")
    assert title in titles_seen_by(extended, text)
    assert title in titles_seen_by(pickle.loads(pickle.dumps(extended)), text)

    corpus = toy_corpus(4, 0)
    fastcoref.train(
        corpus,
        dev=toy_corpus(2, 1),
        output=tmp_path / "model",
        gazetteer=tmp_path / "titles",
        unlabelled=Document(text),
    )
    (tmp_path / "titles").unlink()
    assert title in titles_seen_by(fastcoref.load(tmp_path / "model"), text)
    with pytest.raises(ModelError, match="not a compiled gazetteer"):
        fastcoref.load(gazetteer=tmp_path / "list.txt")


@pytest.mark.parametrize("name", ["ontogum", "ontogum-sparse", "gum-sparse"])
def test_the_compiled_solver_and_cbc_agree_on_every_dev_document(data, name):
    model = fastcoref.load(name)._model
    for document in fastcoref.read(data / "benchmark" / "ontogum-dev.jsonl"):
        reading = model.scorer.read(model.front_end.read_text(document.text))
        _, bounds, antecedents, heads, links = coefficients(
            reading.score(reading.heads()), model.decoder.decoding
        )
        compiled, cbc = (ilp.solve(heads, bounds, antecedents, links, solver) for solver in ("auto", "cbc"))
        assert (compiled.used_cbc, cbc.used_cbc) == (False, True)
        assert compiled.optimal and cbc.optimal
        assert compiled.objective == cbc.objective
