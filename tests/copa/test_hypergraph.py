"""COPA's edges and its last step, against brute force over the pairwise relations."""

import random
from itertools import combinations, pairwise

import numpy as np
import pytest
from support.clauses import clause, speech
from support.trees import analysed, noun_phrases, records

from fastcoref._core.copa.consistency import split_clashes
from fastcoref._core.copa.hypergraph import N_CONTEXTS, build_edges
from fastcoref._core.copa.relations import RELATIONS, relations_between
from fastcoref._core.mentions.candidates import Form, Kind

PUBLISHED = {
    "relations": (1 << len(RELATIONS)) - 1,
    "indefinite_anaphors": True,
    "bare_anaphors": True,
    "one_antecedent": False,
    "weak_edges": True,
    "distance_decay": 1.0,
}
WEIGHTS = dict(zip(RELATIONS, np.random.default_rng(0).uniform(0.1, 1, len(RELATIONS)), strict=True))
TABLE = np.repeat([[weight] for weight in WEIGHTS.values()], N_CONTEXTS, axis=1)
PHRASES = (
    *(
        "Anna Varga",
        "Varga",
        "Mr. Varga",
        "Tom",
        "London",
        "the city",
        "Acme Inc.",
        "the company",
        "the teacher",
    ),
    *("a boat", "the boat", "the red boat", "the boats", "the car", "the automobile"),
    *("he", "she", "it", "they", "I", "you", "herself"),
)
POSSESSION = "Anna/NNP/2/nsubj sold/VBD/0/root her/PRP$/4/nmod:poss boat/NN/2/obj"
SEEDS = range(120)


class Graph:
    def __init__(self, found, kept=None, **rules):
        self.found, self.records = found, records(found)
        self.kept = np.ones(len(found), np.uint8) if kept is None else kept
        self.bounds, self.members, relations, self.weights, _ = build_edges(
            found, self.kept, TABLE, PUBLISHED | rules
        )
        groups = [tuple(self.members[start:end].tolist()) for start, end in pairwise(self.bounds)]
        self.edges = list(zip([RELATIONS[number] for number in relations], groups, self.weights, strict=True))
        self.vertices = np.flatnonzero(self.kept).tolist()

    def of(self, relation):
        return sorted(members for name, members, _ in self.edges if name == relation)

    def holds(self, relation, earlier, later):
        return relation in relations_between(self.found, earlier, later)

    def forbids(self, earlier, later):
        (start, end), (other_start, other_end) = (
            self.records[earlier]["extent"],
            self.records[later]["extent"],
        )
        negative = any(name.startswith("N_") for name in relations_between(self.found, earlier, later))
        return negative or (start < other_end and other_start < end)

    def split(self, parts, singletons=True):
        parts = np.array(parts, np.int32)
        return split_clashes(
            self.found, self.kept, parts, self.bounds, self.members, self.weights, singletons
        )


def graph_of(resolver, *sentences, **rules):
    return Graph(noun_phrases(analysed(resolver, *sentences)), **rules)


def random_graph(resolver, seed, **rules):
    """Also the number of sentences between two mentions. The text is too short to fill any window."""
    rng = random.Random(seed)
    sentences = [
        rng.choice(
            [
                clause(rng.choice(PHRASES), rng.choice(["fell", "said"])),
                *[clause(rng.choice(PHRASES), "saw", rng.choice(PHRASES))] * 4,
                speech(rng.choice(["Anna", "Tom", "he"]), rng.choice(["I", "you"])),
                POSSESSION,
            ]
        )
        for _ in range(16)
    ]
    found = noun_phrases(analysed(resolver, *sentences))
    graph = Graph(found, np.array([rng.random() < 0.9 for _ in range(len(found))], np.uint8), **rules)
    ends = np.cumsum([len(sentence.split()) for sentence in sentences])
    sentence_of = np.searchsorted(ends, [record["anchor"] for record in graph.records], side="right")
    return graph, lambda earlier, later: sentence_of[later] - sentence_of[earlier]


