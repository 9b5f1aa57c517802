"""Where the CoNLL score is lost: by stage, by kind of mention and by genre, found by swapping in gold."""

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
from fastcoref.evaluation._losses import Losses
from fastcoref.evaluation._metrics import Counts, count_document
from fastcoref.evaluation._oracles import GoldHeads, GoldLinks, TrueMentionsOnly


def _front_end_levels(documents: list[Document]) -> Iterator[Given]:
    """Those that the documents have the annotation for."""
    if any(document.sentences is not None for document in documents):
        yield from (Given.TOKENS, Given.SENTENCES)
        if any(document.hints.get("speakers") for document in documents):
            yield Given.SPEAKERS
        if any(document.syntax is not None for document in documents):
            yield Given.TREES


def analyse_errors(
    resolver: Resolver, keys: Iterable[Document], *, singletons: bool = True
) -> dict[str, Any]:
    if resolver._options.method not in ("joint", "pipeline"):
        raise UsageError("The stages of the error analysis are those of the methods joint and pipeline.")
    documents, model = list(keys), resolver._model
    if not documents:
        raise InputError("There are no documents to analyse. Give annotated ones.")
    levels = list(_front_end_levels(documents))
    losses = Losses()
    stages = losses.steps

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
        perfect = count_document(example.key, example.key, singletons=singletons)
        losses.add(document, counts(example, reading), perfect)
        for number, kind in enumerate(KINDS):
            losses.kinds[kind] += counts(example, reading, GoldLinks(model.decoder, example, number))
        for level in levels:
            example = prepare(document, model.front_end, level)
            reading = read(example)
            stages[level.name.lower()] += counts(example, reading)
        true_only = TrueMentionsOnly(model.gold_decoder, example)
        stages["candidates"] += counts(example, GoldHeads(reading, example), true_only)
        stages["boundaries"] += counts(example, GoldHeads(reading, example, knows_extents=True), true_only)
        stages["links"] += perfect
    return losses.report("stages")
