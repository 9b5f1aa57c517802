"""The release's pickles and JSON records open, and answer as they did."""

import pytest

import fastcoref

from . import answers
from .stored import as_rewritten_since, assert_holds, stored, twice, unpickled

MODEL, RESOLVERS, RESULTS, OBJECTS, FILES, RECORDS = (
    stored(f"{name}.json") for name in ("model", "resolvers", "results", "objects", "files", "records")
)
SIMPLE = "Mrs. Okafor repaired her bicycle."


@pytest.mark.parametrize("name", RESOLVERS["shipped"])
def test_a_resolver_of_a_shipped_model_keeps_its_options(name, inputs):
    resolver, expected = unpickled(f"resolvers/{name}.pickle"), dict(RESOLVERS["shipped"][name])
    # A name may come to stand for a better model, and a path is made absolute.
    assert resolver.info["model"].startswith(expected.pop("model"))
    if gazetteer := expected["gazetteer"]:
        assert resolver.info["gazetteer"].endswith(gazetteer)
        del expected["gazetteer"]
    assert_holds(resolver.info, expected)
    spans = resolver.resolve(SIMPLE).spans()
    assert ([(0, 11)] if name == "mentions" else [(0, 11), (21, 24)]) in spans


def test_a_resolver_holds_its_own_model_whole(inputs):
    expected = RESOLVERS["own"]
    for resolver in twice("resolvers/own.pickle.xz"):
        for key in ("model", "method", "solver", "link_threshold", "metadata"):
            assert_holds(resolver.info[key], expected["info"][key])
        assert resolver.info["gazetteer"].endswith("titles.gazetteer")
        assert_holds(
            answers.of_result(resolver.resolve(MODEL["text"])), as_rewritten_since("own", expected["result"])
        )


@pytest.mark.parametrize("method", answers.METHODS)
def test_a_result_of_each_method_is_whole(method):
    for result in twice(f"results/{method}.pickle"):
        assert isinstance(result, fastcoref.Resolution)
        assert_holds(
            answers.of_result(result, explain="copa" in method), as_rewritten_since(method, MODEL[method])
        )
        assert "Duarte" in result.to_html()


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_of_each_kind_of_input_is_whole(name):
    for result in twice(f"results/{name}.pickle"):
        answer = {"result": answers.of_result(result), "to_dict": result.to_dict(details=True)}
        assert_holds(answer, RESULTS[name] | {"result": as_rewritten_since(name, RESULTS[name]["result"])})


@pytest.mark.parametrize("name", OBJECTS)
def test_a_part_of_a_result_is_whole(name):
    ask = getattr(answers, f"of_{name.partition('-')[0]}")
    for value in twice(f"objects/{name}.pickle"):
        assert_holds(ask(value), OBJECTS[name])


@pytest.mark.parametrize("name", ["Mention", "Cluster", "Replacement", "Evidence", "Document"])
def test_a_part_has_its_public_class(name):
    assert isinstance(unpickled(f"objects/{name.lower()}.pickle"), getattr(fastcoref, name))


@pytest.mark.parametrize("name", ["FastcorefError", "InputError", "UsageError", "ModelError"])
def test_an_error_keeps_its_class_and_message(name):
    error = unpickled("objects/errors.pickle")[name]
    assert (type(error), str(error)) == (getattr(fastcoref, name), f"a {name}")
    assert isinstance(error, fastcoref.FastcorefError)
    assert isinstance(error, ValueError) == (name in ("InputError", "UsageError"))


def test_stored_documents_get_their_stored_scores():
    key, response, scores = unpickled("objects/scores.pickle")
    assert_holds(fastcoref.score(key, response), answers.plain(scores))


def test_the_fcoref_adapter_still_predicts():
    assert unpickled("objects/fcoref.pickle").predict(SIMPLE).get_clusters() == [["Mrs. Okafor", "her"]]


def expected_of(name):
    if name.endswith(".parquet"):
        pytest.importorskip("pyarrow")
    expected = dict(FILES[name])
    return expected.pop("ending"), expected.pop("options"), expected


@pytest.mark.parametrize("name", FILES)
def test_what_was_read_from_a_file_is_whole_and_is_written_back_without_the_file(name):
    ending, _, expected = expected_of(name)
    for documents, results in twice(f"read/{name}.pickle"):
        assert_holds(answers.of_file(documents, results, ending), expected)


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_resolved_and_written_as_it_was(name, small_model, inputs):
    ending, options, expected = expected_of(name)
    documents = list(fastcoref.read(name, **options))
    results = list(fastcoref.load(small_model).resolve_many(documents))
    assert_holds(answers.of_file(documents, results, ending), expected)


@pytest.mark.parametrize("name", RECORDS)
def test_a_json_record_is_read_back(name):
    result, details = fastcoref.Resolution.from_dict(RECORDS[name]), name.endswith("details")
    assert_holds(answers.of_record(result), stored("records-read.json")[name])
    assert_holds(result.to_dict(details=details), RECORDS[name])
