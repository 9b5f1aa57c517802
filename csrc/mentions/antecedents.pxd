from libc.stdint cimport int32_t
cimport cython

from ..base.vector cimport vector
from .mentions cimport Mentions


@cython.final
cdef class Antecedents:
    cdef readonly Mentions found
    cdef vector[int32_t] bounds  # mention v may link to antecedents[bounds[v]:bounds[v + 1]], nearest first
    cdef vector[int32_t] antecedents
