"""Where any resolver's response loses its CoNLL score: by kind of fault, by kind of mention and by genre."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from fastcoref._core.clusters.output import KINDS
from fastcoref._document import Document, Span
from fastcoref._resolution import Resolution
from fastcoref.errors import InputError
from fastcoref.evaluation._alignment import compare_content
from fastcoref.evaluation._losses import Losses
from fastcoref.evaluation._metrics import Counts, count_document, partition

Grouping = dict[Span, object]  # from each mention to its cluster


def _grouping(document: Document, singletons: bool) -> Grouping:
    if document.clusters is None:
        raise InputError(f'{document._label()} has no "clusters", so it cannot be scored')
    clusters = partition((map(tuple, own) for own in document.clusters), singletons=singletons)
    return {(start, end): number for number, cluster in enumerate(clusters) for start, end in cluster}


def _described(key: Document, spans: set[Span]) -> dict[Span, tuple[int, str]]:
    """Each mention's head token and kind, by our own parse."""
    result = Resolution._of_clusters(replace(key, clusters=[[span] for span in spans], hints={}))
    unit = ["start", "end"] if key.sentences is None else ["token_start", "token_end"]
    return {
        (start, end): (root, KINDS[kind])
        for start, end, root, kind in result._rows[[*unit, "root", "kind"]].tolist()
    }


def _mended(gold: Grouping, found: Grouping, heads: dict[Span, int]) -> Iterator[tuple[str, int, Grouping]]:
    """After each kind of fault is mended in turn, with their number."""
    missed = {heads[span]: span for span in sorted(gold) if span not in found}
    moved = {
        span: missed.pop(heads[span]) for span in sorted(found) if span not in gold and heads[span] in missed
    }
    found = {moved.get(span, span): cluster for span, cluster in found.items()}
    yield "wrong boundaries", len(moved), found
    true = {span: cluster for span, cluster in found.items() if span in gold}
    yield "extra mentions", len(found) - len(true), true
    parts: Grouping = {span: (cluster, gold[span]) for span, cluster in true.items()}
    yield "wrong merges", len({*parts.values()}) - len({*true.values()}), parts
    whole = {span: gold[span] for span in true}
    yield "missing merges", len({*parts.values()}) - len({*whole.values()}), whole
    yield "missing mentions", len(gold) - len(whole), gold


def _with_gold(gold: Grouping, found: Grouping, mended: set[Span]) -> Grouping:
    """Each of these mentions joins the nearest other one of its entity, or goes if it is spurious."""
    kept, entities = {span: own for span, own in found.items() if span not in mended}, defaultdict(list)
    for span in sorted(gold):
        entities[gold[span]].append(span)
    for entity, spans in entities.items():
        homes = [kept[span] for span in spans if span in kept] or [("gold", entity)]
        cluster = found[spans[0]] if found.get(spans[0]) in homes else homes[0]
        for span in spans:
            cluster = kept.get(span, cluster)
            if span in mended:
                kept[span] = cluster
    return kept


def _clusters(grouping: Grouping) -> list[list[Span]]:
    clusters = defaultdict(list)
    for span, cluster in grouping.items():
        clusters[cluster].append(span)
    return list(clusters.values())


def analyse_faults(pairs: Sequence[tuple[Document, Document]], *, singletons: bool = True) -> dict[str, Any]:
    if not pairs:
        raise InputError("there are no documents to score")
    losses, numbers = Losses(), Counter[str]()

    def counts(gold: Grouping, found: Grouping) -> Counts:
        return count_document(_clusters(gold), _clusters(found), singletons=singletons, conll_only=True)

    for key, response in pairs:
        compare_content(key, response)
        gold, found = _grouping(key, singletons), _grouping(response, singletons)
        described = _described(key, gold.keys() | found.keys())
        losses.add(key, counts(gold, found), counts(gold, gold))
        for name, number, mended in _mended(gold, found, {span: own[0] for span, own in described.items()}):
            losses.steps[name] += counts(gold, mended)
            numbers[name] += number
        for kind in KINDS:
            own = {span for span in described if described[span][1] == kind}
            losses.kinds[kind] += counts(gold, _with_gold(gold, found, own))
    report = losses.report("faults")
    for name, row in report["faults"].items():
        row["count"] = numbers[name]
    return report