@pytest.mark.parametrize(
    ("relation", "reach"),
    [
        *[(name, 2) for name in ("Nprn_Prn", "Speaker12Prn", "ReflexivePrn", "PossPrn", "W_Subject")],
        *[(name, 4) for name in ("GPEIsA", "OrgIsA")],
    ],
)
def test_pair_edges_and_their_weights_agree_with_brute_force(resolver, relation, reach):
    n_edges = 0
    for seed in SEEDS:
        graph, gap = random_graph(resolver, seed, distance_decay=0.5)
        linked = {
            member for name, members, _ in graph.edges if not name.startswith("W_") for member in members
        }
        expected = {}
        for pair in combinations(sorted(linked) if relation == "W_Subject" else graph.vertices, 2):
            if gap(*pair) <= reach and graph.holds(relation, *pair) and not graph.forbids(*pair):
                decay = 1 if graph.records[pair[1]]["kind"] == Kind.KIND_PRONOUN else 0.5
                expected[pair] = WEIGHTS[relation] / (1 + decay * gap(*pair))
        assert {pair: weight for name, pair, weight in graph.edges if name == relation} == pytest.approx(
            expected
        )
        n_edges += len(expected)
    assert n_edges


def test_string_matches_grow_as_by_brute_force(resolver):
    for seed in SEEDS:
        graph, _ = random_graph(resolver, seed)
        grown = []
        for later in graph.vertices:
            for edge in reversed(grown):
                if all(
                    graph.holds("StrMatch_Npron", one, later) and not graph.forbids(one, later)
                    for one in edge
                ):
                    edge.append(later)
                    break
            else:
                grown.append([later])
        assert graph.of("StrMatch_Npron") == [tuple(edge) for edge in grown if len(edge) > 1]


def test_a_head_matches_the_two_nearest_that_allow_it(resolver):
    for seed in SEEDS:
        graph, _ = random_graph(resolver, seed)
        expected = []
        for place, later in enumerate(graph.vertices):
            pairs = [(earlier, later) for earlier in graph.vertices[:place]]
            expected += [
                pair for pair in pairs if graph.holds("HeadMatch", *pair) and not graph.forbids(*pair)
            ][-2:]
        assert graph.of("HeadMatch") == sorted(expected)


@pytest.mark.parametrize("one_antecedent", [False, True])
def test_every_edge_is_attested_and_holds_no_forbidden_pair(resolver, one_antecedent):
    seen = set()
    for seed in SEEDS:
        graph, _ = random_graph(resolver, seed, one_antecedent=one_antecedent)
        linked = {
            member for name, members, _ in graph.edges if not name.startswith("W_") for member in members
        }
        assert set(graph.members.tolist()) == linked <= set(graph.vertices)
        assert len(set(graph.edges)) == len(graph.edges)
        for name, members, _ in graph.edges:
            assert any(graph.holds(name, *pair) for pair in combinations(members, 2))
            assert not any(graph.forbids(*pair) for pair in combinations(members, 2))
            seen.add(name)
    assert seen == {name for name in RELATIONS if not name.startswith("N_")}


def test_a_third_person_pronoun_can_keep_one_antecedent(resolver):
    for seed in SEEDS:
        graph, _ = random_graph(resolver, seed, one_antecedent=True)
        for later in graph.vertices:
            if Form.FORM_HE <= graph.records[later]["form"] <= Form.FORM_THEY:
                assert len({members[0] for name, members, _ in graph.edges if members[-1] == later}) <= 1


def test_indefinite_and_bare_phrases_can_be_barred_as_anaphors(resolver):
    for anaphor, rule in ("a boat", "indefinite_anaphors"), ("boat", "bare_anaphors"):
        assert graph_of(resolver, clause("the boat"), clause(anaphor)).edges
        assert not graph_of(resolver, clause("the boat"), clause(anaphor), **{rule: False}).edges
        assert graph_of(resolver, clause(anaphor), clause("the boat"), **{rule: False}).edges


def test_a_relation_can_be_left_out(resolver):
    def edges_without(relation, *subjects):
        relations = PUBLISHED["relations"] ^ 1 << RELATIONS.index(relation)
        return {name for name, _, _ in graph_of(resolver, *map(clause, subjects), relations=relations).edges}

    assert edges_without("StrMatch_Npron", "Tom", "Tom") == {"HeadMatch", "W_Subject"}
    assert edges_without("N_Number", "the uncle", "she") == set()
    assert edges_without("N_Gender", "the uncle", "she") == {"Nprn_Prn", "W_Subject"}


def test_names_that_share_two_words_get_one_alias_edge(resolver):
    assert graph_of(resolver, clause("Anna Maria Varga"), clause("Anna Varga")).of("Alias") == [(0, 1)]


def test_a_speaker_parsed_as_an_object_is_linked(resolver):
    inverted = "\"/``/3/punct I/PRP/3/nsubj fell/VBD/5/ccomp \"/''/3/punct said/VBD/0/root Anna/NNP/5/obj"
    assert graph_of(resolver, inverted).of("DSPrn") == [(0, 1)]


