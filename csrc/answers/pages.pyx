# cython: boundscheck=True
"""The words of what a reader sees, as `str.split` finds them, and the kind of cut before each."""
cimport cython
from libc.stdint cimport int32_t
from libcpp.algorithm cimport lower_bound

from ..base.ordered cimport count_below
from ..base.vector cimport vector
from ..linear.features cimport int32_array


# The greatest is the best place to cut, and the last two are always cut.
cpdef enum Cut:
    AFTER_HEADING, WORD, SENTENCE, LINE, ROW, PARAGRAPH, HEADING, FURNITURE


@cython.final
cdef class PageWords:
    """`shown` is a `Prose`, and `layout` has the tokens of the caller's text."""

    cdef str text
    cdef vector[int32_t] starts, ends, cuts
    cdef const int32_t[:] token_starts, token_ends, shown_starts, shown_ends

    def __cinit__(self, shown, layout):
        cdef Py_ssize_t place
        cdef Py_UCS4 character
        cdef bint is_inside = False
        self.text, self.shown_starts, self.shown_ends = shown
        self.token_starts, self.token_ends = layout.token_starts, layout.token_ends
        for place, character in enumerate(self.text):
            if is_inside == character.isspace():
                if is_inside:
                    self.ends.push_back(place)
                else:
                    self.starts.push_back(place)
                is_inside = not is_inside
        self.ends.resize(self.starts.size(), len(self.text))
        self.cuts.assign(self.starts.size() + 1, WORD)

    def cut_at_tokens(self, tokens, Cut kind):
        """Before each of these, unless it is in one word with the last. At a line's start, a sentence is a LINE."""
        cdef int32_t token, before, after, word
        for token in tokens:
            if 0 < token < len(self.token_starts):
                before, after = self.token_ends[token - 1], self.token_starts[token]
                if self.shown_starts is not None:
                    before, after = count_below(self.shown_starts, before), count_below(self.shown_ends, after + 1)
                word = self.word_from(before)
                if <size_t>word < self.starts.size() and self.starts[word] <= after:
                    self.cuts[word] = LINE if kind == SENTENCE and self.opens_line(word) else kind

    def raise_cut(self, int32_t place, Cut kind):
        """Before the first word from that place of the page."""
        cdef int32_t word = self.word_from(place)
        self.cuts[word] = max(self.cuts[word], <int>kind)

    def join_to_heading(self, int32_t place):
        cdef int32_t word = self.word_from(place)
        if self.cuts[word] < HEADING:
            self.cuts[word] = AFTER_HEADING

    def arrays(self):
        """The words' starts and ends, and the cuts, of which the last ends the page."""
        self.cuts[self.starts.size()] = HEADING
        return int32_array(self.starts), int32_array(self.ends), int32_array(self.cuts)

    cdef int32_t word_from(self, int32_t place) noexcept:
        return lower_bound(self.starts.data(), self.starts.data() + self.starts.size(), place) - self.starts.data()

    cdef bint opens_line(self, int32_t word) except -1:
        return word and self.text.find("\n", self.ends[word - 1], self.starts[word]) >= 0
