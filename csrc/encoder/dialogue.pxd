from libc.stdint cimport int32_t

from ..base.vector cimport vector
from ..linear.features cimport FeatureRows, Weights
from ..mentions.candidates cimport Links
from .states cimport States
from .traits cimport TokenCandidates


cdef int read_dialogue(
    States states, TokenCandidates found, Links links, int32_t* scores, Weights weights, FeatureRows rows,
    vector[int32_t]* listed,
) except -1 nogil
