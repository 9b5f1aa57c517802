
cimport cython

from ..base.doc cimport Span
from ..base.vector cimport vector
from ..mentions.candidates cimport Candidates
from .reporters cimport Reporter
from .spans cimport Extent, TokenHeads
from .speeches cimport Speech


@cython.final
cdef class TokenCandidates(Candidates):
    cdef TokenHeads heads
    cdef vector[Extent] extents
    cdef vector[Span] shown_heads
    cdef vector[Reporter] reporters  # by the number of the quotation
    cdef vector[Speech] speeches
    cdef bint is_story

    cdef int describe(self) except -1 nogil
