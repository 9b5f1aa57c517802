"""The seam behind which a network turns the bytes of words into the bytes of states."""
from ..neural.layers cimport processor_for


cdef class Reader:
    """Read-only once built. A subclass checks its arrays, and sets `state_units` and `batch`."""

    def __cinit__(self, arrays, int word_units, instruction_set):
        self.processor, self.word_units = processor_for(instruction_set), word_units

    cdef Piece piece_from(self, int32_t start, int32_t n_tokens) noexcept nogil:
        """The piece that starts where the last one ended. It sees no word before those that the last one saw."""
        return Piece(Span(start, n_tokens), Span(0, n_tokens))

    cdef int read(self, const Piece* pieces, int n_pieces, const uint8_t* words, uint8_t* states) except -1 nogil:
        """The words start with the first that is seen, and the states with the first piece's own.

        The pieces are up to `batch` of one text, or any number of whole texts, one after another.
        """
        with gil:
            raise NotImplementedError
