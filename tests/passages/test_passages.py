"""Passages stand alone, cover the prose and keep to their limit."""

import csv
import io
import json
import random

import pytest
from support.marked import with_clusters
from support.story import STORY

from fastcoref import UsageError

TEXT = (
    "# Ann Berg\n\nAnn Berg is a painter. She lives in Oslo, and she sells her work there.\n\n"
    "## Career\n\nShe studied in Paris. Her first show was in 1990.\n\n```\nshe()\n```\n\n"
    "# Notes\n\n- Rain fell.\n"
)


def test_each_passage_names_its_entities_once(resolver):
    result = resolver.resolve(TEXT, markup="markdown")
    first, second, third = result.passages(min_confidence=0.3)
    assert first.resolved_text == first.text == TEXT[: TEXT.index("\n\n## ")]
    assert (
        second.resolved_text
        == "## Career\n\nAnn Berg studied in Paris. Her first show was in 1990.\n\n```\nshe()\n```"
    )
    [made] = second.replacements
    assert second.resolved_text[made.new_start : made.new_end] == "Ann Berg" == second.clusters[0].name
    assert [own.headings for own in (first, second, third)] == [
        ["Ann Berg"],
        ["Ann Berg", "Career"],
        ["Notes"],
    ]
    assert result.passage(second.start, second.end, min_confidence=0.3) == second


def test_unresolved_lists_what_still_points_outside(resolver):
    _, second, _ = resolver.resolve(TEXT, markup="markdown").passages(min_confidence=1)
    assert [own.text for own in second.unresolved] == ["She", "Her"]


def test_cuts_fall_at_the_strongest_boundary(resolver):
    result = resolver.resolve("A b c. D e f.\n\nG h. I j k l m n o p q.")
    assert [own.text for own in result.passages(8)] == ["A b c. D e f.", "G h.", "I j k l m n o p", "q."]


def test_an_overlap_repeats_whole_sentences(resolver):
    result = resolver.resolve("Rain fell hard. Birds sang well. Nobody came home. Days went by.")
    assert [own.text[:5] for own in result.passages(7, overlap=4)] == ["Rain ", "Birds", "Nobod"]


@pytest.mark.parametrize("markup", ["none", "markdown", "html"])
def test_passages_cover_the_prose_within_their_limit(resolver, markup):
    chance = random.Random(0)
    marks = {
        "none": ["\n\n", "\n"],
        "markdown": ["\n\n# ", "\n- ", " `a b c` "],
        "html": ["<p>", "<h2>", '<b id="a b">'],
    }
    for _ in range(25):
        words = STORY.split()[: chance.randrange(150)]
        text = "".join(
            word + (chance.choice(marks[markup]) if chance.random() < 0.1 else " ") for word in words
        )
        length, size = chance.choice(
            [(len, chance.randrange(5, 200)), (lambda own: len(own.split()), chance.randrange(1, 40))]
        )
        result = resolver.resolve(text, markup=markup)
        passages = result.passages(size, chance.choice([0, size // 2]), length, min_confidence=0)
        for start, end in zip(result._layout.token_starts, result._layout.token_ends, strict=True):
            assert any(own.start <= start and end <= own.end for own in passages)
        assert [own.end for own in passages] == sorted({own.end for own in passages})
        for own in passages:
            assert own.text == text[own.start : own.end]
            assert length(own.plain_text) <= size or len(own.plain_text.split()) == 1
            if markup == "none":
                assert own.plain_text == own.resolved_text
                assert length(own.text) <= size or len(own.text.split()) == 1


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Ann Berg] said [she] sold [her] house.", "Ann Berg said she sold her house."),
        ("[Ann Berg] left.\n\n[She] said [she] was ill.", "Ann Berg left.\n\nAnn Berg said she was ill."),
        ("[Ann Berg] left.\n\n[Berg's] dog bit [Berg].", "Ann Berg left.\n\nAnn Berg's dog bit Berg."),
        (
            "[Acme Corp] grew.\n\n[The company] sold [its] shop.",
            "Acme Corp grew.\n\nAcme Corp sold its shop.",
        ),
        ("[Ann Berg] met Tom Berg.\n\n[Berg] left.", "Ann Berg met Tom Berg.\n\nBerg left."),
        (
            "[Ann Berg] left.\n\nOnce [she] woke, [Ann Berg] ate.",
            "Ann Berg left.\n\nOnce she woke, Ann Berg ate.",
        ),
        ("[Radio Oslo] closed.\n\nWe left [Oslo].", "Radio Oslo closed.\n\nWe left Oslo."),
        ("[Ann Berg] won.\n\nThe [Berg] Prize is new.", "Ann Berg won.\n\nThe Berg Prize is new."),
    ],
)
def test_spare_rewriting_names_an_entity_once_in_a_paragraph(marked, expected):
    assert with_clusters(marked).rewrite(spare=True) == expected


@pytest.mark.parametrize(
    "arguments", [{"size": 0}, {"size": 2.5}, {"overlap": 200}, {"length": 3}, {"sparse": True}]
)
def test_wrong_arguments_are_refused(resolver, arguments):
    with pytest.raises(UsageError):
        resolver.resolve(TEXT).passages(**arguments)


