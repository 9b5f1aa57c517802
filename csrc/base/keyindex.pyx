"""A read-only hash table from 64-bit keys to their row in a model's arrays."""
cimport cython

import numpy as np


@cython.final
cdef class KeyIndex:
    """Built when a model loads, so a damaged file cannot hold a table that never ends a probe."""

    def __cinit__(self, const uint64_t[::1] keys not None):
        cdef Py_ssize_t row
        cdef uint32_t slot, mask
        self.n_bits = max(2, int(keys.shape[0] * 3 // 2).bit_length())
        self.slots.assign(<size_t>1 << self.n_bits, KeySlot(key=0, row=NOT_FOUND))
        mask = self.slots.size() - 1
        with nogil:
            for row in range(keys.shape[0]):
                slot = high_bits(combine(0, keys[row]), self.n_bits)
                while self.slots[slot].row != NOT_FOUND and self.slots[slot].key != keys[row]:
                    slot = (slot + 1) & mask
                self.slots[slot].key = keys[row]
                self.slots[slot].row = row

    def rows(self, const uint64_t[::1] keys not None):
        """The row of each key, or -1."""
        found = np.empty(keys.shape[0], dtype=np.int32)
        cdef int32_t[::1] out = found
        cdef Py_ssize_t index
        for index in range(keys.shape[0]):
            out[index] = self.find(keys[index])
        return found
