"""CPU time of every public call at one size and at ten times that size. It fails if one grows over 13 times.

`python benchmarks/growth.py [PATTERN]` runs the rows that match. It needs spaCy and pyarrow.
"""

import argparse
import copy
import gc
import pickle
import random
import re
import sys
import tempfile
import time
from functools import cache, partial
from itertools import count, pairwise
from operator import attrgetter
from pathlib import Path
from statistics import fmean

import growth_shapes as shapes
import spacy
from growth_shapes import annotated, many_entities, name, one_entity, prose, share_linked
from tables import print_table

import fastcoref
from fastcoref import Document, Resolution
from fastcoref._document import HINTS, Syntax
from fastcoref._engine.model import METHODS
from fastcoref._store.gazetteer import build_gazetteer
from fastcoref.formats._registry import FORMATS
from fastcoref.integrations.fcoref import CorefResult, FCoref
from fastcoref.integrations.spacy import join_docs

LIMIT = 13
SIZE = 250  # sentences, records or hints
ATTEMPTS = 3  # a row over the limit is timed again, since other work on the machine adds to CPU time too
FOUND = 0.8  # the share of the planted links that a right answer has

# Each row is a call's name, a shape's name, and a function from a size to (the call, a check of its answer).
ROWS = []
SCRATCH = tempfile.TemporaryDirectory()
_folders = count()
load = cache(fastcoref.load)


def add(call, shape, prepare, size=SIZE):
    ROWS.append((call, shape, prepare, size))


def on(make_shapes, *calls, size=SIZE):
    """Adds a row for each shape. The function that it decorates takes the shape and a size."""

    def register(prepare):
        for shape in make_shapes:
            add(", ".join(calls), label(shape), partial(prepare, shape), size)

    return register


def label(shape):
    return shape.__name__.replace("_", " ")


def new_folder():
    (folder := Path(SCRATCH.name, str(next(_folders)))).mkdir()
    return folder


def finds(document):
    return lambda result: share_linked(document.clusters, result.spans()) >= FOUND


@cache
def resolved(shape, n, method="joint"):
    return load(method=method).resolve(shape(n))


# Resolver


def resolving(options, shape, n):
    document, resolver = shape(n), load(**options)

    def detects(result):
        return share_linked(document.clusters, [[span for own in result.spans() for span in own]]) >= FOUND

    # As published, COPA cuts a large entity into pieces and knows no speakers.
    links = options.get("method") not in ("mentions", "copa-paper")
    return partial(resolver.resolve, document.text), finds(document) if links else detects


for method in METHODS:
    has_own_stages = method not in ("pipeline", "mentions")
    on(shapes.TEXT_SHAPES if has_own_stages else [prose, one_entity], f"resolve: {method}")(
        partial(resolving, {"method": method})
    )
for option, value in {"model": "gum", "link_threshold": 0.01}.items():
    on([prose, one_entity], f"resolve: {option}={value}")(partial(resolving, {option: value}))
on([prose, one_entity], "resolve: solver=cbc", size=40)(partial(resolving, {"solver": "cbc"}))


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


# Hints


def hinted(document, check=None, **hints):
    return partial(load().resolve, document.text, **hints), check or finds(document)


def turns(n):
    document = annotated("{I|a#} lost {my|a#} way. ", n)
    return hinted(
        document, speakers=[(own[0][0], own[1][1], name(i)) for i, own in enumerate(document.clusters)]
    )


def cast(n, is_in_text):
    document = annotated("{N|a#} opened a shop, and {she|a#} sold it. ", n if is_in_text else 1)
    names = iter(
        [{f"Ab{round}": "male"} | dict.fromkeys(map(name, range(n)), "female") for round in range(3)]
    )
    return lambda: load().resolve(document.text, genders=next(names)), finds(document)


def joined(n, by):
    """n people, whom the hint makes one."""
    document = many_entities(n)
    sides = [name(i) if by == "names" else cluster[0] for i, cluster in enumerate(document.clusters)]
    random.Random(0).shuffle(sides)
    return hinted(document, lambda result: len(result.spans()[0]) >= n, must_link=list(pairwise(sides)))


def hung_on_a_chain(n):
    """n early names, each tied to a random place in one long chain of links."""
    early, late = annotated("{N|a#} left. ", n), one_entity(n)
    shift = len(early.text)
    places = [(start + shift, end + shift) for start, end in late.clusters[0][::3]]
    random.Random(0).shuffle(places)
    pairs = [(cluster[0], place) for cluster, place in zip(early.clusters, places, strict=True)]
    return hinted(Document(early.text + late.text), lambda own: len(own.spans()[0]) >= 2 * n, must_link=pairs)


