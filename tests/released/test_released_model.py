"""The stored model and gazetteer, and the promises of docs/model-file.md and docs/gazetteer.md."""

from pathlib import Path

import pytest

import fastcoref

from . import answers
from .stored import FOLDER, as_rewritten_since, assert_holds, stored

MODEL = stored("model.json")


@pytest.mark.parametrize("method", answers.METHODS)
def test_the_stored_model_gives_its_stored_clusters(small_model, method):
    result = fastcoref.load(small_model, method=method).resolve(MODEL["text"])
    assert result.clusters
    assert_holds(
        answers.of_result(result, explain="copa" in method), as_rewritten_since(method, MODEL[method])
    )


def test_the_stored_model_keeps_its_record_of_training(small_model):
    info = fastcoref.load(small_model).info
    assert_holds(info["metadata"], MODEL["info"]["metadata"])
    assert info["model"] == small_model
    assert info.keys() >= MODEL["info"].keys()


def test_the_stored_gazetteer_serves_beside_the_stored_model(small_model, inputs):
    options = {"method": "pipeline", "solver": "cbc", "gazetteer": "titles.gazetteer", "link_threshold": 0.25}
    result = fastcoref.load(small_model, **options).resolve(MODEL["text"])
    assert_holds(
        answers.of_result(result), as_rewritten_since("own", stored("resolvers.json")["own"]["result"])
    )


def test_the_same_titles_compile_to_the_stored_gazetteer(command):
    """So its hashes still mean these titles. Opening the file could not tell."""
    command("gazetteer build titles.txt -o new.gazetteer")
    assert Path("new.gazetteer").read_bytes() == (FOLDER / "titles.gazetteer").read_bytes()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda whole: whole[:-100], "is truncated"),
        (lambda whole: whole[:-1] + bytes([whole[-1] ^ 1]), "is damaged"),
        (lambda whole: b"A shopping list, and no model. " * 9, "is not a fastcoref model"),
        (lambda whole: whole.replace(b'format_version\\":1', b'format_version\\":9'), "has the newer format"),
    ],
    ids=["truncated", "damaged", "foreign", "newer"],
)
def test_a_spoiled_model_is_refused_in_the_documented_words(small_model, spoil, message):
    Path("spoiled.model").write_bytes(spoil(Path(small_model).read_bytes()))
    with pytest.raises(fastcoref.ModelError, match=message):
        fastcoref.load("spoiled.model")


def test_a_missing_model_and_a_cut_gazetteer_are_refused(small_model):
    with pytest.raises(fastcoref.ModelError, match="does not exist"):
        fastcoref.load("missing.model")
    Path("cut.gazetteer").write_bytes((FOLDER / "titles.gazetteer").read_bytes()[:-8])
    with pytest.raises(fastcoref.ModelError):
        fastcoref.load(small_model, gazetteer="cut.gazetteer")
