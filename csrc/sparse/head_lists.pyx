"""The two matching sources of candidate heads: titles and known heads, each with its precision in training."""
cimport cython
from libc.math cimport llround
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from ..base.hashing cimport combine
from ..base.keyindex cimport NOT_FOUND, KeyIndex
from ..base.symbols cimport is_noun
from ..base.vector cimport vector
from ..mentions.candidates cimport FROM_KNOWN_HEADS, FROM_TITLES
from ..mentions.heads cimport Heads
from ..text.analysis cimport Analysis

import numpy as np

from fastcoref._util.arrays import require
from fastcoref.errors import InputError, UsageError


cpdef enum:
    FULL_PRECISION = 10000

cpdef enum EntryFlag:
    LISTED_TITLE = 1
    LISTED_PREFIX = 2  # a longer entry goes on from here

cdef enum:
    MAX_HEAD_TOKENS = 16

cdef struct Entry:
    uint16_t precision  # out of FULL_PRECISION; 0 for a phrase that is only a prefix
    uint8_t flags  # EntryFlag

cdef struct Found:
    int32_t end
    int32_t row


cdef inline uint32_t inner_word(Analysis analysis, int32_t index) noexcept nogil:
    return <uint32_t>analysis.tokens[index].norm


cdef inline uint32_t last_word(Analysis analysis, int32_t index) noexcept nogil:
    return analysis.nodes[index].lemma if is_noun(analysis.tokens[index].tag) else inner_word(analysis, index)


def phrase_keys(Analysis analysis not None, spans):
    """The key of each span that a scan could match, and the keys of those spans' prefixes."""
    cdef Py_ssize_t start, end, index
    cdef uint64_t state
    keys, prefixes = [], []
    for start, end in spans:
        if not 0 <= start < end <= analysis.n_tokens:
            raise InputError(f"The span ({start}, {end}) is empty or outside the {analysis.n_tokens} tokens.")
        if end - start <= MAX_HEAD_TOKENS and analysis.tokens[start].sentence == analysis.tokens[end - 1].sentence:
            state = 0
            for index in range(start, end - 1):
                state = combine(state, inner_word(analysis, index))
                prefixes.append(state)
            keys.append(combine(state, last_word(analysis, end - 1)))
    return keys, prefixes


@cython.final
cdef class HeadLists:
    cdef KeyIndex index
    cdef vector[Entry] entries

    def __cinit__(self, arrays):
        keys = require(arrays, "keys", np.uint64, (None,))
        cdef const uint16_t[::1] precisions = require(arrays, "precisions", np.uint16, keys.shape)
        cdef const uint8_t[::1] flags = require(arrays, "flags", np.uint8, keys.shape)
        cdef Py_ssize_t row
        self.index = KeyIndex(keys)
        for row in range(flags.shape[0]):
            self.entries.push_back(Entry(precisions[row], flags[row]))

    cdef inline int entries_at(self, Analysis analysis, int32_t start, Found* found) noexcept nogil:
        """List the entries that start at a token, shortest first, and return how many there are."""
        cdef uint64_t state = 0
        cdef int32_t last, row
        cdef int n_found = 0
        for last in range(start, start + MAX_HEAD_TOKENS):
            if analysis.tokens[last].sentence != analysis.tokens[start].sentence:
                break
            row = self.index.find(combine(state, last_word(analysis, last)))
            if row != NOT_FOUND:
                found[n_found] = Found(last + 1, row)
                n_found += 1
            state = combine(state, inner_word(analysis, last))
            if inner_word(analysis, last) != last_word(analysis, last):
                row = self.index.find(state)
            if row == NOT_FOUND or not self.entries[row].flags & LISTED_PREFIX:
                break
        return n_found

    def propose(self, Heads heads not None, double alpha, double beta, int sources):
        """Propose, from left to right, the longest entries whose precision is above their source's threshold."""
        if not (0 <= alpha <= 1 and 0 <= beta <= 1):
            raise UsageError(f"alpha and beta must be from 0 to 1, not {alpha} and {beta}.")
        cdef Analysis analysis = heads.analysis
        cdef long long title_bar = llround(alpha * <int>FULL_PRECISION) if sources & FROM_TITLES else FULL_PRECISION
        cdef long long known_bar = llround(beta * <int>FULL_PRECISION) if sources & FROM_KNOWN_HEADS else FULL_PRECISION
        cdef Found[MAX_HEAD_TOKENS] found
        cdef Entry entry
        cdef int32_t number, start = 0, end
        cdef bint as_title, as_known
        if not sources & (FROM_TITLES | FROM_KNOWN_HEADS):
            return
        with nogil:
            while start < analysis.n_tokens:
                end = start + 1
                number = self.entries_at(analysis, start, found)
                while number:
                    number -= 1
                    entry = self.entries[found[number].row]
                    as_title = entry.flags & LISTED_TITLE and entry.precision > title_bar
                    as_known = entry.precision > known_bar
                    if as_title or as_known:
                        end = found[number].end
                        if as_title:
                            heads.propose(start, end, FROM_TITLES)
                        if as_known:
                            heads.propose(start, end, FROM_KNOWN_HEADS)
                        break
                start = end

    def occurrences(self, Analysis analysis not None):
        """The row of every occurrence of an entry, nested or not, and the rows of those marked as titles."""
        cdef Found[MAX_HEAD_TOKENS] found
        cdef vector[int32_t] rows, title_rows
        cdef int32_t start, number
        with nogil:
            for start in range(analysis.n_tokens):
                for number in range(self.entries_at(analysis, start, found)):
                    rows.push_back(found[number].row)
                    if (analysis.nodes[start].title_start == start
                            and analysis.nodes[start].title_end == found[number].end):
                        title_rows.push_back(found[number].row)
        return [row for row in rows], [row for row in title_rows]


def proposed_sources(Heads heads not None):
    """The sources behind each head, by its span."""
    return {(head.start, head.end): head.sources for head in heads.heads}
