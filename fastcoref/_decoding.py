"""From the scores of heads and links to rows of mentions."""

from typing import NamedTuple

import numpy as np

from fastcoref import _ilp
from fastcoref._arrays import Array
from fastcoref._core.antecedents import Antecedents
from fastcoref._core.boundaries import Boundaries
from fastcoref._core.clusters import form_clusters
from fastcoref._core.linker import SCORE_ONE
from fastcoref._core.output import mention_rows
from fastcoref._explanation import Edges
from fastcoref._settings import Decoding, Design

# "mentions" links nothing, and "gold" keeps every candidate. A model holds a tuned Decoding for each.
DECODERS = ("joint", "pipeline", "mentions", "gold")


class Scored(NamedTuple):
    shortlists: Antecedents
    head_scores: Array
    link_scores: Array


class Linked(NamedTuple):
    clusters: Array  # of each candidate, or -1
    antecedents: Array
    singletons: bool  # whether a cluster of one mention stands
    optimal: bool = True
    used_cbc: bool = False


class Found(NamedTuple):
    mentions: Array  # MENTION_DTYPE
    optimal: bool
    used_cbc: bool
    edges: Edges | None = None  # only COPA has them


def coefficients(scored: Scored, decoding: Decoding) -> tuple[Array, Array]:
    heads = scored.head_scores + np.int64(round(decoding.head_offset * SCORE_ONE))
    heads = heads * round(decoding.head_scale * SCORE_ONE) // SCORE_ONE
    return heads.astype(np.int32), scored.link_scores + np.int32(round(decoding.link_offset * SCORE_ONE))


def link(scored: Scored, design: Design, decoding: Decoding, method: str, solver: str) -> Linked:
    """`method` is one of DECODERS."""
    head_scores, link_scores = coefficients(scored, decoding)
    optimal, used_cbc = True, False
    if method == "joint":
        solution = _ilp.solve(head_scores, *scored.shortlists.arrays(), link_scores, solver)
        kept, optimal, used_cbc = solution.kept, solution.optimal, solution.used_cbc
    elif method == "gold":
        kept = np.ones(len(head_scores), np.bool_)
    else:
        kept = head_scores > 0
    if method == "mentions":
        clusters = np.where(kept, np.arange(len(kept), dtype=np.int32), np.int32(-1))
        return Linked(clusters, np.full_like(clusters, -1), True)
    clusters, antecedents = form_clusters(
        scored.shortlists, link_scores, kept.view(np.uint8), design.constrained, design.singletons
    )
    return Linked(clusters, antecedents, design.singletons, optimal, used_cbc)


def widen(shortlists: Antecedents, linked: Linked, boundaries: Boundaries) -> Found:
    starts, ends = boundaries.extents(shortlists.found, linked.clusters)
    rows = mention_rows(
        shortlists.found, linked.clusters, linked.antecedents, starts, ends, linked.singletons
    )
    return Found(rows, linked.optimal, linked.used_cbc)
