from libc.stdint cimport int16_t, int32_t, uint8_t
cimport cython

from ..base.doc cimport Span
from ..base.vector cimport vector
from ..mentions.candidates cimport Head
from ..neural.layers cimport Layer
from .states cimport States


cdef enum:
    LEFT_REACH = 16  # how many tokens a mention may have on each side, its head included
    RIGHT_REACH = 56

cdef struct Extent:
    Span tokens
    int32_t margin  # by how much its less certain side beat the next best place


@cython.final
cdef class SpanScorer:
    cdef Layer head, queries, keys
    cdef int units  # of the head's hidden layer, and of each side
    cdef const int16_t[::1] head_out
    cdef int32_t head_bias
    cdef const int16_t[:, ::1] offsets  # the left side's, then the right's
    cdef const int16_t[:, ::1] side_outs
    cdef int32_t least_head_score


@cython.final
cdef class TokenHeads:
    cdef readonly States states
    cdef SpanScorer scorer
    cdef vector[int32_t] scores  # g of each token
    cdef vector[Head] heads  # by anchor, and then the shorter first. Each `start` and `end` is the least it must cover.

    cdef int find(self) except -1 nogil
    cdef int add_tokens(self, vector[uint8_t]& wanted) except -1 nogil
    cdef int widen(self, vector[Extent]& extents) except -1 nogil
