"""Chooses among whole clusters: by the summed odds of a mention's links to each, corrected by entity features."""
cimport cython

from ..text.analysis cimport NONE
from .entity_features cimport option_features
from ..linear.features cimport Features
from ..base.log_odds cimport IMPOSSIBLE, ONE, log_sum

import numpy as np


cdef enum:
    HOPELESS_GAP = 5 * ONE  # the features never lift an option that is so far behind

OFFER_DTYPE = np.dtype([(name, np.int32) for name in ("anaphor", "cluster", "antecedent", "mass")])


@cython.final
cdef class Trace:
    """For training: each option that a ranker weighed, and its row of features."""

    def __cinit__(self):
        self.rows = FeatureRows()

    def offers(self):
        return np.frombuffer((<char*>self.offered.data())[:self.offered.size() * sizeof(Offer)], OFFER_DTYPE)


@cython.final
cdef class EntityRanker:
    """`offset` favours joining a cluster over starting one."""

    def __cinit__(self, arrays, int32_t offset):
        self.weights = Weights(arrays, "entities", 1)
        self.offset = offset

    cdef int choose(
        self, Mentions found, const int32_t* head_scores, const History* histories, const vector[Option]& options,
        int32_t anaphor, Trace trace, Choice* choice,
    ) except -1 nogil:
        cdef Features features
        cdef const Option* option
        cdef size_t place
        cdef int32_t score, top_mass = -max(self.offset, 0), best = IMPOSSIBLE, rivals = 0
        for place in range(options.size()):
            top_mass = max(top_mass, options[place].mass)
        choice.antecedent = NONE
        for place in range(options.size()):
            option = &options[place]
            if option.mass < top_mass - HOPELESS_GAP:
                continue
            self.weights.begin(&features)
            option_features(found, &histories[option.cluster], option, anaphor, head_scores, &features)
            if trace is not None:
                trace.rows.append(&features)
                trace.offered.push_back(Offer(anaphor, option.cluster, option.antecedent, option.mass))
            score = option.mass + self.weights.total(&features)
            rivals = log_sum(rivals, min(score, best))
            if score > best:
                best, choice.antecedent = score, option.antecedent
        choice.odds = best - rivals
        if best + self.offset <= 0:
            choice.antecedent = NONE
        return 0
