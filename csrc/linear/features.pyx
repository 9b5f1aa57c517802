"""Hashed weight tables, and the rows of features that training learns them from."""
cimport cython

import numpy as np

from fastcoref._util.arrays import damaged, require

ALL_GROUPS = sum(FeatureGroup)


@cython.final
cdef class Weights:
    """The int16 table `arrays[name]`, checked so that no slot can fall outside it."""

    def __cinit__(self, arrays, str name, int width, uint32_t groups=ALL_GROUPS):
        self.table = require(arrays, name, np.int16, (None, width))
        n_rows = len(self.table)
        if n_rows < 2 or n_rows > 1 << 30 or n_rows & (n_rows - 1):
            raise damaged(f"the table {name!r} has {n_rows} rows, which is not a power of two")
        cdef const int16_t[:, ::1] view = self.table
        self.values = &view[0, 0]
        self.n_bits = n_rows.bit_length() - 1
        self.width = width
        self.groups = groups


@cython.final
cdef class FeatureRows:
    """A sparse matrix of zeros and ones that grows by rows."""

    def __cinit__(self):
        self.bounds.push_back(0)

    def __len__(self):
        return self.bounds.size() - 1

    cdef int append(self, const Features* features) except -1 nogil:
        self.slots.insert(self.slots.end(), features.slots, features.slots + features.count)
        self.bounds.push_back(self.slots.size())
        return 0

    def arrays(self):
        """Copies of `(bounds, slots)`: row r is `slots[bounds[r]:bounds[r + 1]]`."""
        bounds = (<char*>self.bounds.data())[:self.bounds.size() * sizeof(int64_t)]
        slots = (<char*>self.slots.data())[:self.slots.size() * sizeof(uint32_t)]
        return np.frombuffer(bounds, dtype=np.int64), np.frombuffer(slots, dtype=np.uint32)


cdef object int32_array(const vector[int32_t]& values):
    return np.frombuffer((<char*>values.data())[:values.size() * sizeof(int32_t)], dtype=np.int32)


def example_slot(int n_bits, uint32_t first, uint32_t second):
    """The slot of the template "example", by which the tests pin the hash."""
    cdef Features features
    features.n_bits, features.count = n_bits, 0
    add(&features, "example", first, second)
    return features.slots[0]
