"""The Python calls that the release's docs showed. The texts are ones that any good model gets right."""

import inspect
import json
import math
from pathlib import Path

import pytest

import fastcoref
from fastcoref import Document
from fastcoref.integrations.fcoref import FCoref

SIMPLE = "Mrs. Okafor repaired her bicycle."
SPANS = [[(0, 11), (21, 24)]]
REWRITTEN = "Mrs. Okafor repaired Mrs. Okafor's bicycle."
TOKENS = [["Anna", "fed", "her", "goat", "."]]
METRICS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea")


@pytest.fixture(scope="module")
def default():
    return fastcoref.load()


def texts(result):
    return [[mention.text for mention in cluster.mentions] for cluster in result.clusters]


def test_the_first_example(default):
    result = default.resolve(SIMPLE)
    assert (result.spans(), result.token_spans()) == (SPANS, [[(0, 2), (3, 4)]])
    assert result.rewrite() == result.rewrite(min_confidence=0.5, nominals=True) == REWRITTEN
    assert (result.text, result.document.text, result.error) == (SIMPLE, SIMPLE, None)
    assert result.sentences == [result.tokens] == [["Mrs.", "Okafor", "repaired", "her", "bicycle", "."]]

    [cluster] = result.clusters
    name, pronoun = cluster.mentions
    assert (cluster.id, cluster.main, cluster.entity_type) == (0, name, "person")
    assert (name.kind, name.antecedent, name.confidence) == ("name", None, None)
    assert (pronoun.text, pronoun.start, pronoun.end, pronoun.head) == ("her", 21, 24, (21, 24))
    assert (pronoun.token_start, pronoun.token_end, pronoun.sentence) == (3, 4, 0)
    assert (pronoun.kind, pronoun.speaker, pronoun.antecedent) == ("pronoun", None, name)
    assert 0.5 < pronoun.confidence <= 1

    [made] = result.replacements(min_confidence=0.5, nominals=False)
    assert (made.mention, made.source, made.text) == (pronoun, name, "Mrs. Okafor's")
    assert (made.new_start, made.new_end) == (21, 34)
    assert 0.5 <= made.confidence <= 1


def test_the_keywords_of_load(inputs):
    options = {"method": "pipeline", "solver": "cbc", "link_threshold": 0.1}
    resolver = fastcoref.load(model="gum", gazetteer=Path("titles.gazetteer"), **options)
    assert resolver.info.items() >= options.items()
    assert resolver.info.keys() >= {"model", "gazetteer", "format_version", "bytes", "metadata"}
    assert texts(resolver.resolve(SIMPLE)) == [["Mrs. Okafor", "her"], ["her bicycle"]]
    with pytest.raises(fastcoref.UsageError):
        fastcoref.load(method="guess")


def test_a_link_threshold_cuts_links(small_model):
    assert fastcoref.load(small_model).resolve(SIMPLE).spans() == SPANS
    assert fastcoref.load(small_model, link_threshold=1).resolve(SIMPLE).spans() == []


def test_tokens_are_kept_as_they_are(default):
    result = default.resolve_tokens([*TOKENS, [], ["New York", "slept", "."]])
    assert result.sentences == [*TOKENS, [], ["New York", "slept", "."]]
    assert result.token_spans() == [[(0, 1), (2, 3)]]
    assert result.to_dict()["clusters"] in ([[[0, 0], [2, 2]]], [[(0, 0), (2, 2)]])
    with pytest.raises(fastcoref.InputError):
        default.resolve_tokens([["Anna", ""]])


def test_resolve_many(default, inputs):
    results = default.resolve_many(fastcoref.read("records.jsonl"), workers=4, on_error="return")
    assert [(result.document.id, result.error) for result in results] == [("a", None), ("b", None)]

    items = [SIMPLE, Document(SIMPLE, hints={"mentions": [(0, 999)]})]
    good, bad = default.resolve_many(items, on_error="return")
    assert (good.spans(), bad.spans()) == (SPANS, [])
    assert isinstance(bad.error, fastcoref.InputError)
    assert bad.to_dict()["error"] == str(bad.error)
    results = default.resolve_many(items, on_error="raise")
    assert next(results).spans() == SPANS
    with pytest.raises(fastcoref.InputError):
        next(results)


