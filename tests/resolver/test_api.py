import pickle
import subprocess
import sys

import numpy as np
import pytest

import fastcoref
from fastcoref import Document, InputError, UsageError
from fastcoref._document import Syntax
from fastcoref._store.model_file import read_model, write_model

TEXT = "Mrs. Okafor repaired her bicycle."
SENTENCES = [["Ms.", "Roux", "left", "."], ["She", "smiled", "."]]
SYNTAX = Syntax(
    tags=["NNP", "NNP", "VBD", ".", "PRP", "VBD", "."],
    heads=[1, 2, 2, 2, 5, 5, 5],
    labels=["nmod:desc", "nsubj", "root", "punct", "nsubj", "root", "punct"],
)


def test_a_text_gives_clusters_of_described_mentions(resolver):
    result = resolver.resolve(TEXT)
    assert result.spans() == [[(0, 11), (21, 24)]]
    assert result.token_spans() == [[(0, 2), (3, 4)]]
    assert result.sentences == [result.tokens] == [["Mrs.", "Okafor", "repaired", "her", "bicycle", "."]]
    assert result.text is TEXT and result.optimal and result.error is None
    [cluster] = result.clusters
    name, pronoun = cluster.mentions
    assert (cluster.id, cluster.main, cluster.entity_type) == (0, name, "person")
    assert (name.text, name.kind, name.antecedent) == ("Mrs. Okafor", "name", None)
    assert (pronoun.kind, pronoun.head, pronoun.antecedent) == ("pronoun", (21, 24), name)
    assert (pronoun.sentence, pronoun.speaker) == (0, None)


def test_offsets_are_python_string_indexes(resolver):
    text = f"🚲\r\n\r\n\t{TEXT}"
    assert resolver.resolve(text).spans() == [[(6, 17), (27, 30)]]
    assert resolver.resolve(np.str_(TEXT)).spans() == [[(0, 11), (21, 24)]]


def test_the_callers_tokens_and_sentences_are_kept(resolver):
    sentences = [[], ["Ms.", "Roux", "left", "New York", "."], [], ["She", "smiled", "."], []]
    result = resolver.resolve_tokens(iter(sentence) for sentence in sentences)
    assert result.text == "Ms. Roux left New York . She smiled ."
    assert result.sentences == sentences
    assert result.token_spans() == [[(0, 2), (5, 6)]]
    assert [mention.sentence for mention in result.clusters[0].mentions] == [1, 3]


def test_cbc_finds_the_same_clusters():
    assert fastcoref.load(solver="cbc").resolve(TEXT).spans() == [[(0, 11), (21, 24)]]


def test_a_result_becomes_a_document_in_the_inputs_unit(resolver):
    gold = {"clusters": [[(2, 3)]], "heads": {(2, 3): (2, 3)}, "entity_types": {(2, 3): "event"}}
    document = Document(sentences=SENTENCES, id="a", fields={"year": 1999}, **gold)
    result = resolver.resolve(document)
    predicted = result.to_document()
    assert result.document is document and document.clusters == [[(2, 3)]]
    assert (predicted.id, predicted.fields, predicted.clusters) == ("a", {"year": 1999}, [[(0, 2), (4, 5)]])
    assert set(predicted.entity_types) <= set(predicted.heads) == {(0, 2), (4, 5)}
    assert predicted.heads[4, 5] == (4, 5)
    assert resolver.resolve(TEXT).to_document().heads[21, 24] == (21, 24)


def test_heads_are_found_in_the_documents_unit(resolver):
    heads = resolver._find_heads(Document(TEXT), [(21, 32), (21, 28), (4, 5)])
    assert heads == {(21, 32): (25, 32), (21, 28): (25, 28), (4, 5): (4, 5)}
    words = ["She", "sold", "the", "old", "car", "."]
    assert resolver._find_heads(Document(sentences=[words]), [(2, 5)]) == {(2, 5): (4, 5)}
    with pytest.raises(InputError, match="outside the document's 6 tokens"):
        resolver._find_heads(Document(sentences=[words]), [(2, 7)])


def test_given_syntax_is_read_only_on_request(resolver):
    [result] = resolver.resolve_many([Document(sentences=SENTENCES, syntax=SYNTAX)], syntax="given")
    assert result.token_spans() == [[(0, 2), (4, 5)]]
    broken = Document(sentences=SENTENCES, syntax=Syntax(SYNTAX.tags, [1, 0, 2, 2, 5, 5, 5], SYNTAX.labels))
    assert resolver.resolve(broken).token_spans() == [[(0, 2), (4, 5)]]
    for document, message in [(broken, "cycle"), (Document(TEXT), "needs tokens with tags")]:
        with pytest.raises(InputError, match=message):
            list(resolver.resolve_many([document], syntax="given"))


