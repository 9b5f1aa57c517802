# cython: boundscheck=True
"""A result's tokens and mentions as plain Python values."""
cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from ..base.ordered cimport count_below
from ..base.symbols cimport TAG_STOP
from ..clusters cimport rows


@cython.final
@cython.no_gc
cdef class Row:
    """The fields of rows.Row, in their order."""

    cdef readonly int32_t cluster, start, end, token_start, token_end, head_start, head_end, head_token_start
    cdef readonly int32_t head_token_end, sentence, kind, entity_type, antecedent, confidence, reason, candidate, root
    cdef readonly int32_t form, role, number, gender, sure_of_gender, opens_commonly, speaker_start, speaker_end


def read_rows(array):
    """Of MENTION_DTYPE."""
    cdef bytes content = array.tobytes()
    cdef list found = [Row.__new__(Row) for _ in range(len(content) // sizeof(rows.Row))]
    cdef size_t number
    for number in range(len(found)):
        memcpy(&(<Row>found[number]).cluster, <const rows.Row*><const char*>content + number, sizeof(rows.Row))
    return found


@cython.final
cdef class Words:
    """Beyond either end of the document there is an empty word with no tag."""

    cdef readonly object layout
    cdef readonly str text
    cdef readonly bytes tags
    cdef readonly Py_ssize_t n_tokens
    cdef const int32_t[:] starts, ends, sentences
    cdef str apostrophe

    def __cinit__(self, layout):
        self.text, self.starts, self.ends = layout.as_read
        self.layout, self.sentences = layout, layout.sentence_bounds
        self.tags, self.n_tokens = layout.notes.column("tag"), len(self.starts)

    cpdef Py_ssize_t start(self, Py_ssize_t token) except -1:
        return self.starts[token] if 0 <= token < self.n_tokens else len(self.text)

    cpdef Py_ssize_t end(self, Py_ssize_t token) except -1:
        return self.ends[token] if 0 <= token < self.n_tokens else len(self.text)

    cpdef str written(self, Py_ssize_t token):
        return self.text[self.start(token):self.end(token)]

    cpdef str lower(self, Py_ssize_t token):
        return self.written(token).lower().replace("’", "'")

    def opens_sentence(self, Py_ssize_t token):
        cdef Py_ssize_t sentence = count_below(self.sentences, token)
        return sentence < len(self.sentences) and self.sentences[sentence] == token

    def touches_previous(self, Py_ssize_t token):
        return self.start(token) == self.end(token - 1)

    def is_punctuation(self, token):
        return self.tags[token] >= TAG_STOP

    def possessive_ending(self, *, bint is_plural):
        if self.apostrophe is None:
            self.apostrophe = "’" if self.text.count("’") > self.text.count("'") else "'"
        return " " * self.layout.counts_tokens + self.apostrophe + ("" if is_plural else "s")

    def among(self, frozenset words not None, bytes tags not None):
        """The tokens that are one of these words, and have one of these tags."""
        cdef Py_ssize_t token
        cdef const unsigned char* own = self.tags
        cdef unsigned long long wanted = 0
        for token in tags:
            wanted |= 1ULL << token
        return [
            token for token in range(min(self.n_tokens, len(self.tags)))
            if wanted >> (own[token] & 63) & 1 and self.lower(token) in words
        ]

    def after_blank_lines(self):
        """The tokens that follow one, or the end of a page."""
        cdef Py_ssize_t token, place, n_breaks
        cdef Py_UCS4 character
        cdef list found = []
        for token in range(1, self.n_tokens):
            n_breaks = 0
            for place in range(self.ends[token - 1], self.starts[token]):
                character = self.text[place]
                n_breaks += 2 * (character in "\f\u2029") + (character == "\n")
                n_breaks += character == "\r" and self.text[place + 1] != "\n"
            if n_breaks > 1:
                found.append(token)
        return found