def test_given_trees_and_gold_mentions(default, inputs):
    [result] = default.resolve_many(fastcoref.read("farm.conllu"), syntax="given")
    assert texts(result) == [["Anna", "her"]]
    text = "Anna fed her goat. Peter sold his drum."
    [result] = default.resolve_many([Document(text, clusters=[[(0, 4)], [(9, 12)]])], gold_mentions=True)
    assert texts(result) == [["Anna", "her"]]


def test_hints(default):
    text = "Zelda left. Bunty wrote a letter, and then she slept."
    result = default.resolve(text, genders={"Bunty": "female"}, must_link=[("Zelda", "Bunty")])
    assert texts(result)[0] == ["Zelda", "Bunty", "she"]
    assert default.resolve(SIMPLE, cannot_link=[((0, 11), (21, 24))]).spans() == []
    assert default.resolve(SIMPLE, mentions=[(5, 11), (21, 24)]).spans() == [[(5, 11), (21, 24)]]
    assert default.resolve(SIMPLE, must_link=[("Nobody", "Okafor")]).spans() == SPANS
    with pytest.raises(fastcoref.InputError):
        default.resolve(text, must_link=[("Zelda", "Bunty")], cannot_link=[("Zelda", "Bunty")])


@pytest.mark.parametrize(
    "speakers",
    [
        ["Ann", "Bo"],
        ["Ann", "Ann", "Bo", "Bo"],
        [["Ann", "Ann"], ["Bo", "Bo"]],
        [(0, 2, "Ann"), (2, 4, "Bo")],
    ],
)
def test_each_form_of_speakers(default, speakers):
    result = default.resolve_tokens([["I", "left"], ["I", "stayed"]], speakers=speakers)
    assert all(len(cluster.mentions) == 1 for cluster in result.clusters)
    assert result.to_dict()["speakers"] == [["Ann", "Ann"], ["Bo", "Bo"]]


def test_speakers_come_from_transcripts_and_quotations(default):
    result = default.resolve("ANNA: I found my lamp.\nPETER: I sold my drum.")
    assert [cluster.mentions[0].speaker for cluster in result.clusters] == ["ANNA", "PETER"]
    [cluster] = default.resolve('"I lost my hat," Peter said.').clusters
    assert cluster.mentions[0].speaker == "Peter"


def test_a_document_carries_its_keywords_through(default):
    annotation = {"clusters": [[(2, 4)]], "heads": {(2, 4): (3, 4)}, "entity_types": {(2, 4): "animal"}}
    carried = {"id": "a", "part": 1, "spacing": [" ", " ", " ", "", ""], "fields": {"year": 1999}}
    document = Document(sentences=TOKENS, hints={"speakers": ["Bo"]}, syntax=None, **annotation, **carried)
    result = default.resolve(document)
    predicted = result.to_document()
    assert {name: getattr(predicted, name) for name in carried} == carried
    assert predicted.clusters == [[(0, 1), (2, 3)]]
    assert (predicted.heads[0, 1], predicted.entity_types[0, 1]) == ((0, 1), "person")
    assert {name: getattr(document, name) for name in annotation} == annotation
    assert result.to_dict().items() >= {"id": "a", "part": 1, "year": 1999}.items()


def test_records_make_a_data_frame(default):
    frame = pytest.importorskip("pandas").DataFrame(default.resolve(SIMPLE).to_records())
    columns = (
        "cluster main text start end token_start token_end head_start head_end kind entity_type sentence "
        "speaker antecedent confidence"
    )
    assert set(frame) >= set(columns.split())
    assert (frame["text"].tolist(), frame["antecedent"][1]) == (["Mrs. Okafor", "her"], 0)


