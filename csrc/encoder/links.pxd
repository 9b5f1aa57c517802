from libc.stdint cimport int16_t, int32_t
cimport cython

from ..base.vector cimport vector
from ..neural.layers cimport Layer
from ..neural.neural cimport Aligned
from .traits cimport TokenCandidates


cdef cppclass Round:
    Layer gate  # before it, but for the first
    Layer sides  # a mention's part as the later one of a pair, and then as the earlier
    Layer product
    Aligned[int16_t] facts  # [N_PAIR_ROWS, width]
    Aligned[int16_t] out
    int32_t bias

# The arrays of a `Scored`.
cdef cppclass Scores:
    vector[int32_t] bounds, antecedents, of_heads, of_links


@cython.final
cdef class LinkScorer:
    cdef Layer mention, query, key
    cdef vector[Round] rounds
    cdef int units, key_units, pair_units
    cdef int shortlist, window
    cdef int32_t least_score

    cdef int fill(self, TokenCandidates candidates, Scores* scores) except -1 nogil
