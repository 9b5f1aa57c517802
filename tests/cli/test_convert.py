"""`fastcoref convert`, and GAP."""

import json
from dataclasses import replace

import pytest
import udapi
from support.sample_files import CLUSTERS, CONLL, CONLLU

from fastcoref import Document, InputError, read, write
from fastcoref.cli import main
from fastcoref.evaluation._gap import GapScorer

ENDINGS = ["jsonl", "json.gz", "csv.bz2", "tsv.xz", "parquet", "conll.zst", "conllu"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command):
        with pytest.raises(SystemExit) as ended:
            main(command.split())
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("first", ENDINGS)
def test_tokens_speakers_and_clusters_survive_any_two_conversions(run, tmp_path, first):
    (tmp_path / "in.conll").write_text(CONLL.replace("part 002", "part 000"))
    [expected] = read("in.conll")
    assert run(f"convert in.conll -o a.{first}")[0] == 0
    for second in ENDINGS:
        assert run(f"convert a.{first} -o b.{second}")[0] == 0
        [found] = read(f"b.{second}")
        assert (found.id, found.sentences, found.hints) == (expected.id, expected.sentences, expected.hints)
        assert sorted(found.clusters) == CLUSTERS


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("a.jsonl -o old.conllu", 1, "has no tokens"),
        ("a.jsonl -o old.txt", 1, "has clusters"),
        ("two.csv -o old.txt", 1, "holds one document"),
        ("bad.jsonl -o old.txt", 1, "line 2: broken JSON"),
        ("a.jsonl -o ./a.jsonl", 2, "is also the input"),
        ("a.jsonl -o b.xlsx", 2, "--to"),
        ("a.jsonl -o b.apf.xml", 2, "not written"),
        ("two.csv --delimiter ;;", 2, "one character"),
    ],
)
def test_a_refusal_changes_no_file(run, tmp_path, arguments, status, message):
    files = {"a.jsonl": '{"text": "a", "clusters": [[[0, 1]]]}', "bad.jsonl": '{"text": "a"}\n{'}
    files |= {"two.csv": "text\na\nb\n", "old.conllu": "old", "old.txt": "old"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    code, _, errors = run(f"convert {arguments}")
    assert code == status and message in errors
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_what_is_left_out_is_said(run, tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    assert "empty mentions" in run("convert a.conllu --to jsonl")[2]
    assert run("convert a.conllu") == (0, CONLLU, "")
    (tmp_path / "a.jsonl").write_text('{"sentences": [["a"]], "genre": "news"}')
    assert "no place for the field 'genre'" in run("convert a.jsonl --to conll")[2]
    (tmp_path / "a.jsonl").write_text('{"text": "a", "year": 1987, "by": "Jo", "user_mentions": [4]}')
    assert run("convert a.jsonl --to csv")[2].endswith("csv has no place for the type of 'year'\n")


def udapi_clusters(path):
    document = udapi.Document()
    document.from_conllu_string(path.read_text("utf-8"))
    place = {node: number for number, node in enumerate(document.nodes)}
    return sorted(  # an empty node has no place among the words
        sorted((place[m.words[0]], place[m.words[-1]] + 1) for m in entity.mentions if not m.head.is_empty())
        for entity in document.coref_entities
    )


@pytest.mark.parametrize("origin", ["in.conll", "in.conllu"])
def test_udapi_reads_what_we_write(tmp_path, resolver, origin):
    (tmp_path / origin).write_text(CONLL if origin == "in.conll" else CONLLU)
    [document] = read(tmp_path / origin)
    nested = replace(document, clusters=[[(0, 4), (2, 4), (4, 5)], [(0, 1), (2, 3), (3, 4)]], heads={})
    both = [nested, resolver.resolve(document).to_document()]
    write(both, tmp_path / "out.conllu")
    expected = [
        [(start + 6 * n, end + 6 * n) for start, end in c] for n, d in enumerate(both) for c in d.clusters
    ]
    assert udapi_clusters(tmp_path / "out.conllu") == sorted(expected)


HEADER = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
HER = "Ann Lee met Eve's aunt and she left.\tshe\t27\tAnn Lee\t0\t{}\tEve\t12\t{}\tu\n"
HIS = "Tom Lee met Bob's aunt and his dog.\this\t27\tTom Lee\t0\t{}\tBob\t12\t{}\tu\n"
PRONOUN, SURNAME, SECOND, AUNT = (27, 30), (4, 7), (12, 17), (12, 22)
# Each row, its answers, a resolver's cluster, and what that makes of the two names.
CASES = [
    (HER, "TRUE FALSE", [SURNAME, PRONOUN]),  # right, and rightly not
    (HER, "FALSE TRUE", [AUNT, PRONOUN]),  # rightly not, and missed: the head is "aunt"
    (HIS, "TRUE FALSE", [SURNAME, SECOND, PRONOUN]),  # right, and wrong
    (HIS, "FALSE TRUE", [SECOND, PRONOUN]),  # rightly not, and right
    (HIS, "FALSE FALSE", [SURNAME, SECOND]),  # rightly not, twice
]
EXPECTED = {
    "overall": {"recall": 3 / 4, "precision": 3 / 4, "f1": 3 / 4},
    "masculine": {"recall": 1, "precision": 2 / 3, "f1": 4 / 5},
    "feminine": {"recall": 1 / 2, "precision": 1, "f1": 2 / 3},
    "bias": pytest.approx(5 / 6),
    "settings": {"documents": 5},
}


@pytest.fixture
def gap(tmp_path):
    rows = (f"{n}\t{row.format(*answers.split())}" for n, (row, answers, _) in enumerate(CASES))
    (tmp_path / "gap.tsv").write_text(HEADER + "".join(rows))
    return list(read(tmp_path / "gap.tsv"))


def test_a_row_of_gap_is_a_document(gap):
    assert (gap[1].id, gap[1].fields["B"], gap[1].clusters) == ("1", "Eve", [[(12, 15), PRONOUN], [(0, 7)]])
    assert gap[4].clusters == [[PRONOUN], [(0, 7)], [(12, 15)]]


def test_gap_measures_match_a_count_by_hand(gap, run):
    scorer = GapScorer()
    for key, (_, _, cluster) in zip(gap, CASES, strict=True):
        scorer.add(key, Document(key.text, clusters=[cluster], heads={AUNT: (18, 22), SECOND: (12, 15)}))
    assert scorer.report() == EXPECTED

    write((replace(key, clusters=[case[2]]) for key, case in zip(gap, CASES, strict=True)), "response.tsv")
    assert json.loads(run("score gap.tsv response.tsv --json")[1]) == EXPECTED
    assert 'has no "clusters"' in run("score gap.tsv gap.tsv")[2]


def test_evaluate_prints_gap_measures(run, tmp_path):
    rows = [
        f"1\t{a} sold {p} car to {b}.\t{p}\t10\t{a}\t0\tTRUE\t{b}\t21\tFALSE\tu\n"
        for a, p, b in [("Mary", "her", "John"), ("John", "his", "Mary")]
    ]
    (tmp_path / "gap.tsv").write_text(HEADER + "".join(rows))
    lines = [line.split() for line in run("evaluate gap.tsv")[1].splitlines()]
    assert [(line[0], line[-1]) for line in lines[1:5]] == [
        ("Overall", "100.00"),
        ("Masculine", "100.00"),
        ("Feminine", "100.00"),
        ("Bias", "1.00"),
    ]


def test_a_wrong_gap_offset_is_refused(tmp_path):
    (tmp_path / "gap.tsv").write_text(f"{HEADER}1\t{HER.format('TRUE', 'FALSE').replace('27', '26')}")
    with pytest.raises(InputError, match=r"line 2.*'she' at Pronoun-offset"):
        list(read(tmp_path / "gap.tsv"))


def test_all_of_gap_is_read(data):
    assert sum(1 for _ in read(data / "gap/gap-development.tsv")) == 2000
