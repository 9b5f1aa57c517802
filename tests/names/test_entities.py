"""A corpus's entities, from the library and the command."""

import csv
import io
import json
import random
from itertools import permutations
from pathlib import Path

import pytest

import fastcoref
from fastcoref import Document, InputError, UsageError

TEXTS = {
    "a": "Marie Curie worked in Paris. Curie won a prize, and she kept it. Lee agreed.",
    "b": "The National Health Service (NHS) thanked Marie Curie. Lee left.",
    "c": "The NHS hired Robert Lee in May. Lee was glad.",
}


def table(resolver, texts=TEXTS, **options):
    documents = [Document(text, id=name) for name, text in texts.items()]
    return fastcoref.entities(resolver.resolve_many(documents), **options)


def homes(rows):
    return sorted(
        (row["name"], "".join(sorted({own["document"] for own in row["occurrences"]}))) for row in rows
    )


def test_the_rule_of_merging(resolver):
    rows = table(resolver)
    assert homes(rows) == [
        *(("Lee", "a"), ("Lee", "b"), ("Marie Curie", "ab"), ("National Health Service", "bc")),
        *(("Paris", "a"), ("Robert Lee", "c")),
    ]
    curie = rows[0]
    assert (curie["type"], curie["n_mentions"], curie["n_documents"]) == ("person", 4, 2)
    assert curie["aliases"] == {"Marie Curie": 2, "Curie": 1}
    assert [own["cluster"] is None for own in curie["occurrences"]] == [False, False, True]
    for row in rows:
        assert {TEXTS[own["document"]][own["start"] : own["end"]] for own in row["occurrences"]} == {
            *row["aliases"]
        }


def test_an_office_or_a_company_ending_joins_nobody(resolver):
    texts = {
        name: f"They made her Attorney General, and she sued Smith, Judd, Inc. in {name}." for name in "ab"
    }
    rows = table(resolver, texts)
    assert [row["n_documents"] for row in rows if row["name"] == "Attorney General"] == [1, 1]
    assert "Inc." not in {row["name"] for row in rows}


def test_the_order_of_the_documents_changes_nothing(resolver):
    expected = table(resolver, occurrences=False)
    assert len({row["id"] for row in expected}) == len(expected) and "occurrences" not in expected[0]
    for seed in range(4):
        shuffled = dict(random.Random(seed).sample(list(TEXTS.items()), len(TEXTS)))
        assert table(resolver, shuffled, occurrences=False) == expected


def test_an_acronym_with_two_expansions_joins_neither(resolver):
    texts = {
        "a": "The Rail Safety Board (RSB) met.",
        "b": "The Royal Song Bureau (RSB) met.",
        "c": "The RSB met.",
    }
    assert homes(table(resolver, texts)) == [
        ("RSB", "c"),
        ("Rail Safety Board", "a"),
        ("Royal Song Bureau", "b"),
    ]


def test_an_alias_table_overrules_and_fixes_the_name(resolver):
    found = homes(
        table(resolver, aliases={"lee": "Ann Lee", "Marie Curie": "M. Skłodowska", "Robert Lee": "Bob"})
    )
    assert {("Ann Lee", "abc"), ("Bob", "c"), ("M. Skłodowska", "ab")} <= set(found)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [((["a text"],), UsageError), (([], ["UN"]), UsageError), (([], {"UN": "a", "un": "b"}), InputError)],
)
def test_wrong_arguments_are_refused(arguments, error):
    with pytest.raises(error):
        fastcoref.entities(*arguments)


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_command_reads_texts_and_saved_results_alike(run, save, resolver):
    save("in.jsonl", *({"id": name, "text": text} for name, text in TEXTS.items()))
    assert run("entities", "in.jsonl", "-o", "names.jsonl", "--occurrences", "uses.csv").status == 0
    written = Path("names.jsonl").read_text()
    assert list(map(json.loads, written.splitlines())) == table(resolver, occurrences=False)
    uses = {
        (row["id"], own["document"], str(own["start"]))
        for row in table(resolver)
        for own in row["occurrences"]
    }
    assert {
        (row["id"], row["document"], row["start"]) for row in rows_in(Path("uses.csv").read_text())
    } == uses
    assert run("resolve", "in.jsonl", "-o", "saved.jsonl").status == 0
    assert run("entities", "saved.jsonl", "--to", "jsonl").out == written


@pytest.mark.parametrize(
    "lines", [["alias,name", "Paris,=Lutetia"], ["Our names", "", "Name;Alias", "", "=Lutetia; paris "]]
)
def test_cells_are_safe_and_alias_files_are_read_as_people_save_them(run, save, lines):
    save("in.jsonl", {"id": "@home", "text": TEXTS["a"]})
    outcome = run(
        "entities", "in.jsonl", "--aliases", save("aliases.csv", *lines), "--occurrences", "uses.csv"
    )
    assert "'=Lutetia" in [row["name"] for row in rows_in(outcome.out)]
    assert {row["document"] for row in rows_in(Path("uses.csv").read_text())} == {"'@home"}


def test_a_bad_record_costs_only_itself_and_no_input_is_overwritten(run, save):
    outcome = run("entities", save("in.jsonl", "{", {"text": TEXTS["a"]}))
    assert outcome.status == 1 and "line 1" in outcome.err and "Marie Curie" in outcome.out
    assert run("entities", "in.jsonl", "-o", "in.jsonl").status == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("She sang “Zama” at night.", "He was born in Zama in 1990."),
        ("They were certified by APEX in May.", "He was born in Apex in 1990."),
        ("They live at Hindmarsh 2 now.", "They live at Hindmarsh 3 now."),
    ],
)
def test_what_only_looks_alike_is_not_merged(resolver, one, other):
    assert {row["n_documents"] for row in table(resolver, {"a": one, "b": other})} == {1}


@pytest.mark.parametrize(
    ("texts", "n_rows"),
    [
        (["The US sent troops.", "Union Station reopened."], 2),
        (["The FBI came.", "First Baptist Institute opened."], 2),
        (["Queen Street is long.", "King Street is short."], 2),
        (["General Electric makes bulbs.", "Electric Ltd is small."], 2),
        (["Mr. Alex Berg bakes.", "Ms. Alex Berg rules.", "We met Mr. Alex Berg."], 2),
        (["Mr. Alex Berg bakes.", "Dr. Alex Berg rules.", "We met Alex Berg."], 1),
        (["Helen R. Marsh came.", "We met Helen Marsh."], 1),
        (["Helen R. Marsh came.", "We met Helen Marsh.", "Helen T. Marsh left."], 3),
        (["Norvex Corp signed it.", "Norvex Corporation paid."], 1),
    ],
)
def test_what_joins_does_so_in_any_order(resolver, texts, n_rows):
    results = list(resolver.resolve_many(texts))
    first, *others = (fastcoref.entities(own, occurrences=False) for own in permutations(results))
    assert len(first) == n_rows and all(own == first for own in others)
    assert sum(row["n_documents"] for row in first) == len(texts)


def test_the_two_tables_cannot_share_a_file(run, save):
    arguments = "entities", save("in.jsonl", {"text": TEXTS["a"]}), "-o", "e.csv", "--occurrences", "./e.csv"
    assert run(*arguments).status == 2