def test_the_command_writes_a_record_for_each_passage(run, save, resolver):
    save("in.jsonl", {"id": "a", "start": "Monday", "text": TEXT})
    records = run("resolve", "in.jsonl", "--markup", "markdown", "--passages", "30").records
    passages = resolver.resolve(TEXT, markup="markdown").passages(30)
    assert [(own["id"], own["start"], own["passage"]) for own in records] == [
        ("a", "Monday", n) for n in range(3)
    ]
    assert [(own["coref_start"], own["text"], own["resolved_text"]) for own in records] == [
        (own.start, own.text, own.resolved_text) for own in passages
    ]
    assert [records[1]["text"][slice(*span)] for span in records[1]["clusters"][0]] == ["She", "Her"]
    table = run("resolve", save("in.csv", "id,text", "b,Rain fell. Birds sang."), "--passages", "2").out
    assert [(row["id"], row["text"]) for row in csv.DictReader(io.StringIO(table))] == [
        ("b", "Rain fell."),
        ("b", "Birds sang."),
    ]
    assert run("resolve", "in.jsonl", "--passages", "30", "--to", "conll").status == 2


def test_the_langchain_splitter(resolver):
    splitters = pytest.importorskip("langchain_text_splitters")
    from langchain_core.documents import Document

    from fastcoref.integrations.langchain import FastcorefTextSplitter

    options = {"markup": "markdown", "rewriting": {"min_confidence": 0.3}, "add_start_index": True}
    splitter = FastcorefTextSplitter(resolver, chunk_size=90, **options)
    passages = resolver.resolve(TEXT, markup="markdown").passages(90, length=len, min_confidence=0.3)
    assert isinstance(splitter, splitters.TextSplitter) and any(own.replacements for own in passages)
    assert splitter.split_text(TEXT) == [own.plain_text for own in passages]
    chunks = splitter.split_documents([Document(TEXT, metadata={"source": "a"})])
    assert [(own.page_content, own.metadata) for own in chunks] == [
        (own.plain_text, {"source": "a", "start_index": own.start}) for own in passages
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [(None, "See " + "x" * 100 + " now."), ("markdown", "```\n" + "abc = 1\n" * 15 + "```")],
)
def test_the_langchain_splitter_cuts_what_is_too_long(resolver, markup, text):
    pytest.importorskip("langchain_text_splitters")
    from fastcoref.integrations.langchain import FastcorefTextSplitter

    splitter = FastcorefTextSplitter(resolver, markup=markup, chunk_size=30, add_start_index=True)
    chunks = splitter.create_documents([text])
    assert max(len(own.page_content) for own in chunks) <= 30
    assert "".join("".join(own.page_content for own in chunks).split()) == "".join(text.strip("`").split())
    assert all(text.startswith(own.page_content, own.metadata["start_index"]) for own in chunks[1:])


def test_the_langchain_splitter_adds_headings_if_asked(resolver):
    pytest.importorskip("langchain_text_splitters")
    from fastcoref.integrations.langchain import FastcorefTextSplitter

    chunks = FastcorefTextSplitter(resolver, markup="markdown", add_headings=True).create_documents([TEXT])
    assert chunks[1].metadata == {"headings": ["Ann Berg", "Career"]}


def test_a_passage_that_rewriting_lengthens_is_measured_few_times():
    text = "[Anna Maria Berg] is a painter. " + "[She] sold [her] house. " * 1000
    measured = []

    def length(string):
        measured.append(len(string))
        return len(string)

    passages = with_clusters(text).passages(len(text) // 2, length=length, spare=False, min_confidence=0)
    assert all(len(own.plain_text) <= len(text) // 2 and own.replacements for own in passages)
    assert sum(measured) < 100 * len(text)


def test_every_document_has_a_record_that_names_it(run, save):
    save("in.jsonl", {"text": "Rain fell. Birds sang."}, {"text": ""}, {"id": "c", "text": " "})
    records = run("resolve", "in.jsonl", "--passages", "2").records
    assert [(own["id"], own["passage"], own["plain_text"]) for own in records] == [
        ("in.jsonl:1", 0, "Rain fell."),
        ("in.jsonl:1", 1, "Birds sang."),
        ("in.jsonl:2", 0, ""),
        ("c", 0, ""),
    ]
    table = run("resolve", save("in.csv", "text", "Rain fell.", "Birds sang."), "--passages", "2").out
    assert [row["id"] for row in csv.DictReader(io.StringIO(table))] == ["in.csv:2", "in.csv:3"]
    save("in.json", '[{"text": "Rain fell."}, {"text": "Birds sang."}]')
    assert (
        len({own["id"] for own in run("resolve", "in.json", "--passages", "2", "--to", "jsonl").records}) == 2
    )


def test_spans_in_a_table_index_the_cell(run, save):
    save("in.csv", "id,text", "1,Anna Berg is a painter. - She lives in Oslo.")
    table = run("resolve", "in.csv", "--passages", "6", "--min-confidence", "1").out
    row = list(csv.DictReader(io.StringIO(table)))[-1]
    [[span]] = json.loads(row["clusters"])
    assert json.loads(row["unresolved"]) == [span] and row["text"][slice(*span)] == "She"


def test_a_null_among_numbered_ids_does_not_fail_its_passages(run):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(arrow.table({"id": [1, None], "text": ["Rain fell.", "Go."]}), "in.parquet")
    assert run("resolve", "in.parquet", "--passages", "2", "-o", "out.parquet").status == 0
    assert parquet.read_table("out.parquet")["id"].to_pylist() == [1, None]