@pytest.mark.parametrize(
    "speakers",
    [["A", "B"], ["A"] * 4 + ["B"] * 3, [["A"] * 4, ["B"] * 3], [(4, 7, "B"), (0, 4, "A")]],
    ids=["sentences", "tokens", "nested", "turns"],
)
def test_every_form_of_speakers_reaches_the_mentions(resolver, speakers):
    result = resolver.resolve_tokens(SENTENCES, speakers=speakers)
    assert [mention.speaker for mention in result.clusters[0].mentions] == ["A", "B"]


def test_turns_of_a_text_count_characters(resolver):
    result = resolver.resolve(TEXT, speakers=[(12, 33, 7)])
    assert [mention.speaker for mention in result.clusters[0].mentions] == [None, 7]


def test_speakers_decide_who_says_i(resolver):
    sentences = [["I", "like", "tea", "."], ["I", "prefer", "coffee", "."]]
    both = [(0, 1), (4, 5)]
    assert both in resolver.resolve_tokens(sentences, speakers=["Ann", "Ann"]).token_spans()
    assert both not in resolver.resolve_tokens(sentences, speakers=["Ann", "Bo"]).token_spans()


@pytest.mark.parametrize(
    ("speakers", "message"),
    [
        ("AB", "cannot be of type str"),
        (["A", "B", "C"], "3 speakers for 2 sentences and 7 tokens"),
        ([["A"], ["B"]], "lengths of the sentences"),
        (["A", 1.5], "must be a string"),
        ([(0, 8, "A")], "outside"),
        ([(0, 4, "A"), (3, 7, "B")], "overlaps"),
    ],
)
def test_speakers_that_do_not_fit_are_refused(resolver, speakers, message):
    with pytest.raises(InputError, match=message):
        resolver.resolve_tokens(SENTENCES, speakers=speakers)


@pytest.mark.parametrize(
    ("method", "argument", "message"),
    [
        ("resolve", None, "not NoneType"),
        ("resolve", b"bytes", "Decode it"),
        ("resolve", [TEXT], "resolve_many"),
        ("resolve", Document(), "either a text or sentences"),
        ("resolve", Document(TEXT, sentences=SENTENCES, id="x"), "document 'x'.*not both"),
        ("resolve_tokens", TEXT, "list of lists"),
        ("resolve_tokens", ["She", "left"], "Sentence 0 is of type str"),
        ("resolve_tokens", [["She", 3]], "Token 1 of sentence 0 is not a string"),
        ("resolve_tokens", [["She"], [""]], "Token 0 of sentence 1 is empty"),
    ],
)
def test_bad_input_is_named(resolver, method, argument, message):
    with pytest.raises(InputError, match=message):
        getattr(resolver, method)(argument)


def test_wrong_options_list_the_right_ones(resolver):
    with pytest.raises(UsageError, match=r"no hint 'speaker'.*speakers"):
        resolver.resolve(TEXT, speaker=["A"])
    with pytest.raises(UsageError, match="joint"):
        fastcoref.load(method="neural")
    with pytest.raises(UsageError, match="cbc"):
        fastcoref.load(solver="simplex")
    with pytest.raises(fastcoref.ModelError, match="ontogum"):
        fastcoref.load("ontonotes")


def test_a_pickled_resolver_and_result_behave_as_the_originals(resolver):
    result = resolver.resolve(TEXT, speakers=["A"])
    assert result.clusters
    resolver_copy, result_copy, clusters = pickle.loads(pickle.dumps((resolver, result, result.clusters)))
    assert resolver_copy.info == resolver.info
    assert resolver_copy.resolve(TEXT).spans() == result.spans()
    assert result_copy.to_dict(details=True) == result.to_dict(details=True)
    assert clusters[0].mentions == result_copy.clusters[0].mentions


def test_a_pickle_of_a_users_model_outlives_its_file(resolver, tmp_path):
    path = tmp_path / "own.safetensors"
    write_model(path, *read_model("ontogum"))
    pickled = pickle.dumps(fastcoref.load(path))
    path.unlink()
    restored = pickle.loads(pickled)
    assert restored.info["model"] == str(path)
    assert restored.resolve(TEXT).to_records() == resolver.resolve(TEXT).to_records()


def test_resolving_is_silent_and_imports_nothing_heavy():
    program = (
        f"import sys, fastcoref; fastcoref.load().resolve({TEXT!r}).to_dict(details=True);"
        "assert not {'numba', 'scipy', 'cylp', 'rich', 'click'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_every_exported_name_exists():
    assert [name for name in fastcoref.__all__ if not hasattr(fastcoref, name)] == []
    assert not hasattr(fastcoref, "resolve")
