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
from fastcoref._settings import Decoding, Design


class Scored(NamedTuple):
    shortlists: Antecedents
    head_scores: Array
    link_scores: Array


class Linked(NamedTuple):
    clusters: Array  # of each candidate, or -1
    antecedents: Array
    optimal: bool
    used_cbc: bool


class Found(NamedTuple):
    mentions: Array  # MENTION_DTYPE
    optimal: bool
    used_cbc: bool


def coefficients(scored: Scored, decoding: Decoding) -> tuple[Array, Array]:
    heads = scored.head_scores + np.int64(round(decoding.head_offset * SCORE_ONE))
    heads = heads * round(decoding.head_scale * SCORE_ONE) // SCORE_ONE
    return heads.astype(np.int32), scored.link_scores + np.int32(round(decoding.link_offset * SCORE_ONE))


def link(scored: Scored, design: Design, decoding: Decoding, method: str, solver: str) -> Linked:
    head_scores, link_scores = coefficients(scored, decoding)
    optimal, used_cbc = True, False
    if method == "joint":
        solution = _ilp.solve(head_scores, *scored.shortlists.arrays(), link_scores, solver)
        kept, optimal, used_cbc = solution.kept, solution.optimal, solution.used_cbc
    else:
        kept = head_scores > 0
    clusters, antecedents = form_clusters(
        scored.shortlists, link_scores, kept.view(np.uint8), design.constrained, design.singletons
    )
    return Linked(clusters, antecedents, optimal, used_cbc)


def widen(shortlists: Antecedents, linked: Linked, boundaries: Boundaries, singletons: bool) -> Found:
    starts, ends = boundaries.extents(shortlists.found, linked.clusters)
    rows = mention_rows(shortlists.found, linked.clusters, linked.antecedents, starts, ends, singletons)
    return Found(rows, linked.optimal, linked.used_cbc)
