from libc.stdint cimport int32_t, int64_t, uint8_t

from ..base.vector cimport vector
from ..mentions.candidates cimport Candidates, Links
from ..mentions.ranking cimport Ranking


# The arrays of a `Linked`, with an entry for each mention.
cdef cppclass Joined:
    vector[int32_t] clusters  # NONE if it is not kept
    vector[int32_t] antecedents
    vector[int32_t] reasons
    vector[int32_t] odds  # of each link that a ranking chose


cdef int weigh(
    const int32_t* scores, size_t count, int64_t offset, int64_t scale, vector[int32_t]& values
) except -1 nogil
cdef int join(
    Candidates found, Links links, const uint8_t* kept, bint constrained, bint singletons, Ranking ranking,
    Joined* joined,
) except -1 nogil
