import importlib.util
import json
import os
import pickle
import random
import shutil
import subprocess
import sys
from itertools import pairwise

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import fastcoref
from fastcoref import ModelError, UsageError
from fastcoref._store.gazetteer import build_gazetteer
from fastcoref._store.model_file import read_model, write_model
from fastcoref.integrations.spacy import join_docs

TEXT = "Mrs. Okafor repaired her bicycle."
RESOLVED = "Mrs. Okafor repaired Mrs. Okafor's bicycle."
STORY = (
    "Acme Corp. hired Peter Lind.  He thanked the company, and it paid him.\n\n"
    "Mrs. Okafor 🚲 said that she'd met him in Paris. Her sister likes the city."
)


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("fastcoref", config=config)
    return nlp


def spans(doc):
    count = sum(name.startswith("coref_clusters_") for name in doc.spans)
    groups = (doc.spans[f"coref_clusters_{number + 1}"] for number in range(count))
    return [[(span.start_char, span.end_char) for span in group] for group in groups]


def answer(doc):
    return spans(doc), doc._.resolved_text


def expected(resolver, text, **rewriting):
    result = resolver.resolve(text)
    return result.spans(), result.rewrite(**rewriting)


def python(code, *arguments):
    done = subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


@pytest.fixture
def english():
    if importlib.util.find_spec("en_core_web_sm") is None:
        if os.environ.get("CI"):
            pytest.fail("spaCy's en_core_web_sm is missing.")
        pytest.skip("needs spaCy's en_core_web_sm")
    return spacy.load("en_core_web_sm")


def test_a_blank_pipeline_gives_the_resolvers_answer(nlp, resolver):
    doc = nlp(TEXT)
    assert answer(doc) == ([[(0, 11), (21, 24)]], RESOLVED)
    attributes = doc.spans["coref_clusters_1"].attrs
    assert (attributes["main"], attributes["entity_type"]) == ("Mrs. Okafor", "person")
    for text in (STORY, "", " \n", "Nothing happened."):
        assert answer(nlp(text)) == expected(resolver, text)


def test_en_core_web_sm_keeps_its_own_annotation_and_is_saved_with_ours(english, resolver, tmp_path):
    before = english(STORY).to_json()
    english.add_pipe("fastcoref")
    english.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(STORY)
    assert answer(doc) == expected(resolver, STORY)
    assert {key: doc.to_json()[key] for key in before} == before


@pytest.mark.parametrize(
    ("loading", "rewriting"),
    [
        ({"model": "gum"}, {}),
        ({"method": "mentions"}, {}),
        ({"link_threshold": 1}, {}),
        ({}, {"min_confidence": 1}),
        ({}, {"min_confidence": 0, "nominals": True}),
    ],
)
def test_the_config_takes_effect(nlp, loading, rewriting):
    found = answer(pipeline(**loading, **rewriting)(STORY))
    assert found == expected(fastcoref.load(**loading), STORY, **rewriting) != answer(nlp(STORY))


def test_the_config_has_the_librarys_keywords_and_defaults(nlp):
    defaults = fastcoref.load.__kwdefaults__ | fastcoref.Resolution.rewrite.__kwdefaults__
    assert nlp.get_factory_meta("fastcoref").default_config == {"model": "ontogum", **defaults}


@pytest.mark.parametrize("key", ["method", "solver", "link_threshold", "min_confidence"])
def test_a_bad_setting_fails_at_once(key):
    with pytest.raises(UsageError, match=key):
        pipeline(**{key: "best" if key in ("method", "solver") else 2.0})


def test_a_missing_model_fails_at_first_use(tmp_path):
    nlp = pipeline(model=str(tmp_path / "missing"))
    for use in (lambda: nlp(TEXT), nlp.to_bytes):
        with pytest.raises(ModelError, match="missing does not exist"):
            use()


