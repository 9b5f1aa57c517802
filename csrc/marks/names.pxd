from libc.stdint cimport int32_t, uint8_t
cimport cython

from ..base.doc cimport ALL_CAPS, CAPITALISED, HAS_LETTER, SPACE_BEFORE, Doc, is_digit, is_upper
from ..base.vector cimport vector
from ..text.words cimport classify_word
from .gazetteer cimport Gazetteer


cdef enum:
    LONGEST_NAME = 12  # tokens
    LONGEST_TEXT = 200  # characters
    NAMES_A_BODY = 2  # a `TokenNote.is_common` for a word such as "Museum" or "Senate"

# What a result keeps of each token. fastcoref._layout mirrors these two.
cdef struct TokenNote:
    uint8_t tag
    uint8_t noun_class
    uint8_t is_quoted
    uint8_t sex  # of a first name
    uint8_t is_common  # it has a capital, but is also an everyday word

cdef struct Name:
    int32_t start
    int32_t end
    int32_t head_end  # "Bank" ends there in "Bank of Spain"
    int32_t noun_class
    int32_t is_common  # its last word is also an everyday one
    int32_t is_cut  # a capital, a number or a hyphen beside it may belong to it


@cython.final
cdef class NameFinder:
    cdef Doc doc
    cdef Gazetteer titles  # or None
    cdef const TokenNote* notes
    cdef vector[Name] names

    cdef int find(self) except -1 nogil
    cdef bint may_be_name(self, int32_t token) noexcept nogil

    cdef inline TokenNote note(self, int32_t token) noexcept nogil:
        return self.notes[token] if 0 <= token < self.doc.n_tokens else TokenNote(0, 0, 0, 0, 0)

    cdef inline bint opens(self, int32_t token) noexcept nogil:
        """A sentence. So does the end of the text."""
        return token >= self.doc.n_tokens or self.doc.tokens[token].sentence != self.doc.tokens[token - 1].sentence

    cdef inline bint has_capital(self, int32_t token) noexcept nogil:
        return self.doc.tokens[token].flags & CAPITALISED

    cdef inline bint is_capital(self, int32_t token) noexcept nogil:
        """It has a capital that tells something."""
        return self.has_capital(token) and not self.opens(token)

    cdef inline bint is_joined(self, int32_t token) noexcept nogil:
        """To the token before it, with no space."""
        return 0 < token < self.doc.n_tokens and not self.doc.tokens[token].flags & SPACE_BEFORE

    cdef inline bint is_part(self, int32_t token, int parts) noexcept nogil:
        return classify_word(self.doc.tokens[token].norm).parts & parts != 0

    cdef inline bint is_quotation_mark(self, int32_t token) noexcept nogil:
        if not 0 <= token < self.doc.n_tokens or self.n_characters(token, token + 1) != 1:
            return False
        return <Py_UCS4>self.doc.character(self.doc.tokens[token].start) in "\"'“”‘’"

    cdef inline bint is_small(self, int32_t token) noexcept nogil:
        """It has no capital anywhere, as "iPhone" has."""
        cdef int32_t index
        for index in range(self.doc.tokens[token].start, self.doc.tokens[token].end):
            if is_upper(self.doc.character(index)):
                return False
        return True

    cdef inline bint is_lower(self, int32_t token) noexcept nogil:
        return self.doc.tokens[token].flags & (HAS_LETTER | ALL_CAPS) == HAS_LETTER and self.is_small(token)

    cdef inline bint is_number(self, int32_t token) noexcept nogil:
        cdef int32_t index
        for index in range(self.doc.tokens[token].start, self.doc.tokens[token].end):
            if not is_digit(self.doc.character(index)):
                return False
        return 0 <= token < self.doc.n_tokens

    cdef inline int32_t n_characters(self, int32_t start, int32_t end) noexcept nogil:
        return self.doc.tokens[end - 1].end - self.doc.tokens[start].start
