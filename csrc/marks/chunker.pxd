from libc.stdint cimport int32_t, uint8_t

from ..base.vector cimport vector
from ..linear.features cimport Features, Weights
from ..text.analysis cimport Analysis


# Label 0 is OUTSIDE, and a chunk of type t has the labels 1 + N_POSITIONS * t + its Position.
cdef enum:
    OUTSIDE = 0
    N_POSITIONS = 4
    N_LAYERS = 2
    MAX_TYPES = 6

cdef enum Position:
    BEGIN, INSIDE, LAST, UNIT

cdef struct Chunk:
    int32_t start
    int32_t end
    int32_t type
    int32_t margin  # by how much its first label beat OUTSIDE, before any offset


cdef class Chunker:
    cdef readonly Weights weights  # the columns are the first layer's labels, then the second's
    cdef readonly int n_labels
    cdef public int32_t offset  # added to every label but OUTSIDE in the second layer, to trade for recall

    cdef bint considers(self, Analysis analysis, int32_t index) noexcept nogil
    cdef void token_features(self, Analysis analysis, int32_t index, Features* features) noexcept nogil
    cdef int find(self, Analysis analysis, vector[Chunk]& chunks) except -1 nogil
    cdef int label_tokens(
        self, Analysis analysis, vector[uint8_t]& first, vector[uint8_t]& second, vector[int32_t]& margins
    ) except -1 nogil
