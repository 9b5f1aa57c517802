from libc.stdint cimport int32_t
from libcpp.vector cimport vector
cimport cython

from .entity_features cimport History, Option
from ..linear.features cimport FeatureRows, Weights
from ..mentions.mentions cimport Mentions


cdef struct Choice:
    int32_t antecedent  # or NONE
    int32_t odds  # of its cluster against all the others and a new one

cdef struct Offer:
    int32_t anaphor
    int32_t cluster
    int32_t antecedent
    int32_t mass


@cython.final
cdef class Trace:
    cdef readonly FeatureRows rows
    cdef vector[Offer] offered


@cython.final
cdef class EntityRanker:
    cdef Weights weights
    cdef int32_t offset

    cdef int choose(
        self, Mentions found, const int32_t* head_scores, const History* histories, const vector[Option]& options,
        int32_t anaphor, Trace trace, Choice* choice,
    ) except -1 nogil
