from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector
cimport cython

from ..text.analysis cimport Analysis
from ..base.doc cimport Span


cpdef enum Source:
    FROM_TAGGER = 1
    FROM_NAMES = 2
    FROM_TITLES = 4
    FROM_KNOWN_HEADS = 8
    FROM_TREES = 16

cdef struct Head:
    int32_t start
    int32_t end
    int32_t anchor  # its highest token in the tree
    int32_t margin  # the head tagger's confidence
    Span extent  # the whole mention where that is given, and otherwise empty
    uint8_t sources  # Source


@cython.final
cdef class Heads:
    cdef readonly Analysis text
    cdef vector[Head] heads
    cdef vector[int32_t] owners  # the head that each token is in, or NONE

    cdef Head* propose(self, int32_t start, int32_t end, Source source) except? NULL nogil
    cdef int put_in_order(self) except -1 nogil
