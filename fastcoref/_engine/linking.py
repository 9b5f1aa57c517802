"""What the order of the stages asks of a decoder."""

from typing import NamedTuple, Protocol

import numpy as np

from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._engine.scoring import Scored
from fastcoref._engine.ties import Ties
from fastcoref._explanation import Edges
from fastcoref._util.arrays import Array

CERTAIN = 100 * SCORE_ONE  # the head score of a mention that the caller gave
MASKED = -100 * SCORE_ONE  # the score of a link that must not be made


class Linked(NamedTuple):
    """The first four have an entry for each candidate. Each cluster is one tree of links."""

    clusters: Array  # or -1
    antecedents: Array  # or -1
    reasons: Array  # indexes into output.REASONS
    odds: Array  # where a ranking of clusters chose the link
    singletons: bool  # whether a cluster of one mention stands
    optimal: bool = True
    used_cbc: bool = False
    edges: Edges | None = None  # only COPA has them
    widened: bool = True  # whether the scorer is to choose the mentions' boundaries

    @classmethod
    def unranked(cls, clusters: Array, antecedents: Array, singletons: bool) -> "Linked":
        return cls(clusters, antecedents, np.zeros_like(clusters), np.zeros_like(clusters), singletons)


class Demands(NamedTuple):
    """What the caller's hints ask for."""

    mentions_given: bool = False
    ties: Ties | None = None

    def head_scores(self, scores: Array) -> Array:
        """The scores, with each candidate that must be kept made certain."""
        if self.mentions_given:
            return np.full_like(scores, CERTAIN)
        if self.ties is not None:
            scores = scores.copy()
            scores[self.ties.required()] = CERTAIN
        return scores


class Decoder(Protocol):
    """Read-only, so threads can share it."""

    def link(self, scored: Scored, demands: Demands) -> Linked: ...
