"""The benchmark kit: comparing responses, their faults, and exporting raw text's clusters."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from support.toy_corpus import toy_corpus

import fastcoref
from fastcoref import Document, InputError
from fastcoref.evaluation import _bootstrap, _comparison

KEY = toy_corpus(6, 0, singletons=True)
A = [replace(own, clusters=own.clusters[: 1 + number % 3]) for number, own in enumerate(KEY)]
B = [
    replace(own, clusters=[own.clusters[0] + own.clusters[number % 2 + 1]]) for number, own in enumerate(KEY)
]


@pytest.mark.parametrize("singletons", [True, False])
def test_compare_agrees_with_a_plain_loop_over_the_scorer(monkeypatch, singletons):
    for module in (_bootstrap, _comparison):
        monkeypatch.setattr(module, "N_SAMPLES", 40)
    random, samples = np.random.default_rng(5), [range(len(KEY))]
    samples += [
        np.repeat(range(len(KEY)), random.multinomial(len(KEY), [1 / len(KEY)] * len(KEY))) for _ in range(40)
    ]
    scores = [
        [
            fastcoref.score([KEY[n] for n in drawn], [side[n] for n in drawn], singletons=singletons)
            for side in (A, B)
        ]
        for drawn in samples
    ]
    report = fastcoref.compare(KEY, A, B, seed=5, singletons=singletons)
    for name in ("conll", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mentions"):
        a, b = np.array(
            [[own[name] if name == "conll" else own[name]["f1"] for own in pair] for pair in scores]
        ).T
        (observed, *others), own = a - b, report.get(name, report)
        assert [own["a"], own["b"], own["difference"]] == pytest.approx([a[0], b[0], observed])
        assert own["interval"] == pytest.approx(np.percentile(others, [2.5, 97.5]))


@pytest.mark.parametrize(("n_documents", "tolerance"), [(2, 1e-9), (6, 1e-9), (11, 0.04)])
def test_p_is_that_of_scipys_exact_permutation_test(n_documents, tolerance):
    n_found = np.random.default_rng(n_documents).integers(1, 11, (2, n_documents))
    key, a, b = (
        [Document(sentences=[["a"] * 10], clusters=[[(n, n + 1) for n in range(found)]]) for found in side]
        for side in ([10] * n_documents, *n_found.tolist())
    )

    def difference(*sides, axis):
        first, second = (2 * own.mean(axis) / (10 + own.mean(axis)) for own in sides)  # F1 of the mentions
        return first - second

    expected = stats.permutation_test(n_found, difference, permutation_type="samples", n_resamples=np.inf)
    assert fastcoref.compare(key, a, b)["mentions"]["p"] == pytest.approx(expected.pvalue, abs=tolerance)


def test_a_file_does_not_differ_from_itself(run):
    fastcoref.write(KEY, "key.jsonl")
    fastcoref.write(A, "a.jsonl")
    report = json.loads(run("compare", "key.jsonl", "a.jsonl", "a.jsonl", "--json", "--match", "head").out)
    assert (report["difference"], report["interval"], report["p"]) == (0, [0, 0], 1)
    assert "CoNLL" in run("compare", "key.jsonl", "key.jsonl", "a.jsonl").out
    assert fastcoref.compare(KEY[0], KEY[0], B[0])["p"] == 1  # one document proves nothing


def test_each_document_gets_its_own_scores(run):
    fastcoref.write(KEY, "key.jsonl")
    fastcoref.write(A, "a.jsonl")
    documents = json.loads(run("score", "key.jsonl", "a.jsonl", "--per-document", "--json").out)["documents"]
    assert [own["conll"] for own in documents] == [
        fastcoref.score(*pair)["conll"] for pair in zip(KEY, A, strict=True)
    ]
    assert len(run("score", "key.jsonl", "a.jsonl", "--per-document").out.split("\n\n")[0].splitlines()) == 7


def test_each_kind_of_fault_is_counted_and_the_losses_add_up(run):
    words = [["The", "cook", "met", "Ann", ".", "He", "liked", "her", ",", "and", "she", "liked", "him", "."]]
    key = Document(sentences=words, clusters=[[(0, 2), (5, 6), (12, 13)], [(3, 4), (7, 8), (10, 11)]])
    fastcoref.write(key, "key.jsonl")
    fastcoref.write(replace(key, clusters=[[(1, 2), (5, 6), (7, 8)], [(3, 4), (10, 11), (6, 7)]]), "a.jsonl")
    report = json.loads(run("score", "key.jsonl", "a.jsonl", "--errors", "--json").out)
    assert [own["count"] for own in report["faults"].values()] == [1] * 5
    assert report["conll"] == pytest.approx(fastcoref.score("key.jsonl", "a.jsonl")["conll"])
    assert report["conll"] + sum(own["loss"] for own in report["faults"].values()) == pytest.approx(1)
    assert report["kinds"]["pronoun"]["loss"] > 0 == report["kinds"]["name"]["loss"]
    assert "wrong merges" in run("score", "key.jsonl", "a.jsonl", "--errors").out
    assert run("view", "key.jsonl", "--response", "a.jsonl", "-o", "page.html").status == 0
    [shown] = json.loads(
        Path("page.html").read_text().partition('application/json">')[2].partition("</script>")[0]
    )["documents"]
    assert len(shown["mentions"]["cluster"]) == 6 and shown["gold"]["wrong_links"]


@pytest.mark.parametrize("ending", [".conll", ".conllu"])
def test_raw_texts_clusters_move_to_the_keys_tokens(run, ending):
    words = [["Ann", "ca", "n't", "find", "-LRB-", "her", "-RRB-", "e-mail", "."]]
    fastcoref.write(Document(sentences=words, id="a", clusters=[[(0, 1), (5, 6)]]), f"key{ending}")
    raw = Document(
        "Ann can't\nfind (her) e-mail.", id="a", clusters=[[(0, 3), (16, 19)], [(21, 22), (23, 27)]]
    )
    fastcoref.write(raw, "raw.jsonl")
    assert run("convert", "raw.jsonl", "--align", f"key{ending}", "-o", f"out{ending}").status == 0
    [aligned] = fastcoref.read(f"out{ending}")
    assert (aligned.sentences, aligned.clusters) == (words, [[(0, 1), (5, 6)], [(7, 8)]])
    assert run("convert", "raw.jsonl", "--align", f"key{ending}", "-o", f"key{ending}").status == 2
    with pytest.raises(InputError, match="only in white space"):
        fastcoref.align(f"key{ending}", replace(raw, text=raw.text.replace("find", "fund")))


def test_an_exported_file_keeps_the_raw_texts_score(resolver, data, tmp_path):
    raw = list(fastcoref.read(data / "benchmark" / "ontogum-dev.jsonl"))[:8]
    keys = [next(fastcoref.read(data / "gum/coref/ontogum/conllu" / f"{own.id}.conllu")) for own in raw]
    results = list(resolver.resolve_many(raw))
    fastcoref.write(fastcoref.align(keys, results), tmp_path / "out.conll")
    exported = fastcoref.score(keys, tmp_path / "out.conll")["conll"]
    assert exported == pytest.approx(fastcoref.score(raw, results)["conll"], abs=0.002)
