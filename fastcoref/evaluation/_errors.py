"""Where the CoNLL score is lost: by stage, by kind of mention and by genre, found by swapping in gold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from fastcoref._core.clusters.output import KINDS
from fastcoref._document import Document
from fastcoref._engine.linking import Decoder
from fastcoref._engine.scoring import Reading
from fastcoref._engine.stages import run_stages
from fastcoref._resolver import Resolver
from fastcoref.errors import InputError, UsageError
from fastcoref.evaluation._examples import Example, Given, clusters_of, prepare
from fastcoref.evaluation._metrics import Counts, count_document
from fastcoref.evaluation._oracles import GoldHeads, GoldLinks, TrueMentionsOnly

_GENRE_IN_ID = re.compile(r"(?:GUM|GENTLE)_([a-z]+)_|([a-z]{2})/")  # as GUM and OntoNotes name documents


def _front_end_levels(documents: list[Document]) -> Iterator[Given]:
    """Those that the documents have the annotation for."""
    if any(document.sentences is not None for document in documents):
        yield from (Given.TOKENS, Given.SENTENCES)
        if any(document.hints.get("speakers") for document in documents):
            yield Given.SPEAKERS
        if any(document.syntax is not None for document in documents):
            yield Given.TREES


def genre_of(document: Document) -> str:
    named = _GENRE_IN_ID.match(document.id or "")
    return str(document.fields.get("genre") or (named[1] or named[2] if named else "other"))


def analyse_errors(
    resolver: Resolver, keys: Iterable[Document], *, singletons: bool = True
) -> dict[str, Any]:
    """A loss is the gain from swapping in gold. The stages are swapped in turn, so their losses add up."""
    if resolver._options.method not in ("joint", "pipeline"):
        raise UsageError("The stages of the error analysis are those of the methods joint and pipeline.")
    documents, model = list(keys), resolver._model
    if not documents:
        raise InputError("There are no documents to analyse. Give annotated ones.")
    levels = list(_front_end_levels(documents))
    stages, kinds, genres, perfect_genres = (defaultdict[str, Counts](Counts) for _ in range(4))

    def read(example: Example) -> Reading:
        return model.scorer.read(example.analysis.doc)

    def counts(example: Example, reading: Reading, decoder: Decoder = model.decoder) -> Counts:
        response = clusters_of(run_stages(reading, decoder).rows)
        return count_document(example.key, response, singletons=singletons, conll_only=True)

    for document in documents:
        example = prepare(document, model.front_end)
        if example.partial:
            raise UsageError(
                "GAP annotates too few mentions for an error analysis. Give fully annotated files."
            )
        reading = read(example)
        genres[genre_of(document)] += counts(example, reading)
        perfect_genres[genre_of(document)] += count_document(example.key, example.key, singletons=singletons)
        for number, kind in enumerate(KINDS):
            kinds[kind] += counts(example, reading, GoldLinks(model.decoder, example, number))
        for level in levels:
            example = prepare(document, model.front_end, level)
            reading = read(example)
            stages[level.name.lower()] += counts(example, reading)
        true_only = TrueMentionsOnly(model.gold_decoder, example)
        stages["candidates"] += counts(example, GoldHeads(reading, example), true_only)
        stages["boundaries"] += counts(example, GoldHeads(reading, example, knows_extents=True), true_only)
    stages["links"] = sum(perfect_genres.values(), Counts())

    def row(score: float, loss: float) -> dict[str, float]:
        return {"conll": score, "loss": loss}

    def with_perfect(genre: str) -> float:
        return sum((own for name, own in genres.items() if name != genre), perfect_genres[genre]).conll

    conll = sum(genres.values(), Counts()).conll
    before = [conll, *(own.conll for own in stages.values())]
    return {
        "conll": conll,
        "stages": {
            name: row(own.conll, own.conll - before[step]) for step, (name, own) in enumerate(stages.items())
        },
        "kinds": {name: row(own.conll, own.conll - conll) for name, own in kinds.items()},
        "genres": {name: row(genres[name].conll, with_perfect(name) - conll) for name in sorted(genres)},
    }
