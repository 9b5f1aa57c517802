"""The shipped models keep their published accuracy."""

import json

import pytest

import fastcoref


def test_the_default_model_on_ontogum_dev(resolver, data):
    key = data / "benchmark" / "ontogum-dev.jsonl"
    assert fastcoref.score(key, resolver.resolve_many(fastcoref.read(key)))["conll"] >= 0.61


def test_copa_on_ontogum_dev(data):
    key, copa = data / "benchmark" / "ontogum-dev.jsonl", fastcoref.load(method="copa")
    assert fastcoref.score(key, copa.resolve_many(fastcoref.read(key)))["conll"] >= 0.55


def test_gap_validation(run, data):
    scores = json.loads(run("evaluate", str(data / "gap" / "gap-validation.tsv"), "--json").out)
    assert scores["overall"]["f1"] >= 0.62
    assert scores["feminine"]["f1"] >= 0.93 * scores["masculine"]["f1"]


def test_the_users_cases_from_raw_text(resolver, data):
    cases = [json.loads(line) for line in (data / "user-cases.jsonl").read_text("utf-8").splitlines()]
    found = {case["id"]: resolver.resolve(case["text"]).to_dict()["clusters"] for case in cases}
    assert found == {case["id"]: sorted(case["clusters"]) for case in cases}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was snowing, and it seemed that the road was shut.", []),
        ("Mr. Lind bought a piñata. He broke it.", [["Mr. Lind", "He"], ["a piñata", "it"]]),
        ('"I am cold," whispered Tom Reed.', [["I", "Tom Reed"]]),
        ("When he woke, Mr. Reed called a taxi.", [["he", "Mr. Reed"]]),
        ("Anna Lind met Anna Varga.", []),
        (
            "A cook came in. She sat down. A nurse came later. She stood.",
            [["A cook", "She"], ["A nurse", "She"]],
        ),
    ],
)
def test_other_cases_of_the_same_kinds(resolver, text, expected):
    clusters = resolver.resolve(text).clusters
    assert [[mention.text for mention in cluster.mentions] for cluster in clusters] == expected
