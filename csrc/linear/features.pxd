# Sparse features. A feature function fills a `Features`; inference sums its weights and training stores it.
from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t
cimport cython

from ..base.vector cimport vector


cdef extern from "linear/feature_hash.h" nogil:
    cdef cppclass Features "fastcoref::Features":
        int n_bits
        uint32_t groups
        int count
        uint32_t* slots

    # add(features, "template name", value, ...), with one or more integer values
    void add "fastcoref::add_feature"(Features* features, const char* name, ...)
    void add_columns "fastcoref::add_columns"(
        const int16_t* table, size_t stride, int width, const Features* features, int32_t* scores
    )
    void prefetch_rows "fastcoref::prefetch_rows"(const int16_t* table, size_t stride, const Features* features)

# The first seven are the paper's groups of head features. A model may leave out any, for an ablation.
cpdef enum FeatureGroup:
    GAZETTEER = 1
    PART_OF_SPEECH = 2
    WORDNET = 4
    NEIGHBOURS = 8
    LENGTH = 16
    NPMI = 32
    CONJUNCTIONS = 64
    TREE = 128
    REPETITION = 256
    ENTITY_TYPES = 512


cdef inline int bucket(int64_t value) noexcept nogil:
    """Exact up to 4, then one step for each doubling, up to 12."""
    cdef int step = 5
    if value <= 4:
        return max(value, 0)
    value >>= 3
    while value and step < 12:
        value >>= 1
        step += 1
    return step


@cython.final
cdef class Weights:
    cdef readonly object table
    cdef const int16_t* values  # 2**n_bits rows of `width` columns
    cdef readonly int n_bits
    cdef readonly int width
    cdef readonly uint32_t groups

    cdef inline void begin(self, Features* features) noexcept nogil:
        features.n_bits = self.n_bits
        features.groups = self.groups
        features.count = 0

    cdef inline int32_t total(self, const Features* features) noexcept nogil:
        """The score under a table of one column."""
        cdef int32_t index, score = 0
        for index in range(features.count):
            score += self.values[features.slots[index]]
        return score

    cdef inline void accumulate(self, const Features* features, int32_t* scores) noexcept nogil:
        """Add to one score for each column."""
        add_columns(self.values, self.width, self.width, features, scores)

    cdef inline void accumulate_part(
        self, const Features* features, int first, int width, int32_t* scores
    ) noexcept nogil:
        add_columns(self.values + first, self.width, width, features, scores)

    cdef inline void prefetch(self, const Features* features) noexcept nogil:
        prefetch_rows(self.values, self.width, features)


@cython.final
cdef class FeatureRows:
    cdef vector[uint32_t] slots
    cdef vector[int64_t] bounds

    cdef int append(self, const Features* features) except -1 nogil


cdef object int32_array(const vector[int32_t]& values)
