from libc.stdint cimport int32_t, uint8_t
cimport cython

from ..base.doc cimport Span
from ..base.vector cimport vector
from ..marks.names cimport NameFinder, TokenNote
from ..mentions.candidates cimport Described, Links
from .rows cimport Row, RowNote


cdef struct SpeechNote:
    Span tokens
    Span speaker  # empty if there is none
    Span head
    int32_t kind
    int32_t confidence

cdef struct Chance:
    int32_t row  # of the antecedent
    float value

cdef cppclass Taking:
    const Row* rows
    int32_t n_rows
    vector[RowNote] notes
    vector[Chance] chances  # the links of the row in hand
    int32_t n_found  # names. Those after them are known only by their mentions.


@cython.final
cdef class Notebook:
    cdef NameFinder finder
    cdef vector[TokenNote] tokens
    cdef vector[SpeechNote] speeches
    cdef vector[uint8_t] pulls
    cdef Taking taking

    cdef int take(
        self, Described described, Links links, const int32_t* head_scores, const Row* rows, int32_t n_rows
    ) except -1 nogil
    cdef tuple fields(self)