def parted(n, by):
    document = annotated("{Anna|a} opened a shop, and {she|b} sold {it|c}. ", n)
    names, shes, its = document.clusters
    if by == "name":
        hints = {"cannot_link": [("Anna", she) for she in shes]}
    else:
        hints = {
            "must_link": list(pairwise(names)),
            "cannot_link": list(zip(names, shes + its, strict=False)),
        }
    return hinted(
        document, lambda own: share_linked(list(zip(names, shes, strict=True)), own.spans()) == 0, **hints
    )


@on([prose, one_entity], "mentions")
def _(shape, n):
    document = shape(n)
    return hinted(document, mentions=[span for cluster in document.clusters for span in cluster])


def ignoring(n):
    document = annotated("{Anna|a} sold {her|a} van {XX|b}. ", n)
    kept, ignored = document.clusters
    return hinted(Document(document.text, clusters=[kept]), ignore=ignored)


add("ignore", "a span a sentence", ignoring)
add(
    "markup",
    "Markdown",
    lambda n: hinted(annotated("- {Anna|a} sold *{her|a}* van.\n", n), markup="markdown"),
)
add(
    "markup",
    "HTML",
    lambda n: hinted(annotated("<p>{Anna|a} sold <b>{her|a}</b> van.</p>", n), markup="html"),
)
add("narrator", "one entity", lambda n: hinted(annotated("{I|a} lost {my|a} way. ", n), narrator="Ida"))
add("speakers", "a speaker a turn", turns)
add("genders", "a name a sentence", partial(cast, is_in_text=True))
add("genders", "names that the text lacks", partial(cast, is_in_text=False), 2000)
add("must_link", "a chain of names", partial(joined, by="names"))
add("must_link", "a chain of spans", partial(joined, by="spans"))
add("must_link", "many into one long cluster", hung_on_a_chain)
add("cannot_link", "one name against many spans", partial(parted, by="name"))
add("cannot_link", "with must_link", partial(parted, by="spans"))


# Resolution, Cluster and Mention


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


QUICK = "text, tokens, sentences", "spans, token_spans", "to_document", "pickle"  # timed ten at a time


def reading(call, check, repeats, shape, n):
    result = resolved(shape, n)
    copies = [copy.copy(result) for _ in range(repeats)]  # a copy has computed nothing yet
    return lambda: list(map(call, copies)), lambda answers: check(result, answers[-1])


for calls, (call, check) in READINGS.items():
    on(shapes.RESULT_SHAPES, calls)(partial(reading, call, check, 10 if calls in QUICK else 1))


def renaming(result):
    return result.rename({own: f"P{own.id}" for own in result.clusters}).text


def plurals(n):
    return annotated("{Mrs. N|a#} met Tom. Both were late.\n\n", n)


def found_in(attribute, shape, n):
    result = copy.copy(resolved(shape, n))
    return partial(getattr, result, attribute), lambda found: len(found) >= FOUND * n


def names_of(result):
    return [own.name in own.aliases for own in result.clusters]


on([prose, one_entity], "name", "aliases")(partial(reading, names_of, lambda _, named: any(named), 1))
on([shapes.quotations], "quotations")(partial(found_in, "quotations"))
on([plurals], "split_antecedents")(partial(found_in, "split_antecedents"))
on([shapes.quotations], "rename")(partial(reading, renaming, lambda _, text: "said P1." in text, 1))
on([many_entities], "entities")(
    partial(
        reading,
        lambda own: fastcoref.entities([own]),
        lambda own, rows: len(rows) >= FOUND * own.text.count("van"),
        1,
    )
)


@on(shapes.RESULT_SHAPES, "from_dict")
def _(shape, n):
    result = resolved(shape, n)
    return partial(
        Resolution.from_dict, result.to_dict(True)
    ), lambda own: own.to_records() == result.to_records()


@on([prose, one_entity, many_entities], "explain")
def _(shape, n):
    result = copy.copy(resolved(shape, n, "copa"))
    return lambda: list(map(result.explain, result.clusters)), lambda evidence: evidence and all(evidence)


# Files


def short_documents(n):
    return [annotated(f"{{Mrs. {name(i)}|a}} sold {{her|a}} van.", 1) for i in range(n)]


