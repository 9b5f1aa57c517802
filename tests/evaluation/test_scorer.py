import json
import random
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from fastcoref._document import Document, Syntax
from fastcoref.errors import InputError, UsageError
from fastcoref.evaluation import _assignment, score
from fastcoref.evaluation._bootstrap import table_of, total_of
from fastcoref.evaluation._metrics import count_document, count_with_repeats

WORDS = [["The", "old", "baker", "said", "he", "sold", "his", "van", "."]]


def tokens(clusters, **rest):
    return Document(sentences=WORDS, clusters=clusters, **rest)


@pytest.mark.parametrize(("scorer", "count"), [("conll", 36), ("corefud", 80)])
def test_agrees_with_the_official_scorers(unfetched, scorer, count):
    folder = unfetched("scorer-cases") / scorer
    rows = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
    assert len(rows) == count
    for row in rows:
        key, response = folder / row.pop("key"), folder / row.pop("response")
        scores = score(key, response, match=row.pop("match", "exact"), singletons=row.pop("singletons", True))
        for metric, expected in row.items():
            found = {name: scores[metric][name] for name in expected}
            assert found == pytest.approx(expected, abs=1e-6), (response.name, metric, scores["settings"])


def test_scores_xrenner_as_the_reference_scorer_does(data, unfetched):
    scores = score(data / "benchmark/ontogum-dev.jsonl", unfetched("benchmark/xrenner-dev.jsonl"))
    assert round(100 * scores["conll"], 2) == 52.51


def test_gaps_and_empty_nodes_are_part_of_a_mention(unfetched):
    folder = unfetched("scorer-cases/corefud/odd-mentions")
    whole, gapped = folder / "TC-NCMA.key", folder / "TC-NCMB.key"
    assert score(whole, gapped)["mentions"]["recall"] == pytest.approx(4 / 5)
    assert score(whole, gapped, match="head")["conll"] == 1
    for match in ("exact", "head"):
        scores = score(folder / "TC-ZA.key", folder / "TC-ZA.key", match=match)
        assert (scores["conll"], scores["settings"]["key_mentions"]) == (1, 6)


def grouped(labels):
    return [[mention for mention in labels if labels[mention] == label] for label in set(labels.values())]


labellings = st.dictionaries(st.integers(0, 11), st.integers(0, 4))


@given(labellings, labellings)
def test_ceaf_and_blanc_agree_with_brute_force(key, response):
    counts = count_document(grouped(key), grouped(response))
    ours, theirs = ([{m for m in side if side[m] == n} for n in range(5)] for side in (key, response))
    pairings = [[(k, r) for k, r in zip(ours, order, strict=True) if k & r] for order in permutations(theirs)]
    assert counts.ceafm.recalled == max(sum(len(k & r) for k, r in pairs) for pairs in pairings)
    assert counts.ceafe.recalled == pytest.approx(
        max(sum(2 * len(k & r) / (len(k) + len(r)) for k, r in pairs) for pairs in pairings)
    )
    pairs = combinations(key.keys() & response.keys(), 2)
    linked = [(key[a] == key[b], response[a] == response[b]) for a, b in pairs]
    assert counts.links.recalled == linked.count((True, True))
    assert counts.non_links.recalled == linked.count((False, False))


@given(labellings, labellings)
def test_counts_add_as_vectors_and_the_short_count_agrees(key, response):
    a, b = count_document(grouped(key), grouped(response)), count_document(grouped(response), grouped(key))
    assert total_of(table_of([a, b]).sum(-1)) == a + b
    assert count_document(grouped(key), grouped(response), conll_only=True).conll == a.conll


def scipys_best_total(gains):
    table = np.zeros(np.max(list(gains), axis=0) + 1)
    table[tuple(np.transpose(list(gains)))] = list(gains.values())
    return table[linear_sum_assignment(table, maximize=True)].sum()


def test_a_large_pairing_is_as_good_as_scipys():
    rng = random.Random(1)
    gains = {(rng.randrange(300), rng.randrange(250)): rng.random() for _ in range(900)}
    assert sum(map(gains.get, _assignment.best_pairing(gains))) == pytest.approx(scipys_best_total(gains))


@given(st.dictionaries(st.tuples(st.integers(0, 7), st.integers(0, 7)), st.integers(1, 3), min_size=1))
def test_the_pairing_is_optimal_among_ties(gains):
    pairs = _assignment.best_pairing(gains)
    assert len({row for row, _ in pairs}) == len({column for _, column in pairs}) == len(pairs)
    assert sum(map(gains.get, pairs)) == scipys_best_total(gains)