def test_a_second_run_replaces_the_first_and_spares_other_groups(nlp):
    doc = pipeline(method="mentions")(TEXT)
    assert len(spans(doc)) > 1
    doc.spans["mine"] = [doc[:1]]
    doc._.resolved_text = "corrected"
    assert doc._.resolved_text == "corrected"
    assert (sorted(nlp(doc).spans), doc._.resolved_text) == (["coref_clusters_1", "mine"], RESOLVED)


def test_another_librarys_extension_is_filled(nlp, monkeypatch):
    monkeypatch.setitem(spacy.tokens.underscore.Underscore.doc_extensions, "resolved_text", None)
    Doc.set_extension("resolved_text", default="", force=True)
    assert nlp(TEXT)._.resolved_text == RESOLVED


@pytest.mark.parametrize(
    ("words", "groups"),
    [
        (["Mrs.", "Okafor,", "sadly,", "lost", "her", "bicycle."], [["Mrs. Okafor,", "her"]]),
        (["Mrs. Okafor", "repaired", "her bicycle."], [["Mrs. Okafor"]]),
        ([TEXT], []),
    ],
)
def test_mentions_widen_to_tokens_but_take_in_no_other_word(nlp, resolver, words, groups):
    doc = nlp(Doc(nlp.vocab, words))
    assert [[span.text for span in group] for group in doc.spans.values()] == groups
    assert doc._.resolved_text == resolver.resolve(doc.text).rewrite() != doc.text


def test_any_tokens_give_distinct_spans_and_the_same_text(nlp, resolver):
    clusters, resolved = expected(resolver, STORY)
    mentions, chance = {span for cluster in clusters for span in cluster}, random.Random(0)
    for _ in range(40):
        cuts = sorted({0, len(STORY), *chance.sample(range(len(STORY)), chance.randrange(len(STORY)))})
        words = [STORY[start:end] for start, end in pairwise(cuts)]
        groups, text = answer(nlp(Doc(nlp.vocab, words, [False] * len(words))))
        found = [span for group in groups for span in group]
        assert text == resolved and all(groups) and len(found) == len(set(found))
        assert {span for span in mentions if set(span) <= set(cuts)} <= set(found)
        assert all(any(start <= a and b <= end for a, b in mentions) for start, end in found)


def test_processes_and_pickles_give_the_same_answers(nlp):
    texts = [TEXT, STORY, "", "Nothing happened."]
    answers = [answer(nlp(text)) for text in texts]
    assert [answer(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=1)] == answers
    assert [answer(pickle.loads(pickle.dumps(nlp(text)))) for text in texts] == answers


def test_a_process_that_imports_only_spacy_reads_documents_and_adds_the_component(nlp, tmp_path):
    docs = list(nlp.pipe([TEXT, STORY, "Nothing happened."]))
    for keep in (True, False):
        DocBin(docs=docs, store_user_data=keep).to_disk(tmp_path / f"{keep}.spacy")
    code = """
import json, sys, spacy
nlp = spacy.blank("en")
docs = [doc for path in sys.argv[2:] for doc in spacy.tokens.DocBin().from_disk(path).get_docs(nlp.vocab)]
def answer(doc):
    return [[(s.start_char, s.end_char) for s in group] for group in doc.spans.values()], doc._.resolved_text
answers = list(map(answer, docs))
assert not [name for name in sys.modules if name.startswith(("fastcoref._core", "fastcoref._engine.model"))]
nlp.add_pipe("fastcoref")
print(json.dumps([*answers, answer(nlp(sys.argv[1]))]))
"""
    printed = python(code, TEXT, *tmp_path.iterdir())
    assert printed.strip() == json.dumps([answer(doc) for doc in [*docs, *docs, docs[0]]])


