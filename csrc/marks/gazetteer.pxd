from libc.stdint cimport int32_t, uint64_t
cimport cython

from ..base.doc cimport Doc


@cython.final
cdef class Gazetteer:
    cdef object table  # keeps the slots alive, and mapped if they are a file's
    cdef const uint64_t* slots  # laid out as title_keys.pxd describes
    cdef uint64_t n_buckets

    cdef bint holds(self, Doc doc, int32_t start, int32_t end) noexcept nogil
