"""Rows for reading and writing each format."""

from dataclasses import replace
from functools import cache, partial

import fastcoref
from benchmarks.growth import shapes
from benchmarks.growth.rows import add, load, new_folder, on, resolved
from benchmarks.growth.shapes import (
    many_entities,
    name,
    one_entity,
    prose,
    short_documents,
)
from fastcoref import Document, Resolution
from fastcoref.formats._registry import FORMATS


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


def writing_tabs(n):
    documents, path = [Document("a" + "\t" * n + "b")], new_folder() / "made.csv"
    return partial(fastcoref.write, documents, path), lambda _: holds(documents, fastcoref.read(path))


def reading_padded_row(n):
    """It begins as a row of CoNLL-U does."""
    text, path = "1" + "\ta" * 9 + " " * n + "\ta", new_folder() / "made.txt"
    path.write_text(text)
    return lambda: next(fastcoref.read(path)).text, text.__eq__


def writing_without_speakers(n):
    path, row = new_folder() / "made.conllu", "1\tHi\t_\tINTJ\tUH\t_\t0\troot\t_\t_\n\n"
    path.write_text(
        "".join(f"# speaker = {name(i)}\n# addressee = {name(n - 1 - i)}\n{row}" for i in range(n))
    )
    document = replace(next(fastcoref.read(path)), hints={})
    return partial(fastcoref.write, document, path), lambda _: name(0) not in path.read_text()


add("write: csv", "a run of tabs", writing_tabs, 5000)
add("read: text", "a run of spaces in a row", reading_padded_row, 5000)
add("write: conllu", "many speakers removed", writing_without_speakers)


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
