from libc.stdint cimport int64_t

from .program cimport Flags, Program


cdef int sweep(const Program& program, Flags& kept, size_t max_states, int64_t* nodes_left) except -1 nogil
