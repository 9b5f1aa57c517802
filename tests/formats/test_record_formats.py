"""JSON arrays, CSV and TSV, against Python's own `json` and `csv`."""

import csv
import io
import json
from contextlib import suppress
from dataclasses import replace
from unittest.mock import patch

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.sample_files import outcomes

from fastcoref import Document, InputError, read, write
from fastcoref.formats import _files
from fastcoref.formats._formulas import unguarded

texts = st.text("a é\"',;\t\n\r\\[]{}", max_size=8)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("records")


def save(path, content):
    path.write_bytes(content.encode())
    return path


def rows_of(path, delimiter=","):
    with open(path, newline="", encoding="utf-8-sig") as stream:
        return list(csv.reader(stream, delimiter=delimiter))


@given(st.lists(texts, max_size=4), st.sampled_from([None, 1]), st.integers(1, 40))
def test_an_array_is_read_wherever_its_chunks_end(folder, items, indent, piece):
    records = [{"text": text, "more": [{text: [1.5e-9, text, None, "🐐"]}]} for text in items]
    path = save(folder / "a.json", json.dumps(records, indent=indent))
    with patch.object(_files, "PIECE", piece):
        write(read(path), folder / "b.json")
    assert json.loads((folder / "b.json").read_bytes()) == records


def test_a_bad_item_leaves_the_rest_of_an_array_readable(tmp_path):
    content = '[\n{"text": "a"},\n{"text":\n "\t"},\n7, "x",\n{"text": "b"}]'
    first, broken, number, string, second = map(str, outcomes(save(tmp_path / "a.json", content)))
    assert (first, second) == ("a", "b")
    assert "line 4: broken JSON" in broken
    assert "line 5: each item" in number and "line 5: each item" in string
    with pytest.raises(InputError, match="line 2: this record runs to the end"):
        outcomes(save(tmp_path / "a.json", '[{"text": "a"},\n{"text": "c'))
    with pytest.raises(InputError, match="no closing"):
        outcomes(save(tmp_path / "a.json", '[{"text": "a"},'))


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
@pytest.mark.parametrize(
    "content",
    [
        '{"text": "a"}\n{"text": "b"}',
        '[{"text": "a"}, {"text": "b"}]\n',
        '{\n "text": "a"\n}\n{\n "text": "b"\n}',
    ],
)
def test_the_content_tells_which_json_a_file_is(tmp_path, name, content):
    assert outcomes(save(tmp_path / name, content)) == ["a", "b"]


@pytest.mark.parametrize("line", ["```json", "// exported"])
def test_what_surrounds_pasted_json_is_named(tmp_path, line):
    error, text = outcomes(save(tmp_path / "a.jsonl", line + '\n{"text": "a"}'))
    assert text == "a" and "neither comments nor Markdown fences" in str(error)


def test_numbers_keep_their_value(tmp_path):
    line = '{"text": "a", "n": [0.12345678901234567890123, 1E+400, 12345678901234567890123, 0.1, '
    line += "9007199254740995.0, 3E-500, NaN, -Infinity]}\n"
    write(read(save(tmp_path / "a.jsonl", line)), tmp_path / "b.jsonl")
    assert (tmp_path / "b.jsonl").read_text() == line


