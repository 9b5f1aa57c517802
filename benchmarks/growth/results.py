"""Rows for `Resolution`, `Cluster` and `Mention`."""

import copy
import pickle
from functools import partial
from operator import attrgetter

import fastcoref
from benchmarks.growth import shapes
from benchmarks.growth.rows import FOUND, on, resolved
from benchmarks.growth.shapes import (
    annotated,
    many_entities,
    name,
    one_entity,
    prose,
    share_linked,
)
from fastcoref import Resolution


def squeezed(words):
    return "".join("".join(words).split())


def n_mentions(result):
    return sum(map(len, result.spans()))


ATTRIBUTES = [name for name in dir(fastcoref.Mention) if not name.startswith("_")]


def every_attribute(result):
    attributes = attrgetter(*ATTRIBUTES)
    return [
        (cluster.id, (own.start, own.end), cluster.main.text, cluster.entity_type, attributes(own))
        for cluster in result.clusters
        for own in cluster.mentions
    ]


def numbered(result):
    return [(number, span) for number, cluster in enumerate(result.spans()) for span in cluster]


def is_rewritten(result, answer):
    text, replacements = answer
    in_place = all(text[own.new_start : own.new_end] == own.text for own in replacements)
    return in_place and len(text) == len(result.text) + sum(
        len(own.text) - len(own.mention.text) for own in replacements
    )


# The call, and a check that takes the result and the answer.
READINGS = {
    "text, tokens, sentences": (
        lambda result: (result.text, result.tokens, result.sentences),
        lambda _, answer: squeezed(answer[0]) == squeezed(answer[1]) == squeezed(map("".join, answer[2])),
    ),
    "spans, token_spans": (
        lambda result: (result.spans(), result.token_spans()),
        lambda result, answer: (
            share_linked(result.document.clusters, answer[0]) >= FOUND
            and [*map(len, answer[0])] == [*map(len, answer[1])]
        ),
    ),
    f"clusters, main, entity_type, {', '.join(ATTRIBUTES)}": (
        every_attribute,
        lambda result, rows: [row[:2] for row in rows] == numbered(result),
    ),
    "rewrite, replacements": (
        lambda result: (result.rewrite(nominals=True), result.replacements(nominals=True)),
        is_rewritten,
    ),
    "passage, passages": (
        lambda result: [*result.passages(50), result.passage(0, len(result.text))],
        lambda result, answer: answer[-2].end == len(result.text.rstrip()) <= answer[-1].end,
    ),
    "to_document": (Resolution.to_document, lambda result, document: document.clusters == result.spans()),
    "to_records": (
        Resolution.to_records,
        lambda result, rows: (
            [(row["cluster"], (row["start"], row["end"])) for row in rows] == numbered(result)
        ),
    ),
    "to_dict": (
        lambda result: result.to_dict(True),
        lambda result, own: len(own["mentions"]) == n_mentions(result),
    ),
    "to_html": (Resolution.to_html, lambda result, page: result.clusters[-1].main.text in page),
    "pickle": (
        lambda result: pickle.loads(pickle.dumps(result)),
        lambda result, own: own.spans() == result.spans(),
    ),
}


def reading(call, check, shape, n):
    result = resolved(shape, n)
    return partial(call, copy.copy(result)), partial(check, result)  # a copy has computed nothing yet


for calls, (call, check) in READINGS.items():
    on(shapes.RESULT_SHAPES, calls)(partial(reading, call, check))


def renaming(result):
    return result.rename({own: f"P{own.id}" for own in result.clusters}).text


def plurals(n):
    return annotated("{Mrs. N|a#} met Tom. Both were late.\n\n", n)


def found_in(attribute, shape, n):
    result = copy.copy(resolved(shape, n))
    return partial(getattr, result, attribute), lambda found: len(found) >= FOUND * n


def names_of(result):
    return [own.name in own.aliases for own in result.clusters]


on([prose, one_entity], "name", "aliases")(partial(reading, names_of, lambda _, named: any(named)))
on([shapes.quotations], "quotations")(partial(found_in, "quotations"))
on([plurals], "split_antecedents")(partial(found_in, "split_antecedents"))
on([shapes.quotations], "rename")(partial(reading, renaming, lambda _, text: "said P1." in text))
on([many_entities], "entities")(
    partial(
        reading,
        lambda own: fastcoref.entities([own]),
        lambda own, rows: len(rows) >= FOUND * own.text.count("van"),
    )
)


def namesakes(n):
    return annotated("{Anna N|a#} came. ", n)


@on([namesakes], "rename: by names", size=100)
def _(shape, n):
    names = {f"Anna {name(i)}": f"P{i}" for i in range(n)}
    expected = "".join(f"P{i} came. " for i in range(n))
    return partial(copy.copy(resolved(shape, n)).rename, names), lambda own: own.text == expected


@on([one_entity], "passages: a size that grows with the text", size=100)
def _(shape, n):
    result = copy.copy(resolved(shape, n))
    return partial(result.passages, 4 * n, spare=False), lambda own: own[-1].end == len(result.text.rstrip())


def open_bracket(n):
    return annotated('"Yes," said {Mrs. N|a#}, and {she|a#} left. ', n, "Then x<y. ")


on([open_bracket], "rewrite, replacements")(partial(reading, *READINGS["rewrite, replacements"]))


@on(shapes.RESULT_SHAPES, "from_dict")
def _(shape, n):
    result = resolved(shape, n)
    return partial(
        Resolution.from_dict, result.to_dict(True)
    ), lambda own: own.to_records() == result.to_records()


@on([prose, one_entity, many_entities], "explain", short=False)
def _(shape, n):
    result = copy.copy(resolved(shape, n, "copa"))
    return lambda: list(map(result.explain, result.clusters)), lambda evidence: evidence and all(evidence)
