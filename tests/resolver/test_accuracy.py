"""The shipped models keep their published accuracy."""

import json
from itertools import permutations, product

import pytest

import fastcoref


@pytest.mark.parametrize(
    ("model", "least"),
    [("ontogum-large", 0.67), ("ontogum", 0.655), ("ontogum-small", 0.65), ("ontogum-sparse", 0.61)],
)
def test_ontogum_dev(model, least, data):
    key, resolver = data / "benchmark" / "ontogum-dev.jsonl", fastcoref.load(model)
    assert fastcoref.score(key, resolver.resolve_many(fastcoref.read(key)))["conll"] >= least


def test_copa_on_ontogum_dev(data):
    key, copa = data / "benchmark" / "ontogum-dev.jsonl", fastcoref.load(method="copa")
    assert fastcoref.score(key, copa.resolve_many(fastcoref.read(key)))["conll"] >= 0.57


@pytest.mark.parametrize(
    ("model", "least"),
    [("ontogum-large", 0.76), ("ontogum", 0.74), ("ontogum-small", 0.725), ("ontogum-sparse", 0.70)],
)
def test_gap_validation(model, least, run, data):
    key = str(data / "gap" / "gap-validation.tsv")
    scores = json.loads(run("evaluate", key, "--model", model, "--json").out)
    assert scores["overall"]["f1"] >= least
    assert scores["feminine"]["f1"] >= 0.93 * scores["masculine"]["f1"]


def test_the_users_cases_from_raw_text(resolver, unfetched):
    cases = [json.loads(line) for line in unfetched("user-cases.jsonl").read_text("utf-8").splitlines()]
    found = {case["id"]: resolver.resolve(case["text"]).to_dict()["clusters"] for case in cases}
    assert found == {case["id"]: sorted(case["clusters"]) for case in cases}


MEN, WOMEN = ["Mr. Lind", "Tom Reed", "Peter", "Mr. Osei"], ["Mrs. Varga", "Anna Holt", "Maria", "Miss Quinn"]
PEOPLE = [*((man, "he") for man in MEN), *((woman, "she") for woman in WOMEN)]
THINGS = ["a piñata", "a vase", "an old chair", "a café table", "a mirror"]
JOBS = ["cook", "nurse", "pilot", "teacher", "lawyer"]
# For each kind of text, many of them, with their clusters.
KINDS = {
    "an empty it": [
        (f"It was {weather}, and it {verb} that the {thing} was shut.", [])
        for weather, verb, thing in product(
            ["snowing", "raining"], ["seemed", "appeared"], ["road", "shop", "port"]
        )
    ],
    "a person and a thing": [
        (f"{name} bought {thing}. {pronoun.title()} broke it.", [[name, pronoun.title()], [thing, "it"]])
        for (name, pronoun), thing in product(PEOPLE, THINGS)
    ],
    "a quotation's speaker": [
        (f'"I am cold," {verb} {name}.', [["I", name]])
        for (name, _), verb in product(PEOPLE, ["whispered", "said", "shouted"])
    ],
    "a pronoun before its name": [
        (f"When {pronoun} {verb}, {name} called a taxi.", [[pronoun, name]])
        for (name, pronoun), verb in product(PEOPLE, ["woke", "arrived", "finished"])
    ],
    "namesakes": [
        (f"{first} {one} met {first} {other}.", [])
        for first in ["Anna", "Tom", "Maria"]
        for one, other in permutations(["Lind", "Varga", "Holt"], 2)
    ],
    "a new subject": [
        (
            f"A {one} came in. She sat down. A {other} came later. She stood.",
            [[f"A {one}", "She"], [f"A {other}", "She"]],
        )
        for one, other in permutations(JOBS, 2)
    ],
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_share_of_each_kind_that_comes_out_right(resolver, kind):
    right = [
        [[mention.text for mention in cluster.mentions] for cluster in resolver.resolve(text).clusters]
        == expected
        for text, expected in KINDS[kind]
    ]
    assert sum(right) >= 0.8 * len(right)
