"""The release's saved pipelines and documents, and the component as docs/integrations.md showed it."""

from pathlib import Path

import pytest

from . import answers
from .stored import FOLDER, as_rewritten_since, assert_holds, content, stored, unpickled

spacy = pytest.importorskip("spacy")

SPACY = stored("spacy.json")
SIMPLE = "Mrs. Okafor repaired her bicycle."


def pipeline(config):
    nlp = spacy.blank("en")
    nlp.add_pipe("fastcoref", config=config)
    return nlp


def from_disk(name):
    saved = FOLDER / "spacy" / name
    for path in filter(Path.is_file, saved.rglob("*")):
        copy = Path(name, str(path.relative_to(saved)).removesuffix(".xz"))
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content(path))
    return spacy.load(Path(name))


def from_bytes(name):
    return pipeline(SPACY[name]["config"]).from_bytes(content(FOLDER / "spacy" / f"{name}.bytes.xz"))


def from_pickle(name):
    return unpickled(f"spacy/{name}.pickle.xz")


def assert_resolves(nlp):
    doc = nlp(SIMPLE)
    group = doc.spans["coref_clusters_1"]
    assert [span.text for span in group] == ["Mrs. Okafor", "her"]
    assert (group.attrs["main"], group.attrs["entity_type"]) == ("Mrs. Okafor", "person")
    assert doc._.resolved_text == "Mrs. Okafor repaired Mrs. Okafor's bicycle."


@pytest.mark.parametrize("opened", [from_disk, from_bytes, from_pickle])
def test_a_pipeline_brings_its_own_model_and_gazetteer(opened):
    expected = SPACY["own"]["doc"]
    assert_holds(answers.of_spacy_doc(opened("own")(expected["text"])), as_rewritten_since("spacy", expected))


@pytest.mark.parametrize("opened", [from_disk, from_bytes, from_pickle])
def test_a_pipeline_finds_a_shipped_model_by_name(opened):
    assert_resolves(opened("shipped"))


@pytest.mark.parametrize(("name", "shelf"), [("docs", None), ("docs-user-data", 3)])
def test_a_docbin_keeps_its_groups_and_resolved_text(name, shelf):
    saved = spacy.tokens.DocBin(store_user_data=shelf is not None).from_disk(FOLDER / f"spacy/{name}.spacy")
    docs = list(saved.get_docs(spacy.blank("en").vocab))
    assert_holds([answers.of_spacy_doc(doc) for doc in docs], SPACY["docs"])
    assert docs[0].user_data.get("shelf") == shelf


def test_the_documented_component():
    assert_resolves(pipeline({"min_confidence": 0.6}))
    assert spacy.blank("en")(SIMPLE)._.resolved_text == SIMPLE


def test_the_config_takes_the_keywords_of_load_and_rewrite(small_model, inputs):
    nlp = pipeline(SPACY["own"]["config"] | {"model": small_model, "solver": "cbc"})
    expected = SPACY["own"]["doc"]
    assert_holds(
        [answers.of_spacy_doc(doc) for doc in nlp.pipe([expected["text"]] * 2)],
        [as_rewritten_since("spacy", expected)] * 2,
    )