def test_another_key_can_hold_the_text(tmp_path):
    path = save(tmp_path / "a.jsonl", '{"text": 1, "body": "Jo", "sentences": 2}')
    [document] = read(path, text_field="body")
    write(replace(document, clusters=[[(0, 2)]]), tmp_path / "b.jsonl")
    assert (
        tmp_path / "b.jsonl"
    ).read_text() == '{"text": 1, "body": "Jo", "sentences": 2, "clusters": [[[0, 2]]]}\n'


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_a_text_record_gives_its_turns_as_hints(tmp_path, name):
    turns = [[0, 2, "A"], [3, 5, "B"]]
    write(Document("Hi Ho", fields={"speakers": turns, "mentions": [{"start": 0}]}), tmp_path / name)
    assert next(read(tmp_path / name)).hints == {"speakers": turns}


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
@given(st.lists(texts, max_size=4), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_a_table_gains_a_column_and_keeps_its_bytes(folder, name, delimiter, items, quoting):
    # A cell whose lines each have a row's worth of tabs is taken for rows that were never quoted.
    assume(delimiter != "\t" or not any("\t" in text and {"\r", "\n"} & set(text) for text in items))
    assume(all(unguarded(text) == text for text in items))
    rows, lines = [["n", "Text", "sum"], *(["007", text, "=1+1"] for text in ["", *items])], []
    for row in rows:
        csv.writer(line := io.StringIO(), delimiter=delimiter, quoting=quoting).writerow(row)
        lines.append(line.getvalue())
    documents = list(read(save(folder / name, "\ufeff" + "".join(lines))))
    assert [document.text for document in documents] == ["", *items]
    write([replace(document, clusters=[]) for document in documents], folder / f"out-{name}")
    added = ["clusters", *["[]"] * len(documents)]
    expected = "".join(f"{line[:-2]}{delimiter}{cell}\r\n" for line, cell in zip(lines, added, strict=True))
    assert (folder / f"out-{name}").read_bytes().decode() == "\ufeff" + expected


@pytest.mark.parametrize(
    "content",
    [
        'sep=;\nid;text\n1;"a, b"\n2;c',
        'A title\n\nid,text,\n\n1,"a, b",\n \n2,c\n',
        'Ferry log, June 1987\nid,text\n1,"a, b"\n2,c',
        'Text,\nid,text\n1,"a, b"\n2,c',
        "Text\nid;text\n1;a, b\n2;c",
        'Text, as typed\nid,text\n1,"a, b"\n2,c',
        'Exported,1987-06-01,\nid,by,text\n1,x,"a, b"\n2,y,c',
        'id,text,note\n1,"a, b"\n2,c',
        ' id , TEXT \r1, "a, b" \r2,c\r',
        '"first\nname"|text|x|x\n1|a, b|1|2\n2|c',
    ],
)
def test_untidy_tables_are_read(tmp_path, content):
    assert outcomes(save(tmp_path / "a.CSV", content)) == ["a, b", "c"]


def test_tab_separated_files_need_not_quote(tmp_path):
    items = ['"Hi," she said.', '"It goes on', 'and ends."', '"Never closed']
    path = save(tmp_path / "a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in items))
    write([replace(d, clusters=[], fields={"new": '"q"'}) for d in read(path)], tmp_path / "b.tsv")
    assert outcomes(path) == outcomes(tmp_path / "b.tsv") == items


def test_a_bad_row_leaves_the_others_readable(tmp_path):
    found = outcomes(save(tmp_path / "a.csv", 'id,text\n1,"open\n2,a\n3,"b"\n4,x,y\n5\n6,"c\nd"\n7,"cut'))
    assert [item for item in found if isinstance(item, str)] == ["a", "b", "c\nd"]
    errors = [str(item).split(", ", 1)[1][:22] for item in found if not isinstance(item, str)]
    assert errors == [
        "line 2: a quoted cell ",
        "line 5: the row has 3 ",
        "line 6: the row has 1 ",
        "line 9: a quoted cell ",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("kind,body\ntext,a\n", r'\["kind", "body"\].*--text-field'),
        ("id:text\n1:a", "--delimiter"),
        ("text,text", "rename"),
    ],
)
def test_an_unclear_header_is_explained(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        outcomes(save(tmp_path / "a.csv", content))


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t", " ="])
def test_no_added_cell_is_a_formula(tmp_path, start):
    text = f"{start}Jo"
    span = (len(start), len(text))
    fields = {start + "x": -1, "resolved_text": text, "mentions": [{"head_start": span[0], "antecedent": 0}]}
    write(Document(text, clusters=[[span]], fields=fields), tmp_path / "a.csv")
    header, (cell, number, resolved, mentions, clusters) = rows_of(tmp_path / "a.csv")
    assert (header[1], cell, number, resolved) == (f"'{start}x", f"'{text}", "-1", f"'{text}")
    [[[first, end]]] = json.loads(clusters)
    assert cell[first:end] == "Jo" and json.loads(mentions) == [{"head_start": first, "antecedent": 0}]


def test_records_with_different_keys_share_a_table(tmp_path):
    documents = [Document("a", fields={"x": [1]}), Document(sentences=[["b"]], id="2", clusters=[[(0, 1)]])]
    write(documents, tmp_path / "a.tsv")
    assert rows_of(tmp_path / "a.tsv", "\t") == [
        ["text", "x", "id", "sentences", "clusters"],
        ["a", "[1]", "", "", ""],
        ["", "", "2", '[["b"]]', "[[[0, 0]]]"],
    ]
    assert [(d.text, d.sentences, d.clusters) for d in read(tmp_path / "a.tsv")] == [
        (d.text, d.sentences, d.clusters) for d in documents
    ]


@pytest.mark.parametrize(
    ("name", "start"), [("a.csv", "id,text\n"), ("a.tsv", "id\ttext\n"), ("a.json", "[")]
)
@given(st.lists(st.sampled_from([*'a",\t\n\r\\[]{} ', '{"text": "a"}']), max_size=20).map("".join))
def test_any_content_is_read_or_refused(folder, name, start, content):
    found = []
    with suppress(InputError):
        found = outcomes(save(folder / name, start + content))
    assert all(isinstance(item, str) or f"{name}, line " in str(item) for item in found)


def test_a_row_of_empty_cells_keeps_its_place(run, save):
    outcome = run("resolve", save("a.csv", "id,text", "1,Hi", ",", "", "3,Ho", ",", ","))
    assert (outcome.status, outcome.out) == (0, "id,text,clusters\n1,Hi,[]\n,,[]\n3,Ho,[]\n")


@pytest.mark.parametrize(
    "content",
    [
        "text,id\na,1\nJo rowed.\nShe tired.,2\nb,3",
        "text,id\na,1\nJo rowed.\n\nOn and on.\nShe tired.,2\nb,3",
        "id,text,by\n1,a,x\n2,Jo rowed.\nShe tired.,y\n3,b,z",
    ],
)
def test_a_line_break_without_quotes_never_makes_two_records(tmp_path, content):
    first, broken, last = outcomes(save(tmp_path / "a.csv", content))
    assert (first, last) == ("a", "b") and "line 3: this row and the next may be one" in str(broken)


def test_capitals_do_not_hide_what_a_column_means(tmp_path):
    content = 'ID,Text,Speakers,Clusters\nk1,Hi,"[[0, 2, ""Jo""]]","[[[0, 2]]]"\n'
    [document] = read(save(tmp_path / "a.csv", content))
    assert (document.id, document.hints, document.clusters) == (
        "k1",
        {"speakers": [[0, 2, "Jo"]]},
        [[(0, 2)]],
    )
    write(document, tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text() == content


def test_the_guard_is_undone_and_moves_only_our_spans(tmp_path):
    own = {"user_mentions": [31, 32], "geo_clusters": [[[500, 600]]], "tel": "+1 555", "quip": "'=so"}
    document = Document("@Jo hi", id="-k", clusters=[[(1, 3)]], hints={"speakers": [[0, 6, "A"]]}, fields=own)
    write(document, tmp_path / "a.csv")
    assert dict(zip(*rows_of(tmp_path / "a.csv"), strict=True)) == {
        "id": "'-k",
        "text": "'@Jo hi",
        "speakers": '[[1, 7, "A"]]',
        "user_mentions": "[31, 32]",
        "geo_clusters": "[[[500, 600]]]",
        "tel": "'+1 555",
        "quip": "''=so",
        "clusters": "[[[2, 4]]]",
    }
    [back] = read(tmp_path / "a.csv")
    assert back == replace(document, fields=own | document.hints)
    write(replace(back, clusters=[[(4, 6)]]), tmp_path / "b.csv")
    assert next(read(tmp_path / "b.csv")) == replace(back, clusters=[[(4, 6)]])
