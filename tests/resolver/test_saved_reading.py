"""A saved record says how its text was read, and so gives what the first run gave."""

import json

import pytest

import fastcoref
from fastcoref import Resolution

PAGE = (
    "<style>p{font-family:Helvetica Neue, Times New Roman}</style>"
    "<p><b>Anna</b> Berg is a painter. She sold her house to Ren&eacute;e M&uuml;ller.</p>"
)
CASES = [
    ("ontogum", PAGE, {"markup": "html"}),
    ("gum-small", "# Notes\n\n**Anna** Berg wrote `Tom Reed`. She left.", {"markup": "markdown"}),
    ("ontogum-sparse", "Anna Berg [Tom Reed] sold her house in Boston.", {"ignore": [(10, 20)]}),
    ("ontogum", "I went to sea. I sold my drum.", {"narrator": "Ishmael"}),
]


def answers(result):
    return (
        result.sentences,
        fastcoref.entities([result]),
        [own.name for own in result.clusters],
        result.quotations,
    )


@pytest.mark.parametrize(("model", "text", "hints"), CASES)
@pytest.mark.parametrize("details", [False, True])
def test_from_dict_gives_what_the_first_run_gave(model, text, hints, details):
    first = fastcoref.load(model).resolve(text, **hints)
    record = json.loads(json.dumps(first.to_dict(details)))
    again = Resolution.from_dict(record)
    assert answers(again) == answers(first) and again.to_dict(details) == first.to_dict(details)
    if details:
        assert [own.confidence for own in again.replacements(min_confidence=0)] == [
            own.confidence for own in first.replacements(min_confidence=0)
        ]


def test_the_entities_of_saved_articles_are_those_of_their_texts(resolver, data):
    articles = fastcoref.read(data / "wikipedia/articles/part-00.jsonl.gz")
    results = [resolver.resolve(next(articles).text) for _ in range(60)]
    assert fastcoref.entities(Resolution.from_dict(own.to_dict()) for own in results) == fastcoref.entities(
        results
    )


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet"])
def test_the_commands_read_a_saved_page_as_the_page(run, tmp_path, ending):
    pytest.importorskip("pyarrow")
    page, saved = tmp_path / "page.html", tmp_path / f"saved.{ending}"
    page.write_text(PAGE)
    run("resolve", str(page), "--rewrite", "-o", str(saved))
    of_page, of_saved = (run("entities", str(path)).out for path in (page, saved))
    assert of_saved == of_page and "Renée Müller" in of_page
    [again] = run("resolve", str(saved), "--to", "jsonl").out.splitlines()
    assert json.loads(again)["clusters"] == json.loads(run("resolve", str(page)).out)["clusters"]


def test_a_plain_record_gains_no_field_and_a_users_own_is_kept(resolver):
    assert "read_as" not in resolver.resolve("Anna left.").to_dict()
    own = fastcoref.Document(PAGE, hints={"markup": "html"}, fields={"read_as": "homework"})
    record = resolver.resolve(own).to_dict()
    assert (record["read_as"], record["coref_read_as"]) == ("homework", {"markup": "html"})
    assert Resolution.from_dict(record).clusters[0].name == "Anna Berg"
