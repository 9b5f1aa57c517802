from libc.stdint cimport int32_t
cimport cython

from ..base.vector cimport vector
from ..mentions.candidates cimport Links
from .program cimport Flags, Group, Program


@cython.final
cdef class Search:
    cdef Program program
    cdef Flags kept
    cdef vector[Group] groups
    cdef vector[Flags] group_solutions
    cdef vector[int32_t] unproven

    cdef int pose(self, const int32_t* head_scores, int32_t size, Links links) except -1 nogil
    cdef int solve(self, int32_t nodes_per_candidate) except -1 nogil
