"""The user's fields are never replaced, ours are never stale, and edits are what is written."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from fastcoref import Document, InputError, Resolution, read, write

TEXT, CLUSTERS, REWRITTEN = "Greta sold her boat.", [[[0, 5], [11, 14]]], "Greta sold Greta's boat."
SENTENCES = [["I", "rowed", "."], ["I", "slept", "."]]
ENDINGS = ["jsonl", "json", "csv", "tsv", "parquet"]


def test_ours_go_beside_the_users_own(run, save, resolver):
    own = {"text": TEXT, "clusters": "boating", "mentions": ["@jo"], "resolved_text": "Ticket closed."}
    blank = {"text": TEXT, "mentions": []}
    assert run("resolve", save("a.jsonl", own, blank), "--details", "--rewrite", "-o", "b.jsonl").status == 0
    first, second = run("resolve", "b.jsonl").records
    details = resolver.resolve(TEXT).to_records()
    assert first == own | {
        "coref_clusters": CLUSTERS,
        "coref_mentions": details,
        "quotations": [],
        "coref_resolved_text": REWRITTEN,
    }
    assert second == blank | {
        "clusters": CLUSTERS,
        "coref_mentions": details,
        "quotations": [],
        "resolved_text": REWRITTEN,
    }
    document = next(read("b.jsonl"))
    assert document.clusters == [[(0, 5), (11, 14)]]
    record = resolver.resolve(document).to_dict(details=True)
    assert record == own | {"coref_clusters": CLUSTERS, "coref_mentions": details, "quotations": []}
    assert Resolution.from_dict(record).to_dict(details=True) == record


def test_the_users_resolved_text_outlasts_two_runs(run, save):
    run("resolve", save("a.jsonl", {"text": TEXT, "resolved_text": "Refunded."}), "-o", "b.jsonl")
    assert run("resolve", "b.jsonl").records[0]["resolved_text"] == "Refunded."


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_column_is_the_users_even_where_it_is_blank(run, ending):
    frame = pd.DataFrame({"text": [TEXT] * 2, "clusters": [None, "boating"]})
    getattr(frame, f"to_{ending}")(f"a.{ending}", index=False)
    assert run("resolve", f"a.{ending}", "-o", "b.csv").status == 0
    found = pd.read_csv("b.csv")
    assert found.pop("coref_clusters").map(json.loads).tolist() == [CLUSTERS] * 2
    assert found.fillna("").equals(frame.fillna(""))


@pytest.mark.parametrize("flags", [["--details", "--rewrite"], ["--rewrite"]])
@pytest.mark.parametrize("text", ["Berta sold her boat.", "Yesterday my uncle lost his keys."])
def test_an_earlier_runs_fields_are_renewed_or_removed(run, save, resolver, flags, text):
    [record] = run("resolve", save("a.jsonl", {"text": TEXT}), *flags).records
    edited = save("b.jsonl", record | {"text": text})
    assert run("resolve", edited).records == run("resolve", save("c.jsonl", {"text": text}), *flags).records
    document = next(read(edited))
    write(resolver.resolve(document), "d.jsonl")
    assert next(read("d.jsonl")).fields == {}


def test_a_dictionary_keeps_the_texts_key(run, save, resolver):
    record = {"text": "A sale", "body": TEXT}
    found = resolver.resolve(next(read(save("a.jsonl", record), text_field="body"))).to_dict()
    assert found == record | {"clusters": CLUSTERS}
    assert Resolution.from_dict(found, text_field="body").to_dict() == found
    with pytest.raises(InputError, match="would replace its field 'text'"):
        write(Document(TEXT, fields=record), "b.jsonl")


@pytest.mark.parametrize(
    "own",
    [{"speakers": ["Jo"]}, {"speakers": 2, "sentences": 1}, {"genders": {"f": 3}}, {"must_link": ["a.html"]}],
)
def test_a_field_without_a_hints_shape_passes_through(run, save, own):
    [record] = run("resolve", save("a.jsonl", {"text": TEXT} | own), "--details").records
    assert {row["speaker"] for row in record.pop("mentions")} == {None}
    assert record == {"text": TEXT, "clusters": CLUSTERS, "quotations": []} | own


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("name", [{"id": 8812}, {"id": "8812"}, {"doc_key": "8812"}])
def test_a_blind_copy_holds_nothing_of_the_old(run, save, ending, name):
    record = name | {"sentences": [["I", "sold", "my", "Corsair"]], "speakers": ["Lindqvist"]}
    assert run("resolve", save("in.jsonl", record), "--details", "--rewrite", "-o", f"a.{ending}").status == 0
    [document] = read(f"a.{ending}")
    document.clusters, document.id, document.hints["speakers"] = None, "anon", ["A"]
    document.sentences[0][3] = "boat"
    write(document, f"b.{ending}")
    [back] = read(f"b.{ending}")
    assert (back.id, back.hints, back.clusters) == ("anon", {"speakers": ["A"]}, None)
    assert not any(old in repr(back) for old in ("8812", "Lindqvist", "Corsair"))
    document.id, document.hints = None, {}
    write(document, f"c.{ending}")
    assert not any(next(read(f"c.{ending}")).fields.values())


def test_an_edit_outdates_the_runs_of_every_prefix(run, save):
    record = {"text": TEXT, "user_mentions": [4]}
    run(
        "resolve", save("a.jsonl", record), "--details", "--rewrite", "--output-prefix", "s_", "-o", "b.jsonl"
    )
    [document] = read("b.jsonl")
    document.text = TEXT.replace("Greta", "Xxxxx")
    write(document, "c.jsonl")
    assert next(read("c.jsonl")).fields == {"user_mentions": [4], "s_clusters": CLUSTERS}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_list_that_was_edited_in_place_is_written(run, ending):
    write(Document(TEXT, fields={"user_mentions": ["a", "b"]}), f"a.{ending}")
    [document] = read(f"a.{ending}")
    document.fields["user_mentions"].pop()
    write(document, f"b.{ending}")
    assert next(read(f"b.{ending}")).fields == {"user_mentions": ["a"]}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(
    ("content", "speakers"),
    [
        ("I rowed. I slept.", [(0, 8, "Al"), (9, 17, "Bea")]),
        ("I rowed. I slept.", ["Al", "Bea"]),
        (SENTENCES, [(0, 3, "Al"), (3, 6, "Bea")]),
        (SENTENCES, [4, 9]),
        (SENTENCES, [["Al"] * 3, [None] * 3]),
        (SENTENCES, np.array(["Al", "Bea"])),
    ],
)
def test_write_keeps_the_speakers_that_a_dictionary_keeps(run, resolver, ending, content, speakers):
    resolve = resolver.resolve if isinstance(content, str) else resolver.resolve_tokens
    result = resolve(content, speakers=speakers)
    write(result, f"a.{ending}")
    [back] = read(f"a.{ending}")
    assert back.hints and back.fields["speakers"] == result.to_dict()["speakers"]


def test_a_failed_item_is_written_with_its_error(run, resolver):
    items = [float("nan"), Document(sentences=SENTENCES, hints={"speakers": 3}, fields={"error": "E7"})]
    first, second = resolver.resolve_many(items, on_error="return")
    write([first, second], "a.csv")
    with open("a.csv", newline="") as stream:
        rows = [(row["error"], row["coref_error"]) for row in csv.DictReader(stream)]
    assert rows == [(str(first.error), ""), ("E7", str(second.error))]


def test_plain_text_refuses_clusters(run, resolver):
    with pytest.raises(InputError, match="plain text cannot hold"):
        write(resolver.resolve(TEXT), "a.txt")


def test_a_record_survives_pandas(run, resolver):
    results = [resolver.resolve(TEXT), resolver.resolve_tokens(SENTENCES, speakers=["Al", "Al"])]
    records = [result.to_dict(details=True) for result in results]
    frame = pd.read_parquet(io.BytesIO(pd.DataFrame(records).to_parquet()))
    for (_, row), result, record in zip(frame.iterrows(), results, records, strict=True):
        assert Resolution.from_dict(row.to_dict()).to_records() == result.to_records()
        record["mentions"] = pd.DataFrame(record["mentions"]).to_dict("records")
        assert Resolution.from_dict(record).to_records() == result.to_records()


def test_missing_ids_and_fields_give_plain_records(run, resolver):
    result = resolver.resolve(Document(TEXT, id=float("nan"), fields=None))
    write(result, "a.jsonl")
    with open("a.jsonl") as stream:
        assert json.load(stream) == result.to_dict() == {"text": TEXT, "clusters": CLUSTERS}
