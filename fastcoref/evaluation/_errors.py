"""Where the CoNLL score is lost: by stage, by kind of mention and by genre, found by swapping in gold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from fastcoref._core.clusters.output import KINDS, mention_rows
from fastcoref._core.mentions.antecedents import Antecedents
from fastcoref._core.mentions.heads import Source
from fastcoref._core.mentions.mentions import Mentions
from fastcoref._document import Document
from fastcoref._engine.decoding import Linked, Scored
from fastcoref._engine.revision import MASKED, roots
from fastcoref._resolver import Resolver
from fastcoref._util.arrays import Array
from fastcoref.errors import InputError, UsageError
from fastcoref.evaluation._examples import Example, Given, clusters_of, prepare
from fastcoref.evaluation._metrics import Counts, count_document

_GENRE_IN_ID = re.compile(r"(?:GUM|GENTLE)_([a-z]+)_|([a-z]{2})/")  # as GUM and OntoNotes name documents


class _Trial:
    """One reading of a document, resolved. With `gold_heads` the candidates are exactly the key's heads."""

    def __init__(
        self, resolver: Resolver, example: Example, singletons: bool, gold_heads: bool = False
    ) -> None:
        self.model, self.example, self.singletons = resolver._model, example, singletons
        heads = self.model.candidates.propose(example.text)
        if gold_heads:
            heads.add_spans([mention.head for mention in example.mentions], Source.FROM_TREES)
        self.matches, self.found = example.match(heads), Mentions(heads)
        shortlists = Antecedents(self.found)
        scored, true = Scored(shortlists, *self.model.linker.scores(shortlists)), None
        decoder = self.model.decoders["gold" if gold_heads else resolver._options.method]
        if gold_heads:  # that decoder keeps every candidate, so the false ones lose their links
            true = np.array([gold is not None for gold in self.matches], np.bool_)
            bounds, antecedents = shortlists.arrays()
            usable = np.repeat(true, np.diff(bounds)) & true[antecedents]
            scored = scored._replace(link_scores=np.where(usable, scored.link_scores, np.int32(MASKED)))
        self.linked = decoder.link(scored, resolver._options.solver)
        if true is not None:
            self.linked = self.linked._replace(clusters=np.where(true, self.linked.clusters, np.int32(-1)))

    def counts(self, linked: Linked | None = None, *, gold_extents: bool = False) -> Counts:
        linked = linked or self.linked
        starts, ends, _ = (own.copy() for own in self.model.boundaries.extents(self.found, linked.clusters))
        for number, gold in enumerate(self.matches if gold_extents else ()):
            if gold is not None:
                starts[number], ends[number] = gold.extent
        rows = mention_rows(self.found, linked.clusters, linked.antecedents, starts, ends, linked.singletons)
        return count_document(
            self.example.key, clusters_of(rows), singletons=self.singletons, conll_only=True
        )

    def with_gold_links(self, kind: int) -> Linked:
        """Each candidate of the kind links to the last one of its entity, and a false one to nothing."""
        antecedents: Array = self.linked.antecedents.copy()
        kept, last = self.linked.clusters >= 0, dict[int, int]()
        antecedents[
            antecedents > np.arange(len(antecedents))
        ] = -1  # links that point ahead could close a cycle
        for number, (gold, record) in enumerate(zip(self.matches, self.found.records(), strict=True)):
            if record["kind"] == kind:
                antecedents[number] = -1 if gold is None else last.get(gold.entity, -1)
                kept[number] = gold is not None
            if gold is not None:
                last[gold.entity] = number
        kept[antecedents[antecedents >= 0]] = True
        return self.linked._replace(
            clusters=np.where(kept, roots(antecedents), np.int32(-1)), antecedents=antecedents
        )


def _front_end_levels(documents: list[Document]) -> Iterator[Given]:
    """Those that the documents have the annotation for."""
    if any(document.sentences is not None for document in documents):
        yield from (Given.TOKENS, Given.SENTENCES)
        if any(document.hints.get("speakers") for document in documents):
            yield Given.SPEAKERS
        if any(document.syntax is not None for document in documents):
            yield Given.TREES


def _genre(document: Document) -> str:
    named = _GENRE_IN_ID.match(document.id or "")
    return str(document.fields.get("genre") or (named[1] or named[2] if named else "other"))


def analyse_errors(
    resolver: Resolver, keys: Iterable[Document], *, singletons: bool = True
) -> dict[str, Any]:
    """A loss is the gain from swapping in gold. The stages are swapped in turn, so their losses add up."""
    if resolver._options.method not in ("joint", "pipeline"):
        raise UsageError("The stages of the error analysis are those of the methods joint and pipeline.")
    documents, front_end = list(keys), resolver._model.front_end
    if not documents:
        raise InputError("There are no documents to analyse. Give annotated ones.")
    levels = list(_front_end_levels(documents))
    stages, kinds, genres, perfect_genres = (defaultdict[str, Counts](Counts) for _ in range(4))
    for document in documents:
        example = prepare(document, front_end)
        if example.partial:
            raise UsageError(
                "GAP annotates too few mentions for an error analysis. Give fully annotated files."
            )
        raw = _Trial(resolver, example, singletons)
        genres[_genre(document)] += raw.counts()
        perfect_genres[_genre(document)] += count_document(example.key, example.key, singletons=singletons)
        for number, kind in enumerate(KINDS):
            kinds[kind] += raw.counts(raw.with_gold_links(number))
        for level in levels:
            example = prepare(document, front_end, level)
            stages[level.name.lower()] += _Trial(resolver, example, singletons).counts()
        with_heads = _Trial(resolver, example, singletons, gold_heads=True)
        stages["candidates"] += with_heads.counts()
        stages["boundaries"] += with_heads.counts(gold_extents=True)
    stages["links"] = sum(perfect_genres.values(), Counts())

    def row(score: float, loss: float) -> dict[str, float]:
        return {"conll": score, "loss": loss}

    def with_perfect(genre: str) -> float:
        return sum((own for name, own in genres.items() if name != genre), perfect_genres[genre]).conll

    conll = sum(genres.values(), Counts()).conll
    before = [conll, *(counts.conll for counts in stages.values())]
    return {
        "conll": conll,
        "stages": {
            name: row(own.conll, own.conll - before[step]) for step, (name, own) in enumerate(stages.items())
        },
        "kinds": {name: row(own.conll, own.conll - conll) for name, own in kinds.items()},
        "genres": {name: row(genres[name].conll, with_perfect(name) - conll) for name in sorted(genres)},
    }
