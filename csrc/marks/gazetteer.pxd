from libc.stdint cimport uint64_t
cimport cython


@cython.final
cdef class Gazetteer:
    cdef object table  # keeps the slots alive, and mapped if they are a file's
    cdef const uint64_t* slots  # laid out as title_keys.pxd describes
    cdef uint64_t n_buckets
