"""Link confidences, and the threshold on them."""

import itertools
import pickle

import pytest
from support.calibration import calibration, judged_links

import fastcoref
from fastcoref import UsageError


@pytest.fixture(scope="module")
def dev(data):
    return list(fastcoref.read(data / "benchmark" / "ontogum-dev.jsonl"))


def links(result):
    mentions = itertools.chain(*(cluster.mentions for cluster in result.clusters))
    return {(own.head, own.antecedent.head): own.confidence for own in mentions if own.antecedent}


def test_calibration_by_hand():
    measured = calibration([(0.9, True), (0.9, False), (0.2, False), (0.2, False)])
    assert measured == pytest.approx((4, 0.25, (0.8 + 0.4) / 4, (0.01 + 0.81 + 0.08) / 4, 0.1875))


@pytest.mark.parametrize("method", ["joint", "pipeline", "copa"])
def test_confidences_are_calibrated_on_dev(dev, method):
    results = fastcoref.load(method=method).resolve_many(dev)
    measured = calibration(link for own in results for link in judged_links(own, own.document.clusters))
    assert measured.expected_error <= 0.05
    assert measured.brier < 0.8 * measured.base_brier


@pytest.mark.parametrize("method", ["joint", "copa", "mentions"])
def test_exactly_the_links_have_a_confidence(dev, method):
    result = fastcoref.load(method=method).resolve(dev[0])
    mentions = [mention for cluster in result.clusters for mention in cluster.mentions]
    assert mentions
    for mention in mentions:
        assert mention.confidence is None if mention.antecedent is None else 0 <= mention.confidence <= 1


@pytest.mark.parametrize("method", ["joint", "copa"])
def test_a_threshold_cuts_the_weak_links_and_keeps_the_others(dev, method):
    plain = fastcoref.load(method=method)
    strict = pickle.loads(pickle.dumps(fastcoref.load(method=method, link_threshold=0.7)))
    before, after = links(plain.resolve(dev[3])), links(strict.resolve(dev[3]))
    assert 0 < len(after) < len(before)
    assert after == {link: confidence for link, confidence in before.items() if confidence >= 0.7}


def test_a_threshold_trades_recall_for_precision(resolver, dev):
    loose, strict = (
        fastcoref.score(dev, own.resolve_many(dev))["muc"]
        for own in (resolver, fastcoref.load(link_threshold=0.6))
    )
    assert strict["precision"] > loose["precision"] + 0.05
    assert strict["recall"] < loose["recall"]


@pytest.mark.parametrize("threshold", [-0.1, 2, "high", float("nan"), True])
def test_a_threshold_is_a_probability(threshold):
    with pytest.raises(UsageError, match="from 0 to 1"):
        fastcoref.load(link_threshold=threshold)
