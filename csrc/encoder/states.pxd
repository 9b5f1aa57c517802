from libc.stdint cimport int16_t, int32_t, int8_t, uint32_t, uint8_t
cimport cython

from ..base.doc cimport Doc, Span
from ..base.keyindex cimport KeyIndex
from ..base.vector cimport vector
from ..neural.layers cimport Layer, Processor
from ..neural.neural cimport Aligned
from ..text.lexicon cimport Lexeme, Lexicon
from ..text.tagged cimport Tagged
from .reader cimport Reader


@cython.final
cdef class Encoder:
    cdef readonly str instruction_set
    cdef Processor processor
    cdef Lexicon lexicon
    cdef KeyIndex index
    cdef const int8_t[:, ::1] table
    cdef int16_t table_scale
    cdef const int16_t[:, ::1] facts
    cdef Reader reader
    cdef int word_units, state_units
    cdef Layer tagger  # the tags, and then the types
    cdef Layer relations


@cython.final
cdef class States:
    cdef readonly Doc doc
    cdef Tagged text
    cdef Encoder encoder
    cdef vector[uint8_t] hinted_genders  # lexicon.Gender of each token; empty if there are no hints
    cdef vector[int32_t] rows  # of the table, for each token's word
    cdef vector[uint32_t] facts  # a set of `Fact` for each token
    cdef Aligned[uint8_t] words  # [token, unit], of the tokens `kept`
    cdef Span kept
    cdef int32_t most_kept
    cdef Aligned[uint8_t] states  # [token, unit]
    cdef bint is_encoded

    cdef int encode(self) except -1 nogil
    cdef void keep_words(self, int32_t first) noexcept nogil
    cdef int relation(self, int32_t token) noexcept nogil

    cdef inline const Lexeme* lexeme(self, int32_t token) noexcept nogil:
        return &self.encoder.lexicon.lexemes[self.doc.tokens[token].lexeme]

    cdef inline const uint8_t* words_of(self, int32_t first, int32_t end) noexcept nogil:
        """They last until the next call."""
        if first < self.kept.start or end > self.kept.end:
            self.keep_words(first)
        return self.words.data() + <size_t>(first - self.kept.start) * self.encoder.word_units

    cdef inline uint8_t* state(self, int32_t token) noexcept nogil:
        return self.states.data() + <size_t>token * self.encoder.state_units


cdef int encode_together(Encoder encoder, vector[void*]& group) except -1 nogil
