"""From the scores of heads and links to clusters of candidates."""

from typing import NamedTuple

import numpy as np

from fastcoref._core.clusters.joining import form_clusters
from fastcoref._core.clusters.output import mention_rows
from fastcoref._core.mentions.antecedents import Antecedents
from fastcoref._core.sparse.boundaries import Boundaries
from fastcoref._core.sparse.linker import SCORE_ONE
from fastcoref._core.sparse.ranker import EntityRanker, Trace
from fastcoref._engine import ilp
from fastcoref._explanation import Edges
from fastcoref._store.settings import Decoding, Design
from fastcoref._util.arrays import Array, Arrays

# "mentions" links nothing, and "gold" keeps every candidate. A model holds a tuned Decoding for each.
DECODERS = ("joint", "pipeline", "mentions", "gold")
CERTAIN = 100 * SCORE_ONE  # the head score of a mention that the caller gave


class Scored(NamedTuple):
    shortlists: Antecedents
    head_scores: Array
    link_scores: Array


class Linked(NamedTuple):
    """The first four have an entry for each candidate. Each cluster is one tree of links."""

    clusters: Array  # or -1
    antecedents: Array  # or -1
    reasons: Array  # indexes into output.REASONS
    odds: Array  # where the entity ranker chose the link
    singletons: bool  # whether a cluster of one mention stands
    optimal: bool = True
    used_cbc: bool = False
    edges: Edges | None = None  # only COPA has them

    @classmethod
    def unranked(cls, clusters: Array, antecedents: Array, singletons: bool) -> "Linked":
        return cls(clusters, antecedents, np.zeros_like(clusters), np.zeros_like(clusters), singletons)


def with_certain(head_scores: Array, required: Array | None) -> Array:
    return head_scores if required is None else np.where(required, np.int32(CERTAIN), head_scores)


def coefficients(scored: Scored, decoding: Decoding) -> tuple[Array, Array]:
    heads = scored.head_scores + np.int64(round(decoding.head_offset * SCORE_ONE))
    heads = heads * round(decoding.head_scale * SCORE_ONE) // SCORE_ONE
    return heads.astype(np.int32), scored.link_scores + np.int32(round(decoding.link_offset * SCORE_ONE))


class Decoder:
    """Chooses the mentions by one of DECODERS, and then their links."""

    def __init__(self, method: str, arrays: Arrays, design: Design, decoding: Decoding) -> None:
        self.method, self.design, self.decoding = method, design, decoding
        offset = round(decoding.cluster_offset * SCORE_ONE)
        self.ranker = EntityRanker(arrays, offset) if design.ranked_entities else None

    def link(
        self, scored: Scored, solver: str = "auto", required: Array | None = None, trace: Trace | None = None
    ) -> Linked:
        design, (head_scores, link_scores) = self.design, coefficients(scored, self.decoding)
        head_scores, optimal, used_cbc = with_certain(head_scores, required), True, False
        if self.method == "joint":
            solution = ilp.solve(head_scores, *scored.shortlists.arrays(), link_scores, solver)
            kept, optimal, used_cbc = solution.kept, solution.optimal, solution.used_cbc
        elif self.method == "gold":
            kept = np.ones(len(head_scores), np.bool_)
        else:
            kept = head_scores > 0
        if self.method == "mentions":
            clusters = np.where(kept, np.arange(len(kept), dtype=np.int32), np.int32(-1))
            return Linked.unranked(clusters, np.full_like(clusters, -1), True)
        links = form_clusters(
            scored.shortlists,
            link_scores if self.ranker is None else scored.link_scores,
            kept.view(np.uint8),
            design.constrained,
            design.singletons,
            self.ranker,
            scored.head_scores,
            trace,
        )
        return Linked(*links, design.singletons, optimal, used_cbc)


def widen(shortlists: Antecedents, linked: Linked, boundaries: Boundaries) -> Array:
    """The rows of the mentions, without confidences."""
    starts, ends, _ = boundaries.extents(shortlists.found, linked.clusters)
    return mention_rows(
        shortlists.found, linked.clusters, linked.antecedents, starts, ends, linked.singletons
    )
