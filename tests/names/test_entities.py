"""A corpus's entities, from the library and the command."""

import csv
import io
import json
import random
import tempfile
import tracemalloc
from itertools import permutations
from pathlib import Path

import pytest
from support.marked import with_clusters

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


def rows_beside(resolver, usual, n_usual, stray, name):
    texts = {str(number): usual.format(number) for number in range(n_usual)} | {"stray": stray}
    return sum(name in row["name"] for row in table(resolver, texts))


@pytest.mark.parametrize(
    ("usual", "stray", "name"),
    [
        ("Ann Voss flew to Portugal on day {}.", 'He wrote "Portugal" on the crate.', "Portugal"),
        (
            "Richard Okafor spoke on day {}. Okafor said that he agreed.",
            "Mr. Okafor sold his house.",
            "Okafor",
        ),
    ],
)
def test_a_stray_use_joins_only_a_name_that_the_corpus_knows_well(resolver, usual, stray, name):
    assert [rows_beside(resolver, usual, count, stray, name) for count in (1, 12)] == [2, 1]


def test_a_well_known_country_may_be_she(resolver):
    stray = "France sold her house, and she never married."
    assert rows_beside(resolver, "Ann Voss flew to France on day {}.", 12, stray, "France") == 1


def test_a_name_that_opens_a_speech_is_no_title(resolver):
    rows = table(resolver, {"a": "Ann moved to Portugal.", "b": '"Portugal is warm," said Tom.'})
    assert ("Portugal", "ab") in homes(rows)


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
        (["President Bush signed the law.", "They thanked President Bush."], 1),
        (["President Bush signed the law.", "They thanked President George Bush."], 1),
        (["President Bush signed the law.", "They thanked Laura Bush."], 2),
        (["President Adams came.", "We met President John Adams.", "We met President Henry Adams."], 3),
        (["William (Bill) Harker spoke.", "We met William Harker."], 1),
        (['Theodore "Teddy" Brandon sailed.', "We met Theodore Brandon.", "We met Teddy Brandon."], 1),
        (["We met Mrs. John Lee.", "We met John Lee."], 2),
        (["We met Tom Vale Jr. there.", "We met Tom Vale Sr. there."], 2),
        (["Tom Baines said that he agreed.", "They sued Tom Baines Ltd. for it.", "We met Tom Baines."], 2),
        (["The US sent troops.", "They left the United States."], 1),
    ],
)
def test_what_joins_does_so_in_any_order(resolver, texts, n_rows):
    results = list(resolver.resolve_many(texts))
    first, *others = (fastcoref.entities(own, occurrences=False) for own in permutations(results))
    assert len(first) == n_rows and all(own == first for own in others)
    assert sum(row["n_documents"] for row in first) == len(texts)


def rows_of(*marked):
    """For these clusters, so that no model's links are tested."""
    results = [with_clusters(text) for text in marked]
    rows = fastcoref.entities(results, occurrences=False)
    for seed in range(3):
        shuffled = random.Random(seed).sample(results, len(results))
        assert fastcoref.entities(shuffled, occurrences=False) == rows
    return [(row["name"], row["type"], row["n_documents"]) for row in rows]


@pytest.mark.parametrize(
    "context",
    [
        "[Brodsky] said that [the company] had grown.",
        "[Brodsky] said that [it] had sold [its] wells.",
        "They sued the oil giant Brodsky.",
        "They sued Brodsky Corp. for that.",
    ],
)
def test_one_context_shows_that_a_name_is_a_companys_throughout(context):
    bare = ["Brodsky denied the charge.", "Then Brodsky appealed.", "Brodsky smiled."]
    assert [count for *_, count in rows_of(*bare)] == [1, 1, 1]
    [(name, kind, count)] = rows_of(*bare, context)
    assert (name.split()[0], kind, count) == ("Brodsky", "organization", 4)
    assert ("Brodsky", "person", 1) in rows_of(*bare, context, "[Brodsky] shaved [his] beard.")


def test_a_surname_joins_only_a_bearer_who_has_it_nearly_to_himself():
    toms = [f"[Tom Quill] came at {hour}. [Quill] took [his] seat." for hour in range(5)]
    anns = [f"[Ann Quill] came at {hour}. [Quill] took [her] seat." for hour in range(5)]
    bare, his = "They thanked Quill for that.", "[Quill] shaved [his] beard."
    assert rows_of(*toms, his) == [("Tom Quill", "person", 6)]
    assert len(rows_of(*toms[:2], his)) == 2
    assert len(rows_of(*toms, *anns, bare)) == 3
    assert rows_of(*toms, *anns, his) == [("Tom Quill", "person", 6), ("Ann Quill", "person", 5)]


def test_an_everyday_word_that_is_an_established_name_takes_its_sure_uses_too():
    topics = [f"They like [Rust] at {hour}, since [Rust] is fast." for hour in range(5)]
    parts = [f"They shipped Rust {number} today." for number in range(1, 7)]
    rows = rows_of(*topics, *parts, "[Rust] said that [it] had grown.")
    assert [(name, count) for name, _, count in rows] == [("Rust", 12)]


def test_initials_join_a_name_only_if_both_are_common():
    long, short = (
        [f"The {name} met at {hour}." for hour in range(5)] for name in ("Rail Safety Board", "RSB")
    )
    assert rows_of(*long, *short) == [("Rail Safety Board", "organization", 10)]
    assert len(rows_of(*long[1:], *short)) == 2


