"""What release 0.2.0 stored opens, and the calls that its docs showed still work."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import fastcoref

from . import answers
from .stored import SECOND, assert_holds, content, stored, twice, unpickled

RESULTS, OBJECTS, TUNED = (stored(f"{name}.json", SECOND) for name in ("results", "objects", "tuned"))
METADATA = TUNED.pop("metadata")
RECORDS = [json.loads(line) for line in (SECOND / "details.jsonl").read_bytes().splitlines()]
PAINTER = "# Ann Berg\n\nAnn Berg is a painter.\n\n## Career\n\nShe studied in Paris."


@pytest.fixture
def tuned():
    Path("tuned.model").write_bytes(content(SECOND / "tuned.model.xz"))
    return fastcoref.load("tuned.model")


@pytest.fixture(scope="module")
def resolve():
    return fastcoref.load().resolve


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_whole(name):
    expected = RESULTS[name]
    if "sparse" in name:  # it stored no quotations, and the default model of that day weighed their speakers
        quotations = [
            {key: own[key] for key in own.keys() - {"confidence"}} for own in expected["quotations"]
        ]
        expected = expected | {"quotations": quotations}
    for result in twice(f"results/{name}.pickle", SECOND):
        assert_holds(answers.of_second_result(result), expected)


@pytest.mark.parametrize("name", OBJECTS)
def test_a_part_of_a_result_is_whole(name):
    ask = getattr(answers, f"of_{name.partition('-')[0]}")
    for value in twice(f"objects/{name}.pickle", SECOND):
        assert_holds(ask(value), OBJECTS[name])


@pytest.mark.parametrize(
    ("name", "kind"), [("passage", "Passage"), ("quotation", "Quotation"), ("split", "SplitAntecedent")]
)
def test_a_part_has_its_public_class(name, kind):
    assert isinstance(unpickled(f"objects/{name}.pickle", SECOND), getattr(fastcoref, kind))


@pytest.mark.parametrize("name", TUNED)
def test_a_fine_tuned_encoder_gives_its_answers(name, tuned):
    case = TUNED[name]
    assert_holds(answers.of_second_result(tuned.resolve(case["text"], **case["hints"])), case["result"])


def test_a_fine_tuned_encoder_keeps_its_record(tuned):
    assert_holds(tuned.info["metadata"], METADATA)


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["id"])
def test_a_record_with_details_is_read_back(record):
    again = fastcoref.Resolution.from_dict(record).to_dict(details=True)
    assert_holds(again, {key: record[key] for key in ("id", "text", "clusters", "mentions")})
    assert [own["text"] for own in again["quotations"]] == [own["text"] for own in record["quotations"]]


def test_a_resolved_folder_is_taken_up_without_overwrite(command):
    shutil.copytree(SECOND / "folder", ".", dirs_exist_ok=True)
    Path("texts/new.txt").write_text("Mrs. Okafor repaired her bicycle.")
    command("resolve texts -o resolved --workers 1")
    outputs = {path.stem: json.loads(path.read_bytes()) for path in Path("resolved").glob("*.jsonl")}
    assert outputs.keys() == {"story", "pair", "transcript", "new"}
    assert outputs["story"]["text"] == TUNED["story"]["text"]


@pytest.mark.parametrize(
    "name", ["ontogum", "gum", "ontogum-small", "gum-small", "ontogum-sparse", "gum-sparse"]
)
def test_each_shipped_model_keeps_its_name(name):
    resolver = fastcoref.load(name)
    assert resolver.info["scorer"] == (name.partition("-")[2] or "medium")
    assert [(0, 11), (21, 24)] in resolver.resolve("Mrs. Okafor repaired her bicycle.").spans()


def test_passages(resolve):
    result = resolve(PAINTER, markup="markdown")
    last = result.passages(size=50, overlap=0, length=len, min_confidence=0)[-1]
    assert (last.headings, last.resolved_text) == (
        ["Ann Berg", "Career"],
        "## Career\n\nAnn Berg studied in Paris.",
    )
    assert (last.text, last.unresolved) == (PAINTER[last.start : last.end], [])
    assert [cluster.name for cluster in last.clusters] == ["Ann Berg"]
    assert result.passage(last.start, last.end, min_confidence=0).resolved_text == last.resolved_text


def test_spare_rewriting(resolve):
    result = resolve("Ann Berg said that she sold her house.\n\nBerg moved to Oslo, and she stayed.")
    expected = "Ann Berg said that she sold her house.\n\nAnn Berg moved to Oslo, and she stayed."
    assert result.rewrite(spare=True, min_confidence=0) == expected


def test_names_and_entities(resolve):
    [curie] = resolve("Marie Curie worked in Paris. Curie won a prize.").clusters
    assert (curie.name, curie.aliases) == ("Marie Curie", {"Marie Curie": 1, "Curie": 1})
    results = map(resolve, ["Marie Curie left Warsaw.", "They met Marie Curie."])
    first = fastcoref.entities(results, aliases={}, occurrences=True)[0]
    assert (first["name"], first["type"], first["n_documents"]) == ("Marie Curie", "person", 2)
    assert first["occurrences"][1] == {"document": 1, "cluster": None, "start": 9, "end": 20}


def test_split_antecedents(resolve):
    [split] = resolve("Anna met Tom. They left.").split_antecedents
    assert (split.mention.text, [own.text for own in split.members]) == ("They", ["Anna", "Tom"])
    assert 0 < split.confidence <= 1


def test_dialogue(resolve):
    result = resolve("Anna: I am ready.\nBob: Anna, can you pay?\nAnna: I will pay.")
    assert (
        result.rewrite(persons=True) == "Anna: Anna is ready.\nBob: Anna, can Anna pay?\nAnna: Anna will pay."
    )
    assert resolve("I went to sea.", narrator="Ishmael").rewrite(persons=True) == "Ishmael went to sea."
    speeches = resolve("“Where are you going?” asked Ann.\n\n“Home,” said Tom.").quotations
    assert [(own.text, own.speaker) for own in speeches] == [
        ("“Where are you going?”", "Ann"),
        ("“Home,”", "Tom"),
    ]


def test_renaming(resolve):
    renamed = resolve("Anna Berg: I am here.\nBob: Thanks, Anna. Mail anna@example.org.").rename(
        {"Anna Berg": "P1"}
    )
    assert renamed.text == "P1: I am here.\nBob: Thanks, P1. Mail anna@example.org."
    assert [renamed.text[start:end] for start, end in renamed.leftovers] == ["anna"]


def test_the_commands_for_passages_and_entities(command):
    Path("a.jsonl").write_text(json.dumps({"id": "a", "text": PAINTER}) + "\n")
    done = command("resolve a.jsonl --markup markdown --passages 200 --overlap 20 --on-error return")
    fields = {"id", "passage", "start", "end", "headings", "text", "resolved_text", "clusters", "unresolved"}
    assert [fields <= json.loads(line).keys() for line in done.out.splitlines()] == [True, True]
    command("entities a.jsonl --markup markdown -o entities.csv --occurrences occurrences.csv")
    entity, occurrence = (
        next(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))
        for name in ("entities.csv", "occurrences.csv")
    )
    assert entity.keys() >= {"id", "name", "type", "aliases", "n_mentions", "n_documents"}
    assert (entity["name"], occurrence["id"]) == ("Ann Berg", entity["id"])
