"""Rows for a resolver's calls and methods."""

from functools import partial

import fastcoref
from benchmarks.growth import shapes
from benchmarks.growth.rows import FOUND, add, finds, load, new_folder, on, resolved
from benchmarks.growth.shapes import (
    name,
    one_entity,
    prose,
    share_linked,
)
from fastcoref import Document
from fastcoref._document import Syntax
from fastcoref._engine.model import METHODS
from fastcoref._store.gazetteer import build_gazetteer


def resolving(options, shape, n):
    document, resolver = shape(n), load(**options)

    def detects(result):
        return share_linked(document.clusters, [[span for own in result.spans() for span in own]]) >= FOUND

    # As published, COPA cuts a large entity into pieces and knows no speakers.
    links = options.get("method") not in ("mentions", "copa-paper")
    return partial(resolver.resolve, document.text), finds(document) if links else detects


for method in METHODS:
    has_own_stages = method not in ("pipeline", "mentions")
    on(
        shapes.TEXT_SHAPES if has_own_stages else [prose, one_entity],
        f"resolve: {method}",
        short=method == "joint",
    )(partial(resolving, {"method": method}))
for option, value in {"model": "gum", "link_threshold": 0.01}.items():
    on([prose, one_entity], f"resolve: {option}={value}", short=False)(partial(resolving, {option: value}))
on([prose, one_entity], "resolve: solver=cbc", size=40, short=False)(partial(resolving, {"solver": "cbc"}))


@on([prose, shapes.no_stops], "resolve_tokens")
def _(shape, n):
    text = resolved(shape, n)
    sentences = text.sentences if shape is prose else [text.tokens]
    return partial(
        load().resolve_tokens, sentences
    ), lambda own: share_linked(text.token_spans(), own.token_spans()) >= FOUND


def many(workers, n):
    texts = [f"Mrs. {name(i)} sold her van." for i in range(n)]
    return (
        lambda: [result.spans() for result in load().resolve_many(texts, workers=workers)],
        lambda answers: len(answers) == n and answers.count([[(0, 16), (22, 25)]]) >= FOUND * n,
    )


for workers in (1, 2):
    add(f"resolve_many: workers={workers}", "short texts", partial(many, workers))


def in_a_column(n):
    texts = [f"Mrs. Okafor repaired her bicycle on day {day}." for day in range(n)]
    found = [[{"start": 0, "end": 11}, {"start": 21, "end": 24}]]
    return (
        lambda: load().resolve_column(texts),
        lambda table: table["clusters"].to_pylist().count(found) >= FOUND * n,
    )


def in_a_chat(n):
    turns = ["Who was Marie Curie?", "Marie Curie was a physicist."] * n + ["Where did she study?"]
    messages = [{"role": ("user", "assistant")[at % 2], "content": own} for at, own in enumerate(turns)]
    return lambda: load().follow_up(messages), lambda passage: "Curie" in passage.resolved_text


add("resolve_column", "short texts", in_a_column)
add("follow_up", "a long chat", in_a_chat)


@on([prose, one_entity], "resolve_many: gold_mentions")
def _(shape, n):
    document = shape(n)
    return lambda: next(load().resolve_many([document], gold_mentions=True)), finds(document)


def given_tree(is_deep, n):
    """ "the son of" n times, each under the one before or all under the first, and then n commas."""
    heads = [(i + 1, max(i - 3, 1) if is_deep else 1, min(i + 2, 3 * n - 2))[i % 3] for i in range(3 * n)]
    labels = ["det", "root", "case", *["det", "nmod", "case"] * (n - 1), *["punct"] * n]
    syntax = Syntax(["DT", "NN", "IN"] * n + [","] * n, heads + [3 * n - 2] * n, labels)
    document = Document(sentences=[["the", "son", "of"] * n + [","] * n], syntax=syntax)
    resolver = load("gum", method="mentions")
    return lambda: next(resolver.resolve_many([document], syntax="given")), lambda own: len(own.spans()) > 0


add("resolve_many: syntax=given", "one deep tree", partial(given_tree, True), 3000)
add("resolve_many: syntax=given", "one flat tree", partial(given_tree, False), 3000)


def loading(n):
    folder = new_folder()
    (folder / "titles.txt").write_text("".join(f"The {name(i)} Affair\n" for i in range(n)))
    build_gazetteer(folder / "titles.txt", folder / "titles")
    return lambda: fastcoref.load(gazetteer=folder / "titles").info, lambda info: info["gazetteer"].endswith(
        "titles"
    )


add("load, info", "a gazetteer", loading, 5000)