@cache
def documents_for(format, shape, n):
    results = list(load().resolve_many(shape(n))) if shape is short_documents else [resolved(shape, n)]
    if format == "text":
        return [Document(" ".join(result.text for result in results))]
    if format in ("conll", "conllu"):
        results = [load().resolve_tokens(result.sentences) for result in results]
    return results


def holds(expected, documents):
    def content(item):
        own = item.to_document() if isinstance(item, Resolution) else item
        return own.text, own.sentences, sorted(map(sorted, own.clusters or ()))

    return list(map(content, expected)) == list(map(content, documents))


def writing(format, shape, n):
    documents, path = documents_for(format, shape, n), new_folder() / f"made{FORMATS[format].endings[0]}"
    return partial(fastcoref.write, documents, path), lambda _: holds(documents, fastcoref.read(path))


def reading_back(format, shape, n):
    write, _ = writing(format, shape, n)
    write()
    documents, path = write.args
    return lambda: list(fastcoref.read(path)), partial(holds, documents)


def reading_standoff(save, shape, n):
    document = shape(n)
    path, sizes = save(document, new_folder()), sorted(map(len, document.clusters))
    return lambda: next(fastcoref.read(path)), lambda own: sorted(map(len, own.clusters)) == sizes


def gap(n, writes):
    path = shapes.save_gap(n, new_folder())
    documents, copied = list(fastcoref.read(path)), path.with_name("copy.tsv")
    if writes:
        return partial(fastcoref.write, documents, copied), lambda _: holds(documents, fastcoref.read(copied))
    return lambda: list(
        fastcoref.read(path)
    ), lambda own: [one.clusters for one in own] == [documents[0].clusters] * n


for format in ("text", "jsonl", "json", "csv", "tsv", "parquet", "conll", "conllu"):
    on([one_entity, many_entities, short_documents], f"write: {format}", size=150)(partial(writing, format))
    on([one_entity, many_entities, short_documents], f"read: {format}", size=150)(
        partial(reading_back, format)
    )
for format, save in {
    "ace": shapes.save_ace,
    "brat": shapes.save_brat,
    "webanno": shapes.save_webanno,
}.items():
    on([one_entity, many_entities], f"read: {format}")(partial(reading_standoff, save))
add(
    "read: ace",
    "offsets that drift",
    partial(reading_standoff, partial(shapes.save_ace, drift="  "), many_entities),
    600,  # more names than the re module caches patterns for
)
add("read: gap", "short documents", partial(gap, writes=False))
add("write: gap", "short documents", partial(gap, writes=True))


@on([prose], "read_text", size=10_000)
def _(shape, n):
    text, path = shape(n).text, new_folder() / "made.txt"
    path.write_bytes(text.encode())
    return partial(fastcoref.read_text, path), text.__eq__


@on([many_entities], "Document")
def _(shape, n):
    result = resolved(shape, n)
    spans = result.token_spans()
    return partial(Document, sentences=result.sentences, clusters=spans), lambda own: own.clusters == spans


# Scores and training


def scoring(key_size, response_size, n):
    """Clusters of these sizes, with the response's cut one mention later. MUC has a closed form."""

    def clusters(size, shift):
        cuts = sorted({0, *range(shift, n, size or n), n})
        return [[(9 * i, 9 * i + 3) for i in range(start, end)] for start, end in pairwise(cuts)], set(cuts)

    (key, key_cuts), (response, response_cuts) = clusters(key_size, 0), clusters(response_size, 1)
    recall = (n + 1 - len(key_cuts | response_cuts)) / (n - len(key))
    documents = [Document("Ann ran. " * n, clusters=own) for own in (key, response)]
    return partial(fastcoref.score, *documents), lambda scores: abs(scores["muc"]["recall"] - recall) < 1e-9


add("score", "one chain of clusters", partial(scoring, 2, 2), 4000)
add("score", "a chain of unequal clusters", partial(scoring, 3, 5), 4000)
add("score", "one cluster against many", partial(scoring, None, 2), 4000)
add("score", "one cluster against one", partial(scoring, None, None), 4000)


def scoring_itself(match, shape, n):
    documents = shape(n)
    return partial(fastcoref.score, documents, documents, match=match), lambda scores: scores["conll"] == 1


for match in ("exact", "head"):
    on([prose, short_documents], f"score: match={match}")(partial(scoring_itself, match))


def comparing(n):
    documents = short_documents(n)
    return partial(fastcoref.compare, documents, documents, documents), lambda own: own["difference"] == 0


