from libc.stdint cimport int32_t
cimport cython

from ..base.doc cimport Span
from ..base.vector cimport vector
from ..mentions.candidates cimport Candidates, Described
from .spans cimport Extent, TokenHeads


@cython.final
cdef class TokenCandidates(Candidates):
    cdef TokenHeads heads
    cdef vector[Extent] extents
    cdef vector[Span] shown_heads

    cdef int describe(self) except -1 nogil
    cdef void describe_one(self, int32_t index) noexcept nogil
    cdef int show(self, Described described) except -1 nogil
