from libc.stdint cimport int32_t
from libcpp.vector cimport vector
cimport cython

from .mentions cimport Mentions


@cython.final
cdef class Antecedents:
    cdef readonly Mentions found
    cdef vector[int32_t] bounds  # mention v may link to antecedents[bounds[v]:bounds[v + 1]], nearest first
    cdef vector[int32_t] antecedents
