from libc.stdint cimport int64_t

from .program cimport Flags, Program


cdef int solve_by_blocks(const Program& program, Flags& kept, int64_t nodes_left) except -1 nogil
