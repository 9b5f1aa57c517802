"""The commands and flags that the release's docs showed."""

import gzip
import json
import re
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

import fastcoref

SIMPLE = "Mrs. Okafor repaired her bicycle."
CLUSTERS = [[[0, 11], [21, 24]]]
REWRITTEN = "Mrs. Okafor repaired Mrs. Okafor's bicycle."
METRICS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea")
READING = "--from csv --unit text --text-field body --encoding cp1252 --delimiter |"
MODEL = "--method pipeline --solver cbc --gazetteer titles.gazetteer --link-threshold 0.1"


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode())


def load(name):
    return json.loads(Path(name).read_bytes())


@pytest.fixture
def small(command, small_model):
    """A command with the stored model, which loads quickly and never changes."""
    return lambda line, **keywords: command(line, "--model", small_model, **keywords)


@pytest.fixture
def odd_table():
    """It can be read only with the flags of READING."""
    Path("odd.dat").write_bytes(f"by|body|clusters\nZoë|{SIMPLE}|{CLUSTERS}\n".encode("cp1252"))


def test_the_first_example_in_a_process_of_its_own():
    line = [sys.executable, "-m", "fastcoref", "resolve"]
    done = subprocess.run(line, input=SIMPLE, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["clusters"] == CLUSTERS


def test_the_script_is_installed():
    assert "fastcoref" in distribution("fastcoref-native").entry_points.select(group="console_scripts").names


def test_exit_statuses(command):
    assert "--guess" in command("resolve --guess", status=2).err
    assert "missing.model" in command("resolve story.txt --model missing.model", status=1).err


def test_info(command, small):
    assert fastcoref.__version__ in command("info").out
    assert '"documents": 96' in small("info --json").out


def test_resolve_keeps_the_format_and_compresses(small):
    small("resolve records.jsonl.gz -o resolved.jsonl.gz --workers 4 --no-progress")
    first, second = map(json.loads, gzip.decompress(Path("resolved.jsonl.gz").read_bytes()).splitlines())
    assert (first["clusters"], first["tags"]) == ([[[0, 4], [9, 12]]], {"by": ["Zoë", None]})
    assert second["clusters"] == [[[0, 0], [2, 2]], [[5, 5], [7, 7]]]
    small("resolve farm.conllu -o response.conllu --syntax given")
    assert next(fastcoref.read("response.conllu")).clusters == [[(0, 1), (2, 3)]]


def test_resolve_adds_details_and_rewritten_text(command):
    [record] = command("resolve --details --rewrite --min-confidence 0.5 --nominals", stdin=SIMPLE).records
    assert (record["clusters"], record["resolved_text"]) == (CLUSTERS, REWRITTEN)
    assert [mention["text"] for mention in record["mentions"]] == ["Mrs. Okafor", "her"]
    assert command("resolve --to text", stdin=SIMPLE).out.strip() == REWRITTEN


def test_an_output_prefix_keeps_a_records_own_clusters(small):
    line = json.dumps({"text": SIMPLE, "clusters": [[[25, 32]]]})
    [record] = small("resolve --from jsonl --output-prefix P --details --rewrite", stdin=line).records
    assert (record["clusters"], record["Pclusters"]) == ([[[25, 32]]], CLUSTERS)
    assert record.keys() >= {"Pmentions", "Presolved_text"}


def test_a_records_key_is_a_hint(small):
    line = json.dumps({"text": SIMPLE, "cannot_link": CLUSTERS})
    assert small("resolve --from jsonl", stdin=line).records[0]["clusters"] == []


def test_each_command_takes_the_flags_for_reading_and_for_the_model(command, small, odd_table):
    [record] = small(f"resolve odd.dat --to jsonl {READING} {MODEL}").records
    assert (record["by"], record["clusters"]) == ("Zoë", CLUSTERS)
    assert json.loads(small(f"evaluate odd.dat --json --workers 2 {READING} {MODEL}").out)["conll"] == 1
    assert json.loads(command(f"score odd.dat odd.dat --json {READING}").out)["conll"] == 1
    assert "Okafor" in small(f"view odd.dat {READING} {MODEL}").out
    command(f"convert odd.dat -o out.dat --to jsonl {READING}")
    assert load("out.dat")["clusters"] == CLUSTERS


def test_view(command, small):
    command("view -o page.html", stdin=SIMPLE)
    assert "Okafor" in Path("page.html").read_text(encoding="utf-8")
    small("view array.json -o first.html --max-documents 1")
    page = Path("first.html").read_text(encoding="utf-8")
    assert "goat" in page and "drum" not in page
    assert small("view farm.conllu --no-gold").out != small("view farm.conllu").out


@pytest.mark.parametrize(
    "ending", ["jsonl.zst", "ndjson.gz", "jsonlines.bz2", "json.xz", "csv", "tsv", "parquet", "conll"]
)
def test_convert_keeps_tokens_id_and_clusters(command, ending):
    if ending == "parquet":
        pytest.importorskip("pyarrow")
    command(f"convert farm.conllu -o out.{ending}")
    [document] = fastcoref.read(f"out.{ending}")
    assert (document.id, document.sentences) == ("farm", [["Anna", "fed", "her", "goat", "."]])
    assert document.clusters == [[(0, 1), (2, 3)], [(2, 4)]]


def test_score_and_evaluate(command, small):
    command("convert farm.conll -o key.conllu")
    small("resolve key.conllu -o response.conllu")
    assert "MUC" in command("score key.conllu response.conllu --match head --no-singletons").out
    scores = json.loads(command("score key.conllu response.conllu --match exact --singletons --json").out)
    assert all(scores[name].keys() >= {"recall", "precision", "f1"} for name in METRICS)
    assert "settings" in scores and scores["muc"]["f1"] == 1 > scores["conll"]
    # An empty node is a mention that no resolver can find.
    save("trees.conllu", re.sub(r"(?m)^2\.1\t.*\n", "", Path("farm.conllu").read_text()))
    flags = "--gold-mentions --syntax given --match head --no-singletons --json"
    assert json.loads(command(f"evaluate trees.conllu {flags}").out)["conll"] == 1
    errors = json.loads(small("evaluate dev.jsonl --errors --json").out)
    assert errors.keys() >= {"conll", "stages", "kinds", "genres"}


def test_gap_has_its_own_measures(command):
    scores = json.loads(command("evaluate gap.tsv --json").out)
    assert scores.keys() >= {"overall", "masculine", "feminine", "bias", "settings"}
    assert scores["feminine"]["f1"] == 1


def test_a_gazetteer_is_built_from_a_dump(command):
    Path("titles-in-ns0.gz").write_bytes(gzip.compress(b"page_title\nRoad_bicycle\n"))
    command("gazetteer build titles-in-ns0.gz -o wikipedia.gazetteer")
    assert command("resolve --gazetteer wikipedia.gazetteer", stdin=SIMPLE).records[0]["clusters"] == CLUSTERS


def test_train(command, small_model):
    flags = "--related gap.tsv --no-singletons --objective ranking --seed 3 --gazetteer titles.gazetteer"
    done = command(f"train train.jsonl --dev dev.jsonl -o my.model --quiet {flags}", "--base", small_model)
    assert done.out == ""
    assert fastcoref.load("my.model").info["metadata"]["training"]["seed"] == 3
    assert command("resolve --model my.model", stdin=SIMPLE).records[0]["clusters"] == CLUSTERS


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("train", "--treebank --lexicons --wordnet --names --unlabelled --distil --cache --singletons"),
        ("train", "structured paper"),
        ("resolve", "--engine ray --address"),
    ],
)
def test_what_is_too_slow_to_run_is_still_offered(command, name, words):
    assert set(re.findall(r"[\w-]+", command(f"{name} --help").out)) >= set(words.split())