def test_a_users_files_travel_with_the_pipeline(resolver, tmp_path):
    own, saved = tmp_path / "own", tmp_path / "saved"
    own.mkdir()
    write_model(own / "model", *read_model("gum"), common=own / "common")
    (own / "titles").write_text("Acme_Corp.\nPeter_Lind\n")
    build_gazetteer(own / "titles", own / "gazetteer")
    files = {name: str(own / name) for name in ("model", "gazetteer")}
    titles = (own / "gazetteer").read_bytes()
    right = expected(fastcoref.load(**files), STORY, min_confidence=0.1)
    assert right[0] != resolver.resolve(STORY).spans()
    nlp = pipeline(**files, min_confidence=0.1)
    shutil.rmtree(own)

    nlp.to_disk(saved)
    from_disk = spacy.load(saved)
    from_disk.to_disk(saved)  # over the files that it has open
    from_bytes = spacy.blank("en").from_config(nlp.config).from_bytes(nlp.to_bytes())
    pickled = pickle.loads(pickle.dumps(from_bytes))
    shutil.rmtree(saved)
    for copy in (from_disk, from_bytes, pickled):
        assert answer(copy(STORY)) == right
        copy.to_disk(saved)
        assert (saved / "fastcoref" / "gazetteer").read_bytes() == titles

    pipeline().to_disk(saved)
    assert not list((saved / "fastcoref").iterdir())
    assert answer(spacy.load(saved)(STORY)) == expected(resolver, STORY)


def test_loading_can_override_a_setting(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    cautious = spacy.load(tmp_path, config={"components.fastcoref.min_confidence": 1.0})
    assert cautious(TEXT)._.resolved_text == TEXT


@pytest.mark.parametrize("content", [b"", b"junk", b"\x81\xa5other\xc4\x00"])
def test_foreign_bytes_are_refused(nlp, content):
    with pytest.raises(ModelError, match="not a saved fastcoref component"):
        nlp.get_pipe("fastcoref").from_bytes(content)


def test_without_spacy_the_error_names_the_extra():
    code = """
import sys
sys.modules["spacy"] = None
import fastcoref.integrations.fcoref
try:
    import fastcoref.integrations.spacy
except ImportError as error:
    print(error)
"""
    assert '".[spacy]"' in python(code)


OTHER, OTHER_RESOLVED = "Tomas fed his dog.", "Tomas fed Tomas's dog."


def stored(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab))


def test_resolved_text_follows_a_document_that_is_joined_or_cut(nlp):
    joined = Doc.from_docs([nlp(TEXT), nlp.make_doc("He left."), nlp(OTHER)])
    assert joined._.resolved_text == f"{RESOLVED} He left. {OTHER_RESOLVED}"
    assert joined[-5:].as_doc(copy_user_data=True)._.resolved_text == OTHER_RESOLVED
    assert joined[:3].as_doc(copy_user_data=True)._.resolved_text == "Mrs. Okafor repaired "
    assert nlp(joined)._.resolved_text == nlp(joined.text)._.resolved_text


def test_resolved_text_is_none_where_spacy_lost_the_edits(nlp):
    assert Doc(nlp.vocab).from_json(nlp(TEXT).to_json())._.resolved_text is None
    assert Doc(nlp.vocab).from_json(nlp(TEXT).to_json(["resolved_text"]))._.resolved_text == RESOLVED
    assert Doc.from_docs([nlp(TEXT), stored(nlp(OTHER))])._.resolved_text is None
    assert Doc.from_docs([stored(nlp(TEXT)), nlp(OTHER)])._.resolved_text is None


def test_join_docs_keeps_clusters_apart(nlp):
    joined = stored(join_docs([stored(nlp(TEXT)), nlp(""), nlp(OTHER), nlp(OTHER)]))
    assert answer(joined) == (
        [[(0, 11), (21, 24)], [(34, 39), (44, 47)], [(53, 58), (63, 66)]],
        f"{RESOLVED} {OTHER_RESOLVED} {OTHER_RESOLVED}",
    )
    assert joined.spans["coref_clusters_2"].attrs["main"] == "Tomas"
