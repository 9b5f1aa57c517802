from libc.stdint cimport int32_t
cimport cython

from ..base.vector cimport vector
from ..linear.features cimport Weights
from ..mentions.candidates cimport Appearance, Links, Traits


# What the earlier stages said of each mention, and of each shortlisted link.
cdef struct Verdicts:
    int32_t count
    const Traits* traits
    const Appearance* appearances
    Links links
    const int32_t* head_scores
    const int32_t* clusters
    const int32_t* antecedents
    const int32_t* reasons
    const int32_t* odds


@cython.final
cdef class Calibrator:
    cdef Weights weights

    cdef int fill(self, const Verdicts* verdicts, vector[int32_t]& confidences) except -1 nogil
