
from ..base.vector cimport vector
from .program cimport Flags, Group, Program


cdef int reduce_to_groups(const Program& whole, Flags& kept, vector[Group]& groups) except -1 nogil
cdef int tidy(const Program& program, Flags& kept) except -1 nogil
