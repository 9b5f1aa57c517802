import gzip
import json
import re
import subprocess
import sys

import pytest

import fastcoref
from fastcoref.cli import _highlight

TEXT = "Mrs. Okafor repaired her bicycle."
WORDS = ["Mrs.", "Okafor", "repaired", "her", "bicycle", "."]
SPANS = [[[0, 11], [21, 24]]]
CONLLU = """\
# newdoc id = one
# global.Entity = eid-etype-head-other
1	Mrs.	_	_	NNP	_	2	nmod:desc	_	Entity=(e9-person-2
2	Okafor	_	_	NNP	_	3	nsubj	_	Entity=e9)
3	repaired	_	_	VBD	_	0	root	_	_
4	her	_	_	PRP$	_	5	nmod:poss	_	Entity=(e9-person-1)
5	bicycle	_	_	NN	_	3	obj	_	SpaceAfter=No
6	.	_	_	.	_	3	punct	_	_

"""


def without_colours(text):
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


def test_resolve_reads_standard_input_in_a_real_process():
    command = [sys.executable, "-m", "fastcoref", "resolve"]
    done = subprocess.run(command, input=TEXT, capture_output=True, text=True, check=True)
    assert (json.loads(done.stdout), done.stderr) == ({"text": TEXT, "clusters": SPANS}, "")


def test_resolve_ends_quietly_when_the_pipe_closes(save, tmp_path):
    save("in.jsonl", *[{"text": TEXT, "padding": "x" * 9000}] * 100)
    command = [sys.executable, "-m", "fastcoref", "resolve", tmp_path / "in.jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["text"] == TEXT
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(("arguments", "stream", "mode"), [(["-o"], "stdin", "rb"), ([], "stdout", "ab")])
def test_resolve_refuses_a_redirection_onto_its_input(save, tmp_path, arguments, stream, mode):
    path = tmp_path / save("in.txt", TEXT)
    with path.open(mode) as file:
        command = [sys.executable, "-m", "fastcoref", "resolve", *arguments, path]
        status = subprocess.run(command, **{stream: file}).returncode
    assert (status, path.read_text()) == (2, TEXT)


def test_resolve_highlights_text_on_a_terminal(run):
    assert "[Mrs. Okafor]1 repaired [her]1 bicycle." in without_colours(
        run("resolve", stdin=TEXT, terminal=True).out
    )


def test_highlighting_shows_markup_and_control_characters_as_text(capsys):
    _highlight.show("\x1b]0;x", "Jo's [red]dog\x1b[2J\x9b\r bit her", [[(0, 2), (24, 27)], [(0, 13)]])
    shown = without_colours(capsys.readouterr().out)
    assert r"[[Jo]1's [red]dog]2\u001b[2J\u009b\u000d bit [her]1" in shown
    assert not set(shown) & set("\x1b\x9b\r")


def test_resolve_keeps_fields_and_conventions(run, save):
    records = [
        {"id": 1, "text": TEXT, "clusters": [[[0, 999]]], "x": [1]},
        {"doc_key": "k", "sentences": [WORDS]},
    ]
    assert run("resolve", save("in.jsonl", *records)).records == [
        {**records[0], "clusters": SPANS},
        {**records[1], "clusters": [[[0, 1], [3, 3]]]},
    ]


def test_resolve_writes_details_beside_a_records_own_clusters(run, save):
    path = save("in.jsonl", {"text": TEXT, "clusters": []})
    [record] = run("resolve", path, "--details", "--output-prefix", "new_").records
    assert (record["clusters"], record["new_clusters"]) == ([], SPANS)
    assert [mention["text"] for mention in record["new_mentions"]] == ["Mrs. Okafor", "her"]


def test_resolve_gives_the_same_output_with_more_workers(run, save, tmp_path):
    path = save("in.jsonl", *({"id": n, "text": f"{TEXT} " * (n % 5)} for n in range(30)))
    assert run("resolve", path, "--workers", "3", "-o", "out.jsonl.gz") == (0, "", "")
    assert gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).decode() == run("resolve", path).out


