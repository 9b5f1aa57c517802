"""An encoder's links, with a sparse model's as a second opinion. Their blend labels better than either."""

from typing import NamedTuple

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._engine.scoring import Scored, ScoredOnce, Scorer
from fastcoref._util.arrays import Array

SECOND_SHARE = 0.4
LEAST_SECOND_SCORE = -3 * SCORE_ONE  # also for a link that it did not shortlist


def _link_keys(scored: Scored) -> Array:
    """Both scorers' heads end with the same token."""
    ends = scored.candidates.array()["head_end"].astype(np.int64)
    return np.asarray(np.repeat(ends, np.diff(scored.bounds)) << 32 | ends[scored.antecedents])


class Blend(NamedTuple):
    first: Scorer
    second: Scorer

    def read(self, doc: Doc) -> ScoredOnce:
        reading, other = self.first.read(doc), self.second.read(doc)
        heads = reading.heads()
        scored, second = reading.score(heads), other.score(other.heads())
        _, own, theirs = np.intersect1d(_link_keys(scored), _link_keys(second), return_indices=True)
        opinions = np.full_like(scored.link_scores, LEAST_SECOND_SCORE)
        opinions[own] = second.link_scores[theirs].clip(min=LEAST_SECOND_SCORE)
        blended = (1 - SECOND_SHARE) * scored.link_scores + SECOND_SHARE * opinions
        return ScoredOnce(reading, heads, scored._replace(link_scores=blended.astype(np.int32)))