def test_pairing_one_long_chain_takes_linear_work(monkeypatch):
    steps, pop = [], _assignment.heappop
    monkeypatch.setattr(_assignment, "heappop", lambda heap: steps.append(1) or pop(heap))
    gains = {(row, column): 0.5 for row in range(3000) for column in (row, row + 1) if column < 2999}
    assert len(_assignment.best_pairing(gains)) == 2999
    assert len(steps) < 5 * len(gains)


repeating = st.lists(st.lists(st.integers(0, 6), min_size=1, max_size=4), max_size=4)


@given(repeating, repeating)
def test_repeated_mentions_count_by_the_reference_scorers_rules(key, given):
    counts = count_with_repeats(key, given)
    owner = {mention: cluster for cluster in key for mention in cluster}
    flat = [(m, n) for n, cluster in enumerate(given) for m in cluster]
    flat = [(m, n) for i, (m, n) in enumerate(flat) if m not in owner or m not in dict(flat[:i])]
    response = [c for n in range(len(given)) if (c := [m for m, own in flat if own == n])]
    found = [(m, c, c[i + 1 :]) for c in response for i, m in enumerate(c) if m in owner]
    links = sum(any(owner.get(other) is owner[m] for other in later) for m, _, later in found)
    assert list(counts.muc[1:]) == [sum(len(c) - 1 for c in key), links, len(flat) - len(response)]
    common = [(sum(other in owner[m] for other in c), len(owner[m]), len(c)) for m, c, _ in found]
    assert counts.bcub.recalled == pytest.approx(sum(n / size for n, size, _ in common))
    assert counts.bcub.correct == pytest.approx(sum(n / size for n, _, size in common))
    padded = response + [[]] * (4 - len(response))
    totals = (
        sum(m in r for k, r in zip(key, order, strict=False) for m in k) for order in permutations(padded)
    )
    assert counts.ceafm.recalled == max(totals)
    for tally, pairs in (
        (counts.links, lambda side: (p for c in side for p in combinations(c, 2))),
        (counts.non_links, lambda side: (p for two in combinations(side, 2) for p in product(*two))),
    ):
        ours, theirs = (set(map(frozenset, pairs(side))) for side in (key, response))
        assert list(tally[1:]) == [len(ours), len(ours & theirs), len(theirs)]


def test_singletons_can_be_left_out():
    key, response = tokens([[(0, 3), (4, 5)], [(6, 8)]]), tokens([[(0, 3), (4, 5)]])
    assert score(key, response)["mentions"]["recall"] == pytest.approx(2 / 3)
    assert score(key, response, singletons=False)["conll"] == 1


def test_heads_come_from_the_trees_where_none_are_annotated():
    syntax = Syntax(["_"] * 9, [2, 2, 3, 3, 5, 3, 7, 5, 3], ["dep"] * 8 + ["punct"])
    key = tokens([[(0, 3), (4, 5)]], syntax=syntax)
    scores = score(key, tokens([[(1, 3), (4, 5)]]), match="head")
    assert (scores["conll"], scores["settings"]["derived_heads"]) == (1, ["trees"])
    assert score(key, tokens([[(0, 2), (4, 5)]]), match="head")["mentions"]["f1"] == 0.5


def test_the_same_span_with_another_head_is_no_match():
    key = tokens([[(0, 3)]], heads={(0, 3): (2, 3)})
    assert score(key, tokens([[(0, 3)]], heads={(0, 3): (1, 2)}), match="head")["mentions"]["f1"] == 0


def test_documents_pair_by_id_and_part():
    key = [tokens([[(0, 3), (4, 5)]], id="a", part=0), tokens([[(4, 5), (6, 7)]], id="a", part=1)]
    assert score(key, key[::-1])["conll"] == 1
    with pytest.raises(InputError, match="response lacks document 'a' part 1"):
        score(key, key[:1])
    with pytest.raises(InputError, match="key lacks document 'a' part 1"):
        score(key[:1], key)


@pytest.mark.parametrize("name", ["a_1", "(a); part 001"])
def test_a_part_may_stand_in_the_id(name):
    key = [tokens([[(0, 3), (4, 5)]], id="a", part=0), tokens([[(4, 5), (6, 7)]], id="a", part=1)]
    response = [tokens(key[1].clusters, id=name), tokens(key[0].clusters, id="a_0")]
    assert score(key, response)["conll"] == score(response, key)["conll"] == 1


GOLD, HALF, WRONG = [[[0, 2], [4, 4]]], [[[0, 2], [6, 6]]], [[[1, 1], [6, 6]]]


