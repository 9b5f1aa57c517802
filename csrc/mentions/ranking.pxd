from libc.stdint cimport int32_t, uint32_t

from ..base.vector cimport vector


# A cluster that an anaphor may join.
cdef struct Option:
    int32_t cluster
    int32_t antecedent  # of its best link
    int32_t best  # that link's score
    int32_t mass  # of all its links together
    int32_t n_links
    uint32_t notes  # whatever a subclass keeps of those links

cdef struct Choice:
    int32_t antecedent  # or NONE
    int32_t odds  # of its cluster against all the others and a new one


cdef class Ranking:
    cdef int32_t offset

    cdef void note_link(self, Option* option, int32_t antecedent, int32_t anaphor) noexcept nogil
    cdef int note_mention(self, int32_t cluster, int32_t mention) except -1 nogil
    cdef int correct(self, const Option* option, int32_t anaphor, int32_t* score) except -1 nogil
    cdef int choose(self, const vector[Option]& options, int32_t anaphor, Choice* choice) except -1 nogil
