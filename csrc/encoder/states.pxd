from libc.stdint cimport int16_t, int32_t, int8_t, uint8_t
cimport cython

from ..base.doc cimport Doc
from ..base.keyindex cimport KeyIndex
from ..base.vector cimport vector
from ..neural.lanes cimport LSTM_UNITS
from ..neural.layers cimport Layer, Processor
from ..neural.neural cimport Aligned
from ..text.lexicon cimport Lexeme, Lexicon
from ..text.tagged cimport Tagged


cdef enum:
    WORD_UNITS = 64
    STATE_UNITS = 2 * LSTM_UNITS
    BLOCK = 32  # the rows that go through a layer together, so that their sums stay in the cache


@cython.final
cdef class Encoder:
    cdef readonly str instruction_set
    cdef Processor processor
    cdef Lexicon lexicon
    cdef KeyIndex index
    cdef const int8_t[:, ::1] table
    cdef int16_t table_scale
    cdef const int16_t[:, ::1] facts
    cdef vector[Layer] lstms  # forward, then backward, for each layer
    cdef Layer tagger  # the tags, and then the types
    cdef Layer relations


@cython.final
cdef class States:
    cdef readonly Doc doc
    cdef Tagged text
    cdef Encoder encoder
    cdef vector[uint8_t] hinted_genders  # lexicon.Gender of each token; empty if there are no hints
    cdef Aligned[uint8_t] words  # [token, WORD_UNITS]
    cdef Aligned[uint8_t] states  # [token, STATE_UNITS]
    cdef bint is_encoded

    cdef int encode(self) except -1 nogil
    cdef int relation(self, int32_t token) noexcept nogil

    cdef inline const Lexeme* lexeme(self, int32_t token) noexcept nogil:
        return &self.encoder.lexicon.lexemes[self.doc.tokens[token].lexeme]

    cdef inline uint8_t* word(self, int32_t token) noexcept nogil:
        return self.words.data() + <size_t>token * WORD_UNITS

    cdef inline uint8_t* state(self, int32_t token) noexcept nogil:
        return self.states.data() + <size_t>token * STATE_UNITS
