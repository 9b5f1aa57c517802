"""Where a result departs from gold clusters. Mentions match if their spans are equal."""

from dataclasses import dataclass
from typing import Any

from fastcoref._document import Span
from fastcoref._reading.spans import checked_span
from fastcoref._util.arguments import is_series
from fastcoref._view.shown import Shown
from fastcoref.errors import InputError

NONE = -1


@dataclass
class Comparison:
    """Mentions are numbered as the result's rows, and the missed ones follow."""

    missed: list[Span]
    entities: list[int]  # each mention's gold cluster, or NONE if it is spurious
    wrong_links: dict[int, int]  # from a mention to the one that it should not be with
    missed_links: dict[int, int]  # from a mention to the one that it should be with


def gold_clusters(result: Shown, gold: Any) -> list[list[Span]] | None:
    """Sorted and checked. Of a span that stands twice the first copy counts, as in the scorer."""
    if gold is None:
        gold = (result.document.clusters or False) if result.error is None else False
    if gold is False:
        return None
    clusters: list[Any] = list(gold) if is_series(gold) else [None]
    seen: set[Span] = set()
    checked = []
    try:
        for cluster in clusters:
            if not is_series(cluster):
                raise InputError("Give a list of clusters, each a list of (start, end) spans.")
            spans = {checked_span(span, result.layout) for span in cluster} - seen
            seen |= spans
            checked.append(sorted(spans))
    except InputError as error:
        raise InputError(f"The gold clusters of {result.document._label()} cannot be used. {error}") from None
    return checked


def compare(result: Shown, gold: list[list[Span]]) -> Comparison:
    spans = result.spans()
    clusters = result.rows["cluster"].tolist()
    entity_of = {span: number for number, cluster in enumerate(gold) for span in cluster}
    missed = sorted(entity_of.keys() - set(spans))
    numbers = {span: number for number, span in enumerate(spans + missed)}
    entities = [entity_of.get(span, NONE) for span in spans + missed]
    wrong_links = {
        mention: other
        for mention, other in _links(clusters, result.rows["antecedent"].tolist()).items()
        if entities[mention] == NONE or entities[mention] != entities[other]
    }
    missed_links = {}
    for cluster in gold:
        # As in MUC's recall: each further part into which a gold cluster fell lacks one link.
        members, parts = [numbers[span] for span in cluster], set()
        for position, mention in enumerate(members):
            part = clusters[mention] if mention < len(spans) else -mention - 1
            if position and part not in parts:
                missed_links[mention] = members[position - 1]
            parts.add(part)
    return Comparison(missed, entities, wrong_links, missed_links)


def _links(clusters: list[int], antecedents: list[int]) -> dict[int, int]:
    """Where a cluster records no links, as another system's does, each mention follows the one before."""
    links = {}
    last_unlinked: dict[int, int] = {}
    for mention, (cluster, antecedent) in enumerate(zip(clusters, antecedents, strict=True)):
        if antecedent != NONE:
            links[mention] = antecedent
            continue
        if cluster in last_unlinked:
            links[mention] = last_unlinked[cluster]
        last_unlinked[cluster] = mention
    return links