@pytest.mark.parametrize("output", ["out.conll", "out.conllu"])
@pytest.mark.parametrize(
    ("name", "content"), [("in.txt", TEXT), ("in.conllu", CONLLU)], ids=["text", "conllu"]
)
def test_resolve_writes_columns(run, save, name, content, output):
    assert run("resolve", save(name, content), "-o", output).status == 0
    [document] = fastcoref.read(output)
    assert (document.sentences, document.clusters) == ([WORDS], [[(0, 2), (3, 4)]])


def test_resolve_goes_on_after_bad_input(run, save):
    cut = save("cut.json", '[{"text": "')
    outcome = run("resolve", cut, "--to", "jsonl", save("in.jsonl", "{broken", {"text": 3}, {"text": TEXT}))
    assert (outcome.status, [record["text"] for record in outcome.records]) == (1, [TEXT])
    for message in ("cut.json", "line 1: broken JSON", "line 2:", "1 resolved, 3 failed"):
        assert message in outcome.err


def test_resolve_keeps_an_old_output_when_all_input_fails(run, save, tmp_path):
    assert run("resolve", save("in.jsonl", "{broken"), "-o", save("out.jsonl", "old")).status == 1
    assert (tmp_path / "out.jsonl").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("resolve in.txt -o in.txt", 2, "is also the input"),
        ("resolve in.txt --to conll --details", 2, "needs JSON Lines"),
        ("resolve in.txt --workers 0", 2, "--workers"),
        ("resolve in.txt --method guess", 2, "joint"),
        ("resolve in.txt --model in.txt", 1, "in.txt"),
        ("score - -", 2, "only one"),
        ("score in.txt in.txt", 1, 'has no "clusters"'),
        ("score in.txt absent\x1b[2J", 1, r"absent\u001b[2J"),
    ],
)
def test_mistakes_get_a_message_and_a_status(run, save, arguments, status, message):
    save("in.txt", TEXT)
    outcome = run(*arguments.split())
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_score_prints_a_table_or_json(run, save):
    key = save("key.jsonl", {"text": TEXT, "clusters": SPANS})
    response = json.dumps({"text": TEXT, "clusters": SPANS, "predicted_clusters": [[[5, 11], [21, 24]]]})
    table = run("score", key, "-", stdin=response)
    assert re.search(r"Mentions +50.00 +50.00 +50.00\n.*CoNLL +25.00\n", table.out, re.DOTALL)
    assert "predicted_clusters" in table.err
    [scores] = run("score", key, save("response.jsonl", response), "--json", "--no-singletons").records
    assert (scores["conll"], scores["settings"]["singletons"]) == (0.25, False)


def test_head_match_parses_a_text_that_has_no_heads(run, save):
    key = save("key.jsonl", {"text": TEXT, "clusters": [[[21, 32]]]})
    response = save("response.jsonl", {"text": TEXT, "clusters": [[[25, 32]]]})
    outcome = run("score", key, response, "--match", "head", "--json")
    assert outcome.records[0]["mentions"]["f1"] == 1
    assert "model's own parse" in outcome.err


@pytest.mark.parametrize("syntax", ["predicted", "given"])
def test_evaluate_equals_resolve_and_then_score(run, save, syntax):
    gold = save("gold.conllu", CONLLU.replace("SpaceAfter=No", "Entity=(e9-person-1)"))
    [evaluated] = run("evaluate", gold, "--syntax", syntax, "--json").records
    run("resolve", gold, "--syntax", syntax, "-o", "response.conllu")
    assert 0 < evaluated["conll"] == fastcoref.score(gold, "response.conllu")["conll"] < 1


def test_info_names_the_version_and_the_model(run):
    assert f"version: {fastcoref.__version__}" in run("info").out
    assert run("info", "--json").records[0]["model"] == "ontogum"
