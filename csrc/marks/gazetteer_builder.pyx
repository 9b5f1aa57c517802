"""Compiles lines of titles into the table that a `Gazetteer` reads."""
cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libcpp.deque cimport deque

from ..base.doc cimport fold
from ..base.hashing cimport high_bits
from ..base.prefetch cimport prefetch
from ..base.vector cimport vector
from .title_keys cimport (
    BUCKET_SLOTS, IS_PREFIX, IS_TITLE, MAX_PROBES, SLOT_FLAGS, Characters, TitleKey, add_character, bucket_start,
    character_at, characters_of, empty_key, end_without_qualifier, fingerprint_of, is_word_character, next_address,
)

import numpy as np


cdef enum:
    KEYS_PER_BUCKET = 5  # on average; about one bucket in seven is then full
    RECENT_BITS = 14
    LOOK_AHEAD = 16

cdef packed struct Entry:
    uint64_t slot
    uint32_t djb2


cdef bint insert(uint64_t* slots, uint64_t n_buckets, Entry entry) noexcept nogil:
    cdef uint64_t address = entry.djb2, fingerprint = entry.slot & ~<uint64_t>SLOT_FLAGS
    cdef uint64_t* bucket
    cdef int _probe, slot
    for _probe in range(MAX_PROBES):
        bucket = slots + bucket_start(address, n_buckets)
        for slot in range(BUCKET_SLOTS):
            if not bucket[slot] or bucket[slot] ^ fingerprint <= SLOT_FLAGS:
                bucket[slot] |= entry.slot
                return True
        address = next_address(address, fingerprint)
    return False


@cython.final
cdef class TableBuilder:
    """Keeps twelve bytes for each title and prefix, and none of the text."""

    cdef deque[Entry]* entries  # grows without copying. Even an empty one allocates, so `new` makes it.
    cdef vector[uint64_t] recent  # a sorted list repeats its prefixes line after line
    cdef readonly Py_ssize_t n_titles  # lines that were not blank

    def __cinit__(self):
        self.entries = new deque[Entry]()
        self.recent.assign(1 << RECENT_BITS, 0)

    def __dealloc__(self):
        del self.entries

    cdef inline int add_entry(self, const TitleKey* key, int flag) except -1 nogil:
        cdef uint64_t slot = fingerprint_of(key) | flag
        if self.recent[high_bits(slot, RECENT_BITS)] != slot:
            self.recent[high_bits(slot, RECENT_BITS)] = slot
            self.entries.push_back(Entry(slot, key.djb2))
        return 0

    cdef int add_title(self, Characters text, Py_ssize_t start, Py_ssize_t end) except -1 nogil:
        cdef TitleKey key = empty_key()
        cdef uint32_t character
        cdef Py_ssize_t index
        end = end_without_qualifier(text, start, end)
        if start == end:
            return 0
        for index in range(start, end):
            character = character_at(text, index)
            if key.in_word and not is_word_character(fold(character)):
                self.add_entry(&key, IS_PREFIX)
            add_character(&key, character)
        self.n_titles += 1
        return self.add_entry(&key, IS_TITLE)

    def add_lines(self, str lines not None):
        cdef Characters text = characters_of(lines)
        cdef Py_ssize_t index, start = 0, length = len(lines)
        with nogil:
            for index in range(length + 1):
                if index == length or character_at(text, index) == c"\n":
                    self.add_title(text, start, index)
                    start = index + 1

    def n_buckets(self):
        """The length of the table for the titles so far."""
        fingerprints = np.empty(self.entries.size(), dtype=np.uint64)
        cdef uint64_t[::1] out = fingerprints
        cdef size_t index
        for index in range(self.entries.size()):
            out[index] = self.entries[0][index].slot & ~<uint64_t>SLOT_FLAGS
        fingerprints.sort()
        cdef size_t n_keys = 0
        for index in range(self.entries.size()):
            n_keys += index == 0 or out[index] != out[index - 1]
        return n_keys // KEYS_PER_BUCKET + 1

    cdef bint fill(self, uint64_t* slots, uint64_t n_buckets) noexcept nogil:
        cdef size_t index
        for index in range(self.entries.size()):
            if index + LOOK_AHEAD < self.entries.size():
                prefetch(slots + bucket_start(self.entries[0][index + LOOK_AHEAD].djb2, n_buckets))
            if not insert(slots, n_buckets, self.entries[0][index]):
                return False
        return True

    def table(self):
        cdef uint64_t[:, ::1] slots
        cdef uint64_t n_buckets = self.n_buckets()
        while True:
            slots = table = np.zeros((n_buckets, BUCKET_SLOTS), dtype=np.uint64)
            if self.fill(&slots[0, 0], n_buckets):
                return table
            n_buckets += n_buckets // 8 + 1  # some key met only full buckets, which is all but impossible