@pytest.fixture
def corpus():
    save("corpus/2024/a.txt", SIMPLE)
    save("corpus/b.jsonl", json.dumps({"text": SIMPLE}) + "\n")


def outputs(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).glob("**/[ab].jsonl"))


def test_a_folder_is_resolved_and_resumed(small, corpus):
    small("resolve corpus/ -o out/ --summary run.json")
    assert load("out/2024/a.jsonl")["clusters"] == load("out/b.jsonl")["clusters"] == CLUSTERS
    summary = load("run.json")
    expected = {"status": "done", "error": None, "resolved": 2, "failed": 0, "failures": []}
    assert summary.items() >= expected.items() and summary.keys() >= {"ignored", "seconds"}
    assert summary["files"].items() >= {"total": 2, "finished": 2, "skipped": 0, "unfinished": 0}.items()
    assert json.loads(small("resolve corpus/ -o out/ --summary -").out)["files"]["skipped"] == 2


def test_globs_and_shards(small, corpus):
    small("resolve corpus/ -o named/ --glob *.txt")
    small("resolve corpus/ -o below/ --glob 2024/**/a*")
    assert outputs("named") == outputs("below") == ["2024/a.jsonl"]
    small("resolve corpus/ -o out/ --shard 2/2")
    assert outputs("out") == ["b.jsonl"]


def test_bad_records(small):
    save("a.jsonl", f'{{"text": "{SIMPLE}"}}\n{{"text": 3}}\n')
    assert "a.jsonl, line 2" in small("resolve a.jsonl -o out.jsonl", status=1).err
    assert load("out.jsonl")["clusters"] == CLUSTERS
    reject = load("out.jsonl.rejects")
    assert (reject["file"], reject["line"], reject["record"]) == ("a.jsonl", 2, '{"text": 3}\n')
    assert "must be a string" in reject["error"]
    small("resolve a.jsonl -o stopped.jsonl --max-errors 0 --rejects bad.jsonl --summary run.json", status=1)
    assert (load("bad.jsonl"), load("run.json")["status"]) == (reject, "stopped")
    assert not Path("stopped.jsonl").exists()
