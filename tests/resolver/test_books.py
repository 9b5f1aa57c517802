"""Whole novels as single documents: names link at any distance, and errors do not snowball."""

import itertools
import sys
from collections import Counter

import pytest
from support.manual import ROOT

import fastcoref

# For each novel, people who must stay apart, each of whom must have most of their mentions in one cluster.
CASTS = {
    "1342_pride_and_prejudice": [
        *("Elizabeth", "Jane", "Lydia", "Kitty", "Charlotte", "Mr. Bennet", "Mrs. Bennet", "Mr. Darcy"),
        *("Miss Darcy", "Mr. Bingley", "Miss Bingley", "Mr. Collins", "Wickham", "Lady Catherine"),
        *("Mr. Gardiner", "Mrs. Gardiner"),
    ],
    "766_david_copperfield": [
        *("Mr. Micawber", "Mrs. Micawber", "Mr. Murdstone", "Miss Murdstone", "Agnes", "Dora", "Traddles"),
        *("Steerforth", "Uriah", "Mr. Dick", "Mr. Peggotty", "Mr. Wickfield"),
    ],
    "2489_moby_dick": ["Ahab", "Starbuck", "Stubb", "Flask", "Tashtego", "Bildad", "Peleg"],
    "76_adventures_of_huckleberry_finn": ["Jim", "Tom", "Miss Watson", "Mary Jane"],
    "11_alices_adventures_in_wonderland": ["Alice", "Queen", "King", "Duchess", "Hatter", "Gryphon"],
}


@pytest.mark.parametrize("novel", CASTS)
def test_characters_stay_whole_and_apart(resolver, data, novel):
    result = resolver.resolve(fastcoref.read_text(data / "litbank" / "original" / f"{novel}.txt"))
    clusters = {name: Counter() for name in CASTS[novel]}
    for row in result.to_records():
        name = " ".join(result.text[row["head_start"] : row["head_end"]].split())
        if name in clusters and row["kind"] == "name":
            clusters[name][row["cluster"]] += 1
    shares = {name: max(counts.values()) / counts.total() for name, counts in clusters.items()}
    assert {name: share for name, share in shares.items() if share < 0.9} == {}
    pairs = itertools.combinations(clusters, 2)
    assert [(one, other) for one, other in pairs if clusters[one].keys() & clusters[other].keys()] == []


def test_the_largest_clusters_are_distinct_characters(resolver, data, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT / "benchmarks")])
    from characters import figures

    assert {novel: own for novel, own in figures(resolver, data).items() if own.n_distinct < 18} == {}


def test_a_stray_name_does_not_become_the_main_one():
    text = "Tom left. " * 20 + "Old Mars Tom left."
    clusters = [[[start, start + 3] for start in range(0, 200, 10)] + [[200, 212]]]
    assert fastcoref.Resolution.from_dict({"text": text, "clusters": clusters}).clusters[0].main.text == "Tom"


def test_a_name_links_across_fifty_thousand_sentences(resolver):
    filler = "Rain fell. Birds sang. Nobody came. Days passed. " * 12_500
    text = f"Ada Okafor left the island. {filler}Then Ada Okafor came home."
    result = resolver.resolve(text)
    [(first, last)] = [cluster.mentions for cluster in result.clusters if cluster.main.text == "Ada Okafor"]
    assert last.sentence - first.sentence > 50_000