def test_a_wrong_link_joins_no_two_places_or_relatives():
    assert {name for name, *_ in rows_of("[The UK] wrote to [the US], and [Spain] agreed.")} == {
        "UK",
        "US",
        "Spain",
    }
    assert len(rows_of("They left [China] for [Turkey].")) == 2
    assert len(rows_of("They left [South Africa] and [Africa].")) == 2
    assert len(rows_of("They left [Lake Tahoe], but loved [Tahoe].")) == 1
    assert len(rows_of("[John Knightley] wrote to [George Knightley].")) == 2


def test_two_places_of_one_name_stay_apart_by_their_regions():
    def counts(*regions):
        rows = rows_of(*(f"She was born in Richmond, {region} in 1990." for region in regions))
        return sorted(count for name, _, count in rows if name == "Richmond")

    assert counts("Virginia", "California") == [1, 1]
    assert counts("Virginia", "VA") == [2]
    assert counts("Virginia", "Virginia, United States", "United States") == [3]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("It binds Orla LLC and Penwick Corp. Orla LLC shall pay.", {"Orla LLC", "Penwick Corp."}),
        ("We sued Brisk Dairy Inc. Ann Lee was our lawyer.", {"Brisk Dairy Inc.", "Ann Lee"}),
        ("We sued Tanaka Co. Ltd. for that.", {"Tanaka Co. Ltd."}),
        ("We met Margaret “Peg” Olsen there.", {"Margaret “Peg” Olsen"}),
        ("Mina Roth, CFO of Teller Glass, resigned.", {"Mina Roth", "Teller Glass"}),
    ],
)
def test_a_name_ends_where_it_should(resolver, text, names):
    assert {row["name"] for row in table(resolver, {"a": text})} == names


def test_a_failed_or_empty_result_has_no_entities(resolver):
    results = resolver.resolve_many(
        ["", Document("Ann left.", hints={"mentions": [[0, 99]]})], on_error="return"
    )
    assert fastcoref.entities(results) == []


def test_memory_does_not_grow_with_the_documents(resolver, monkeypatch):
    results = list(
        resolver.resolve_many(["Brodsky appealed to Ann Lee.", "They sued Brodsky Corp. in Paris."])
    )
    monkeypatch.setattr("tempfile.SpooledTemporaryFile", lambda size: tempfile.TemporaryFile())  # noqa: SIM115

    def peak(n_copies):
        def copies():
            for number in range(n_copies):
                results[number % 2].document.id = number
                yield results[number % 2]

        tracemalloc.start()
        fastcoref.entities(copies(), occurrences=False)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(50) + 50_000 > peak(2000)


TALK = {**TEXTS, 7: "“I like Paris,” said Marie Curie. She smiled. “So do I,” said Robert Lee."}
TABLES = ("output", "occurrences", "mentions", "quotations")


def write_tables(run, save, ending, texts=TALK):
    save("in.jsonl", *({"id": name, "text": text} for name, text in texts.items()))
    assert run("entities", "in.jsonl", *(f"--{name}={name}.{ending}" for name in TABLES)).status == 0


def read_by_duckdb(path):
    found = pytest.importorskip("duckdb").read_parquet(path)
    return [dict(zip(found.columns, row, strict=True)) for row in found.fetchall()]


def read_by_polars(path):
    return pytest.importorskip("polars").read_parquet(path).to_dicts()


def read_by_pandas(path):
    frame = pytest.importorskip("pandas").read_parquet(path).astype(object)
    rows = frame.where(frame.notna(), None).to_dict("records")
    return [row | {"aliases": list(row["aliases"])} if "aliases" in row else row for row in rows]


@pytest.mark.parametrize("read", [read_by_duckdb, read_by_polars, read_by_pandas])
def test_parquet_tables_hold_what_json_lines_do(run, save, read):
    write_tables(run, save, "jsonl")
    write_tables(run, save, "parquet")
    for name in TABLES:
        expected = list(map(json.loads, Path(f"{name}.jsonl").read_text().splitlines()))
        for row in expected:
            if name == "output":
                row["aliases"] = [{"name": alias, "count": count} for alias, count in row["aliases"].items()]
            else:
                row["document"] = str(row["document"])
        assert expected and read(f"{name}.parquet") == expected


def test_the_schema_does_not_depend_on_the_rows(run, save):
    read_schema, schemas = pytest.importorskip("pyarrow.parquet").read_schema, []
    for texts in (TALK, {"a": "nothing here"}, {"\ud83d": "They met Ann Lee."}):
        write_tables(run, save, "parquet", texts)
        schemas.append([read_schema(f"{name}.parquet") for name in TABLES])
    assert schemas[0] == schemas[1] == schemas[2]


def test_mentions_and_quotations_join_the_entities_by_id(run, save):
    write_tables(run, save, "csv")
    entities, _, mentions, quotations = (rows_in(Path(f"{name}.csv").read_text()) for name in TABLES)
    names = {row["id"]: row["name"] for row in entities}
    assert [names[row["id"]] for row in quotations] == ["Marie Curie", "Robert Lee"]
    assert {(names[row["id"]], row["name"]) for row in mentions if row["text"].lower() == "she"} == {
        ("Marie Curie", "Marie Curie")
    }
    assert {row["id"] for row in mentions if row["text"] == "it"} == {""}


def test_the_two_tables_cannot_share_a_file(run, save):
    arguments = "entities", save("in.jsonl", {"text": TEXTS["a"]}), "-o", "e.csv", "--occurrences", "./e.csv"
    assert run(*arguments).status == 2
