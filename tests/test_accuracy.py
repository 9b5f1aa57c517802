"""The shipped models keep their published accuracy."""

import fastcoref


def test_the_default_model_on_ontogum_dev(resolver, data):
    key = data / "benchmark" / "ontogum-dev.jsonl"
    assert fastcoref.score(key, resolver.resolve_many(fastcoref.read(key)))["conll"] >= 0.55


def test_copa_on_ontogum_dev(data):
    key, copa = data / "benchmark" / "ontogum-dev.jsonl", fastcoref.load(method="copa")
    assert fastcoref.score(key, copa.resolve_many(fastcoref.read(key)))["conll"] >= 0.53