def test_a_very_long_sentence_hides_no_forbidden_pair(resolver):
    sentence = " ".join(["I/PRP/2/nsubj saw/VBD/0/root", *["me/PRP/2/obl"] * 60, "me/PRP/2/obj"])
    graph = graph_of(resolver, sentence)
    assert graph.forbids(0, 61)
    assert not any({0, 61} <= set(members) for _, members, _ in graph.edges)


def test_the_graph_grows_linearly(resolver):
    passage = [
        clause("Anna", "saw", "the boat"),
        clause("she", "said"),
        speech("Tom"),
        clause("I"),
        POSSESSION,
    ]
    short, long = (len(graph_of(resolver, *passage * copies).members) for copies in (100, 400))
    assert 3.9 < long / short < 4.1


def test_no_cluster_holds_a_clash_and_none_is_split_without_one(resolver):
    def clash(graph, group):
        return any(
            {"N_Gender", "N_Number"} & relations_between(graph.found, *pair)
            for pair in combinations(group, 2)
        )

    n_splits = 0
    for seed in SEEDS:
        graph, _ = random_graph(resolver, seed)
        parts = np.random.default_rng(seed).integers(1 + seed % 2, size=len(graph.found))
        clusters, antecedents = graph.split(parts)
        assert ((clusters >= 0) == graph.kept).all()
        for cluster in set(clusters[graph.vertices]):
            group = np.flatnonzero(clusters == cluster)
            assert not clash(graph, group)
            assert len(set(parts[group])) == 1
        for later in np.flatnonzero(antecedents >= 0):
            assert antecedents[later] < later
            assert clusters[antecedents[later]] == clusters[later]
        for pair in (list(members) for _, members, _ in graph.edges if len(members) == 2):
            if len(set(parts[pair])) < len(set(clusters[pair])):
                assert clash(graph, np.flatnonzero(np.isin(clusters, clusters[pair])))
                n_splits += 1
    assert n_splits


def test_the_stronger_link_wins_a_clash(resolver):
    graph = graph_of(resolver, clause("the teacher"), clause("he"), clause("she"))
    clusters, antecedents = graph.split([0, 0, 0], singletons=False)
    assert (clusters.tolist(), antecedents.tolist()) == ([0, 0, -1], [-1, 0, -1])


def test_a_text_without_mentions_has_no_edges_or_clusters(resolver):
    graph = graph_of(resolver, "go/VB/0/root")
    assert graph.edges == []
    assert [array.tolist() for array in graph.split([])] == [[], []]


@pytest.mark.parametrize(
    ("n_kept", "table", "decay"),
    [
        (1, TABLE, 1.0),
        (2, TABLE[1:], 1.0),
        (2, TABLE[:, 1:].copy(), 1.0),
        (2, -TABLE, 1.0),
        (2, TABLE * np.nan, 1.0),
        (2, TABLE, -1.0),
        (2, TABLE, np.nan),
    ],
)
def test_build_edges_refuses_bad_arguments(resolver, n_kept, table, decay):
    found = noun_phrases(analysed(resolver, clause("Tom"), clause("Tom")))
    with pytest.raises(ValueError, match="must be"):
        build_edges(found, np.ones(n_kept, np.uint8), table, PUBLISHED | {"distance_decay": decay})


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *[("kept", values) for values in ([1, 1], [1, 0, 1])],
        *[("parts", values) for values in ([0, 0], [0, -1, 0], [0, 3, 0])],
        *[("bounds", values) for values in ([], [0, 4], [1, 2, 4], [0, 5, 4], [0, 2, 5], [0, -1, 4])],
        *[
            ("members", values)
            for values in ([0, 1, 1, 3], [-1, 1, 1, 2], [1, 0, 1, 2], [0, 1, 2, 2], [0, 1])
        ],
        *[("weights", values) for values in ([1], [1, np.nan])],
    ],
)
def test_split_clashes_refuses_bad_arrays(resolver, name, values):
    found = noun_phrases(analysed(resolver, *[clause("Tom")] * 3))
    arrays = {
        "kept": np.ones(3, np.uint8),
        "parts": np.zeros(3, np.int32),
        "bounds": np.array([0, 2, 4], np.int32),
        "members": np.array([0, 1, 1, 2], np.int32),
        "weights": np.ones(2),
    }
    assert split_clashes(found, *arrays.values(), False)[0].tolist() == [0, 0, 0]
    arrays[name] = np.array(values, arrays[name].dtype)
    with pytest.raises(ValueError, match=r"must|out of range"):
        split_clashes(found, *arrays.values(), False)
