from libc.stdint cimport int32_t, uint8_t

from ..base.doc cimport Span
from ..neural.layers cimport Processor


# Some of a document's tokens, whose states are worked out together.
cdef struct Piece:
    Span own
    Span seen  # with the words around them


cdef class Reader:
    cdef Processor processor
    cdef int word_units, state_units
    cdef int batch  # the most pieces that it takes at once

    cdef Piece piece_from(self, int32_t start, int32_t n_tokens) noexcept nogil
    cdef int read(self, const Piece* pieces, int n_pieces, const uint8_t* words, uint8_t* states) except -1 nogil
