"""Corrects the summed odds of a cluster's links by features of the whole cluster."""
cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset

from ..base.vector cimport vector
from ..linear.features cimport FeatureRows, Features, Weights
from ..mentions.candidates cimport checked
from ..mentions.comparisons cimport configuration
from ..mentions.mentions cimport Mention, Mentions
from ..mentions.ranking cimport Option, Ranking
from .entity_features cimport History, option_features, record

import numpy as np


cdef struct Offer:
    int32_t anaphor
    int32_t cluster
    int32_t antecedent
    int32_t mass

OFFER_DTYPE = np.dtype([(name, np.int32) for name in ("anaphor", "cluster", "antecedent", "mass")])


@cython.final
cdef class Trace:
    """For training: each option that a ranking weighed, and its row of features."""

    cdef readonly FeatureRows rows
    cdef vector[Offer] offered

    def __cinit__(self):
        self.rows = FeatureRows()

    def offers(self):
        return np.frombuffer((<char*>self.offered.data())[:self.offered.size() * sizeof(Offer)], OFFER_DTYPE)


@cython.final
cdef class EntityRanking(Ranking):
    """For one decoding of a `Scored` whose candidates are `Mentions`."""

    cdef Weights weights
    cdef Trace trace
    cdef object scored  # owns the head scores
    cdef Mentions found
    cdef const int32_t* head_scores
    cdef vector[History] histories

    def __init__(self, Weights weights not None, scored, int32_t offset, Trace trace=None):
        super().__init__(offset)
        self.weights, self.trace, self.scored, self.found = weights, trace, scored, <Mentions?>scored.candidates
        self.head_scores = checked(scored.head_scores, self.found.count)

    cdef void note_link(self, Option* option, int32_t antecedent, int32_t anaphor) noexcept nogil:
        cdef const Mention* mentions = self.found.mentions.data()
        option.notes |= 1 << <int>configuration(self.found.analysis, &mentions[antecedent], &mentions[anaphor])

    cdef int note_mention(self, int32_t cluster, int32_t mention) except -1 nogil:
        cdef History blank
        if <size_t>cluster == self.histories.size():
            memset(&blank, 0, sizeof(History))
            self.histories.push_back(blank)
        record(&self.histories[cluster], self.found.mentions.data(), mention)
        return 0

    cdef int correct(self, const Option* option, int32_t anaphor, int32_t* score) except -1 nogil:
        cdef Features features
        self.weights.begin(&features)
        option_features(self.found, &self.histories[option.cluster], option, anaphor, self.head_scores, &features)
        if self.trace is not None:
            self.trace.rows.append(&features)
            self.trace.offered.push_back(Offer(anaphor, option.cluster, option.antecedent, option.mass))
        score[0] += self.weights.total(&features)
        return 0
