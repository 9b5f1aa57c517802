"""How strongly each word is drawn to the one before it: levels of NPMI in a small, lossy table."""
cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t

from ..base.doc cimport SENTENCE_START
from ..base.hashing cimport combine
from ..base.prefetch cimport prefetch
from ..text.analysis cimport Analysis

import numpy as np

from fastcoref._util.arrays import damaged, require


# A slot is a 13-bit fingerprint above a 3-bit level, or zero. At most one unknown pair in 2,000 gets a level.
cpdef enum:
    BUCKET_SLOTS = 4
    MAX_LEVEL = 7

cdef enum:
    BATCH = 64  # buckets are fetched this many at a time

cdef struct Place:
    size_t bucket  # its first slot
    uint16_t fingerprint


cdef inline Place place_of(uint64_t first, uint64_t second, uint64_t n_buckets) noexcept nogil:
    cdef uint64_t key = combine(combine(0, first), second)
    return Place((((key >> 32) * n_buckets) >> 32) * BUCKET_SLOTS, <uint16_t>((key >> 16) & ~<uint64_t>MAX_LEVEL))


cdef inline uint8_t level_at(const uint16_t* slots, Place place) noexcept nogil:
    cdef int slot, difference, level = 0
    for slot in range(BUCKET_SLOTS):
        difference = slots[place.bucket + slot] ^ place.fingerprint
        level |= difference & -<int>(difference <= MAX_LEVEL)
    return <uint8_t>level


def pack_levels(const uint64_t[::1] firsts, const uint64_t[::1] seconds, const uint8_t[::1] levels, size_t n_buckets):
    """A table of the levels of pairs of norms. Where there is no room, the earlier pair stays."""
    if not (n_buckets and firsts.shape[0] == seconds.shape[0] == levels.shape[0]):
        raise ValueError("There must be a bucket, and one level for each pair.")
    table = np.zeros((n_buckets, BUCKET_SLOTS), dtype=np.uint16)
    cdef uint16_t[::1] slots = table.reshape(-1)
    cdef Py_ssize_t pair
    cdef size_t slot
    cdef Place place
    for pair in range(levels.shape[0]):
        place = place_of(firsts[pair], seconds[pair], n_buckets)
        if not level_at(&slots[0], place):
            for slot in range(place.bucket, place.bucket + BUCKET_SLOTS):
                if not slots[slot]:
                    slots[slot] = place.fingerprint | (levels[pair] & MAX_LEVEL)
                    break
    return table


def marked_cohesion(Analysis analysis not None):
    """The level that each token is marked with."""
    cdef int32_t index
    return [analysis.nodes[index].cohesion for index in range(analysis.n_tokens)]


@cython.final
cdef class Collocations:
    cdef const uint16_t[:, ::1] table

    def __cinit__(self, arrays):
        table = require(arrays, "slots", np.uint16, (None, BUCKET_SLOTS))
        if not 0 < len(table) < 2**32:
            raise damaged(f"the table of collocations has {len(table)} buckets")
        self.table = table

    def mark(self, Analysis analysis not None):
        """Set every token's cohesion with the token before it in its sentence."""
        cdef const uint16_t* slots = &self.table[0, 0]
        cdef uint64_t n_buckets = self.table.shape[0]
        cdef Place[BATCH] places
        cdef int32_t index, first = 0, end
        with nogil:
            while first < analysis.n_tokens:
                end = min(first + <int>BATCH, analysis.n_tokens)
                for index in range(first, end):
                    places[index - first] = place_of(
                        analysis.tokens[index - 1].norm, analysis.tokens[index].norm, n_buckets
                    )
                    prefetch(slots + places[index - first].bucket)
                for index in range(first, end):
                    analysis.nodes[index].cohesion = (
                        0 if analysis.tokens[index].flags & SENTENCE_START else level_at(slots, places[index - first])
                    )
                first = end