@pytest.mark.parametrize(
    ("inherited", "new", "expected"),
    [
        ({}, {"sys_clusters": HALF, "topic_clusters": [3, 7]}, ("sys_clusters", 0.5)),
        ({}, {"sys_clusters": GOLD}, ("clusters", 1)),
        ({"predicted_clusters": WRONG}, {"clusters": HALF}, ("clusters", 0.5)),
        ({"predicted_clusters": WRONG}, {"b_clusters": HALF}, ("b_clusters", 0.5)),
        ({"predicted_clusters": WRONG}, {"clusters": GOLD}, None),
        ({}, {"a_clusters": HALF, "b_clusters": WRONG}, None),
    ],
)
def test_the_responses_own_field_is_scored(run, save, inherited, new, expected):
    record = {"sentences": WORDS, "clusters": GOLD, **inherited}
    files = save("key.jsonl", record), save("response.jsonl", record | new)
    outcome = run("score", *files, "--json")
    if expected is None:
        assert outcome.status == 1 and '_clusters"; choose one with --response-field' in outcome.err
        [scores] = run("score", *files, "--json", "--response-field", next(iter(new))).records
        assert scores["mentions"]["f1"] >= 0.5
    else:
        [scores] = outcome.records
        assert (scores["settings"]["response_field"], scores["mentions"]["f1"]) == expected


def test_one_file_can_hold_the_key_and_the_response(save, tmp_path):
    path = tmp_path / save("a.jsonl", {"sentences": WORDS, "clusters": GOLD, "predicted_clusters": HALF})
    assert score(path, path)["mentions"]["f1"] == 0.5


def test_several_paths_and_folders_are_scored(run, save, tmp_path):
    save("gold/a.jsonl", {"sentences": WORDS, "clusters": GOLD})
    save("gold/sub/b.v4_gold_conll", "#begin document b", "Jo\t(0)", "ran\t-", "#end document")
    save("gold/README.txt", "Two documents.")
    paths = [tmp_path / "gold/a.jsonl", str(tmp_path / "gold/sub/b.v4_gold_conll")]
    assert score(paths, paths)["settings"]["documents"] == 2
    for command in (["evaluate", "gold"], ["score", "gold", "gold"]):
        outcome = run(*command, "--json")
        assert outcome.records[0]["settings"]["documents"] == 2 and "README.txt" in outcome.err


@pytest.mark.parametrize("has_tree", [True, False])
def test_a_name_is_headed_by_its_first_word(resolver, has_tree):
    syntax = Syntax(
        ["NNP", "NNP", "VBD", "PRP$", "NN"], [2, 0, 2, 4, 2], ["nsubj", "flat", "root", "nmod:poss", "obj"]
    )
    key = Document(
        sentences=[["Oona", "Varga", "lost", "her", "kite"]],
        clusters=[[(0, 2), (3, 4)]],
        heads={(0, 2): (0, 1), (3, 4): (3, 4)},
        syntax=syntax if has_tree else None,
    )
    result = resolver.resolve(key)
    assert (
        score(key, result, match="head")["conll"]
        == score(key, result.to_document(), match="head")["conll"]
        == 1
    )


def test_predicted_clusters_are_preferred():
    key = tokens([[(0, 3), (4, 5)]])
    scores = score(key, tokens(key.clusters, fields={"predicted_clusters": [[[0, 2], [6, 6]]]}))
    assert (scores["mentions"]["f1"], scores["settings"]["response_field"]) == (0.5, "predicted_clusters")


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (Document(sentences=[["The", "new"]], clusters=[]), "token 1: the key has 'old'"),
        (Document("The old baker", clusters=[]), "one counts characters"),
        (tokens(None), 'no "clusters"'),
        (tokens([[(4, 40)]]), "outside its 9 tokens"),
        ([], "paired by order"),
    ],
)
def test_refuses_what_cannot_be_compared(response, message):
    with pytest.raises(InputError, match=message):
        score(tokens([]), response)


def test_refuses_an_unknown_match():
    with pytest.raises(UsageError, match="'exact' or 'head'"):
        score(tokens([]), tokens([]), match="partial")


def test_conll_files_may_differ_only_outside_the_keys_mentions(tmp_path):
    def conll(name, *words):
        rows = [f"{number}\t{word}\t{'-' if number else '(0)'}\n" for number, word in enumerate(words)]
        (tmp_path / f"{name}.conll").write_text("".join(rows))
        return tmp_path / f"{name}.conll"

    key = conll("key", "Jo", "ran")
    assert score(key, conll("filler", "Jo", "sat"))["settings"]["differing_tokens"] == 1
    for words in (["Al", "ran"], ["Jo", "ran", "off"]):
        with pytest.raises(InputError, match="differs from the key"):
            score(key, conll("other", *words))