def aligning(n):
    result = resolved(prose, n)
    key = [Document(sentences=result.sentences)]
    return lambda: list(fastcoref.align(key, [result])), lambda own: own[0].clusters == result.token_spans()


add("compare", "short documents", comparing)
add("align", "prose", aligning)


def training(n):
    documents, path = short_documents(n), new_folder() / "model"
    return partial(
        fastcoref.train, documents, output=path
    ), lambda own: own["training"]["dev_conll"]["joint"] >= FOUND


add("train", "short documents", training, 20)


# Integrations


@cache
def pipeline():
    nlp = spacy.blank("en")
    nlp.add_pipe("fastcoref")
    return nlp


def groups_of(doc):
    return [[(span.start_char, span.end_char) for span in group] for group in doc.spans.values()]


@on([prose, one_entity, many_entities], "spaCy's component", "resolved_text")
def _(shape, n):
    result = resolved(shape, n)
    doc = pipeline().make_doc(result.text)
    return (
        lambda: pipeline()(doc)._.resolved_text,
        lambda text: (text, groups_of(doc)) == (result.rewrite(), result.spans()),
    )


@on([short_documents], "join_docs", size=100)
def _(shape, n):
    docs = [pipeline()(document.text) for document in shape(n)]
    return partial(join_docs, docs), lambda doc: len(doc.spans) == sum(len(own.spans) for own in docs) > 0


@cache
def adapter():
    return FCoref()


@on([prose, one_entity], "predict: words")
def _(shape, n):
    result = resolved(shape, n)
    return (
        partial(adapter().predict, result.tokens, is_split_into_words=True),
        lambda own: share_linked(result.token_spans(), own.get_clusters(False)) >= FOUND,
    )


@on([prose, one_entity], "predict", "get_clusters", "char_map", "reverse_char_map")
def _(shape, n):
    text = shape(n).text

    def predict():
        own = adapter().predict(text)
        return own.get_clusters(False), own.reverse_char_map

    return predict, lambda own: own[0] == resolved(shape, n).spans() and len(own[1]) == sum(map(len, own[0]))


@on([prose, one_entity], "get_logit")
def _(shape, n):
    own = adapter().predict(shape(n).text)
    pairs = [pair for cluster in own.get_clusters(False) for pair in pairwise(cluster)]
    return lambda: [own.get_logit(*pair) for pair in pairs], lambda logits: min(logits) > float("-inf")


def unlisted():
    """The public names that no row has."""
    classes = fastcoref.Resolver, Resolution, fastcoref.Cluster, fastcoref.Mention, FCoref, CorefResult
    public = {name for own in classes for name in dir(own) if not name.startswith("_")}
    public |= {name for name in fastcoref.__all__ if name[0].islower()} | {*HINTS, *METHODS, *FORMATS}
    return public - {word for call, *_ in ROWS for word in re.findall(r"[\w-]+", call)}


def seconds(prepare, size):
    """With the garbage collector off, as in `timeit`."""
    call, check = prepare(size)
    gc.disable()
    start = time.process_time()
    answer = call()
    taken = time.process_time() - start
    gc.enable()
    if not check(answer):
        raise ValueError(f"a wrong answer at size {size}")
    return taken


def measure(prepare, size):
    """Ten small runs meet as much noise as one large run, so later attempts take their mean."""
    seconds(prepare, size)  # imports and compiles
    for attempt in range(ATTEMPTS):
        small = fmean(seconds(prepare, size) for _ in range(10 if attempt else 1))
        large = seconds(prepare, 10 * size)
        if large <= LIMIT * small:
            break
    return small, large


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help='a regular expression for "call; shape"')
    parser.add_argument("--scale", type=int, default=1, help="multiply every size")
    arguments = parser.parse_args()
    faults, table = [f"{name} has no row" for name in sorted(unlisted())], []
    for call, shape, prepare, size in ROWS:
        if re.search(arguments.pattern, f"{call}; {shape}"):
            size *= arguments.scale
            try:
                small, large = measure(prepare, size)
            except ValueError as error:
                faults.append(f"{call}; {shape}: {error}")
                continue
            table.append((large / small, call, shape, size, f"{1000 * small:.2f}", f"{1000 * large:.1f}"))
            if large > LIMIT * small:
                faults.append(f"{call}; {shape}: grows {large / small:.1f} times")
    rows = ((*row, f"{growth:.1f}") for growth, *row in sorted(table, reverse=True))
    print_table("Growth of CPU time", "Call | Shape | Size | ms | ms at ten times the size | Growth", rows)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
