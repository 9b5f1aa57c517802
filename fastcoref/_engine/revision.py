"""Revises decoded links: for the caller's hints, and for a threshold on their confidence."""

from collections.abc import Callable

import numpy as np

from fastcoref._core.clusters.output import FULL_CONFIDENCE, REASONS
from fastcoref._engine.linking import MASKED, Linked
from fastcoref._engine.scoring import Scored
from fastcoref._engine.ties import Ties
from fastcoref._util.arrays import Array

MASKING_ROUNDS = 4  # after these, a mention whose link is refused takes no other


def link_within(ties: Ties, scored: Scored, link: Callable[[Scored], Linked]) -> Linked:
    """Mask each link that the hints refuse and decode again, so that its mention takes its next best."""
    bounds, antecedents = scored.bounds, scored.antecedents
    scored = scored._replace(link_scores=scored.link_scores.copy())
    for pronoun in ties.settled():
        scored.link_scores[bounds[pronoun] : bounds[pronoun + 1]] = MASKED
    for _ in range(MASKING_ROUNDS):
        linked = link(scored)
        refused = ties.refused(linked.antecedents)
        if not refused:
            break
        for anaphor in refused:
            own = slice(bounds[anaphor], bounds[anaphor + 1])
            scored.link_scores[own][linked.clusters[antecedents[own]] == linked.clusters[anaphor]] = MASKED
    return linked


def revised(linked: Linked, confidences: Array, threshold: float, ties: Ties | None) -> tuple[Linked, Array]:
    """A mention whose link is cut starts a new cluster, and keeps the mentions that link to it."""
    confidences, reasons, kept = confidences.copy(), linked.reasons.copy(), linked.clusters >= 0
    if ties is not None:
        confirmed = ties.confirmed(linked.antecedents)
        confidences[confirmed], reasons[confirmed] = FULL_CONFIDENCE, REASONS.index("hint")
    antecedents = np.where(confidences / FULL_CONFIDENCE >= threshold, linked.antecedents, np.int32(-1))
    if ties is not None:
        kept[ties.required()] = True
        antecedents[ties.settled()] = -1
        antecedents[ties.refused(antecedents)] = -1
        for mention, antecedent in ties.missing_links(roots(antecedents)):
            _make_root(mention, antecedents, confidences, reasons)
            antecedents[mention], confidences[mention] = antecedent, FULL_CONFIDENCE
            reasons[mention] = REASONS.index("hint")
    clusters = roots(antecedents)
    clusters[~kept] = -1
    return linked._replace(clusters=clusters, antecedents=antecedents, reasons=reasons), confidences


def roots(antecedents: Array) -> Array:
    roots = np.where(antecedents < 0, np.arange(len(antecedents), dtype=np.int32), antecedents)
    for _ in range(len(roots).bit_length()):  # each round doubles the steps taken
        roots = roots[roots]
    return roots


def _make_root(mention: int, antecedents: Array, *along: Array) -> None:
    """Turn round the links from a mention to its tree's root, so that it is free to take another."""
    path = [mention]
    while antecedents[path[-1]] >= 0:
        path.append(int(antecedents[path[-1]]))
    antecedents[path[1:]] = path[:-1]
    for values in along:
        values[path[1:]] = values[path[:-1]]
