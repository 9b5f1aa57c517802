"""Peng, Chang and Roth's decoders: they choose the mentions, and then their links."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from fastcoref._core.clusters.joining import form_clusters, weighed
from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._core.mentions.ranking import Ranking
from fastcoref._engine import ilp
from fastcoref._engine.linking import Demands, Linked
from fastcoref._engine.revision import link_within
from fastcoref._engine.scoring import Scored
from fastcoref._store.settings import Decoding
from fastcoref._util.arrays import Array


def coefficients(scored: Scored, decoding: Decoding) -> Scored:
    """The scores as the program weighs them."""
    heads = weighed(
        scored.head_scores, round(decoding.head_offset * SCORE_ONE), round(decoding.head_scale * SCORE_ONE)
    )
    links = weighed(scored.link_scores, round(decoding.link_offset * SCORE_ONE), SCORE_ONE)
    return Scored(scored.candidates, scored.bounds, scored.antecedents, heads, links)


class Kept(NamedTuple):
    flags: Array
    optimal: bool = True
    used_cbc: bool = False


def keep_jointly(program: Scored, head_scores: Array, solver: str) -> Kept:
    solution = ilp.solve(head_scores, program.bounds, program.antecedents, program.link_scores, solver)
    return Kept(solution.kept, solution.optimal, solution.used_cbc)


def keep_likely(program: Scored, head_scores: Array, solver: str) -> Kept:
    return Kept(head_scores > 0)


def keep_all(program: Scored, head_scores: Array, solver: str) -> Kept:
    return Kept(np.ones(len(head_scores), np.bool_))


class Joining(NamedTuple):
    """How kept mentions become clusters."""

    singletons: bool
    constrained: bool = True
    # Given the scores and an offset, it ranks whole clusters. Without one, a mention takes its best link.
    rank: Callable[[Scored, int], Ranking] | None = None


@dataclass(frozen=True)
class LinkDecoder:
    keep: Callable[[Scored, Array, str], Kept]
    decoding: Decoding
    joining: Joining
    solver: str = "auto"

    def link(self, scored: Scored, demands: Demands) -> Linked:
        if demands.ties is None:
            return self._link_once(demands, scored)
        return link_within(demands.ties, scored, partial(self._link_once, demands))

    def _link_once(self, demands: Demands, scored: Scored) -> Linked:
        program, (singletons, constrained, rank) = coefficients(scored, self.decoding), self.joining
        kept = self.keep(program, demands.head_scores(program.head_scores), self.solver)
        flags = kept.flags.view(np.uint8)
        if rank is None:
            links = form_clusters(program, flags, constrained, singletons)
        else:
            ranking = rank(scored, round(self.decoding.cluster_offset * SCORE_ONE))
            links = form_clusters(scored, flags, constrained, singletons, ranking)
        return Linked(*links, singletons, kept.optimal, kept.used_cbc)


class MentionDetector:
    """Links nothing."""

    def __init__(self, decoding: Decoding, joining: Joining, solver: str = "auto") -> None:
        self.decoding = decoding

    def link(self, scored: Scored, demands: Demands) -> Linked:
        kept = demands.head_scores(coefficients(scored, self.decoding).head_scores) > 0
        clusters = np.where(kept, np.arange(len(kept), dtype=np.int32), np.int32(-1))
        return Linked.unranked(clusters, np.full_like(clusters, -1), True)


# By the name under which a model holds each one's tuned `Decoding`. "gold" is for true mentions.
DECODERS: dict[str, Callable[..., LinkDecoder | MentionDetector]] = {
    "joint": partial(LinkDecoder, keep_jointly),
    "pipeline": partial(LinkDecoder, keep_likely),
    "mentions": MentionDetector,
    "gold": partial(LinkDecoder, keep_all),
}
