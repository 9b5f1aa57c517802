from libc.stdint cimport int32_t, uint32_t, uint64_t
cimport cython

from .hashing cimport combine, high_bits
from .prefetch cimport prefetch
from .vector cimport vector


cdef enum:
    NOT_FOUND = -1
    LOOK_AHEAD = 8  # keys, from `expect` to `find`

cdef packed struct KeySlot:
    uint64_t key
    int32_t row  # NOT_FOUND in an empty slot


@cython.final
cdef class KeyIndex:
    cdef vector[KeySlot] slots  # open addressing, at most two thirds full
    cdef int n_bits

    cdef inline void expect(self, uint64_t key) noexcept nogil:
        prefetch(&self.slots[high_bits(combine(0, key), self.n_bits)])

    cdef inline int32_t find(self, uint64_t key) noexcept nogil:
        cdef uint32_t mask = self.slots.size() - 1
        cdef uint32_t slot = high_bits(combine(0, key), self.n_bits)
        while self.slots[slot].row != NOT_FOUND and self.slots[slot].key != key:
            slot = (slot + 1) & mask
        return self.slots[slot].row