def test_the_page_compares_with_gold(default):
    gold = [[(0, 11), (25, 32)]]
    result = default.resolve(Document(SIMPLE, clusters=gold))
    assert result.to_html() == result.to_html(gold=gold) != result.to_html(gold=False)
    assert "<iframe" in result._repr_html_()


def test_copa_explains_a_cluster():
    result = fastcoref.load(method="copa").resolve("Ines Duarte founded a bakery. Duarte still runs it.")
    evidence = result.explain(result.clusters[0])
    assert evidence == result.explain(0)
    found = {relation: [mention.text for mention in mentions] for relation, _, mentions in evidence}
    assert found["Alias"] == ["Ines Duarte", "Duarte"]
    assert evidence[0].weight == max(item.weight for item in evidence) > 0


def test_files_and_scores(default, inputs):
    fastcoref.write(fastcoref.read("farm.conll"), "key.conllu")
    fastcoref.write(default.resolve_many(fastcoref.read("key.conllu")), "response.conllu")
    scores = fastcoref.score("key.conllu", "response.conllu", match="head", singletons=False)
    assert scores["conll"] == 1
    assert all(scores[name].keys() >= {"recall", "precision", "f1"} for name in METRICS)
    assert fastcoref.score("key.conllu", "response.conllu", match="exact", singletons=True)["conll"] < 1


def test_the_keywords_of_read_and_write(default):
    Path("notes.dat").write_bytes(f"by|body\nZoë|{SIMPLE}\n".encode("cp1252"))
    options = {"format": "csv", "text_field": "body", "delimiter": "|"}
    [document] = fastcoref.read("notes.dat", unit="text", encoding="cp1252", **options)
    assert (document.text, document.fields["by"]) == (SIMPLE, "Zoë")
    fastcoref.write([default.resolve(document)], "out.dat", output_prefix="sys_", **options)
    assert fastcoref.read_text("out.dat").splitlines()[0] == "by|body|sys_clusters"
    assert fastcoref.read_text("notes.dat", encoding="cp1252") == f"by|body\nZoë|{SIMPLE}\n"


def test_train(small_model, inputs):
    messages = []
    metadata = fastcoref.train(
        list(fastcoref.read("train.jsonl")),
        dev="dev.jsonl",
        output="my.model",
        base=small_model,
        singletons=False,
        objective="ranking",
        seed=3,
        progress=messages.append,
    )
    resolver = fastcoref.load("my.model")
    assert messages and metadata["training"]["seed"] == 3
    assert resolver.info["metadata"] == metadata
    assert resolver.resolve(SIMPLE).spans() == SPANS


def test_train_keeps_the_keywords_that_are_too_slow_to_run():
    keywords = {"treebank", "lexicons", "wordnet", "names", "unlabelled", "distil", "cache"}
    assert inspect.signature(fastcoref.train).parameters.keys() >= keywords | {"related", "gazetteer"}


def test_the_fcoref_adapter():
    ignored = {"nlp": None, "enable_progress_bar": False, "will_use_pretokenized_text": True}
    adapter = FCoref(model_name_or_path="biu-nlp/f-coref", device="cpu", solver="auto", **ignored)
    [prediction] = adapter.predict(texts=[SIMPLE], max_tokens_in_batch=100, output_file="out.jsonl")
    assert (prediction.text, prediction.text_idx) == (SIMPLE, 0)
    assert prediction.get_clusters() == [["Mrs. Okafor", "her"]]
    assert prediction.get_clusters(as_strings=False) == SPANS
    assert 0 < prediction.get_logit(span_i=(0, 11), span_j=(21, 24)) < math.inf
    with pytest.raises(ValueError, match="mention"):
        prediction.get_logit((0, 11), (12, 20))
    assert json.loads(Path("out.jsonl").read_text()) == {
        "text": SIMPLE,
        "clusters": [[[0, 11], [21, 24]]],
        "clusters_strings": [["Mrs. Okafor", "her"]],
    }
    assert adapter.predict(TOKENS[0], is_split_into_words=True).get_clusters() == [[["Anna"], ["her"]]]
