from libc.stdint cimport int32_t, uint8_t
cimport cython

from ..base.vector cimport vector
from ..text.analysis cimport Analysis
from .candidates cimport Head, Source


@cython.final
cdef class Heads:
    cdef readonly Analysis analysis
    cdef vector[Head] heads
    cdef vector[int32_t] owners  # the head that each token is in, or NONE

    cdef Head* propose(self, int32_t start, int32_t end, Source source) except? NULL nogil
    cdef int put_in_order(self) except -1 nogil
