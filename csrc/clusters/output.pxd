from libc.stdint cimport int32_t

from ..base.vector cimport vector
from ..mentions.candidates cimport Described
from .rows cimport Row


cdef int list_rows(
    Described described, const int32_t* clusters, const int32_t* antecedents, const int32_t* reasons,
    const int32_t* confidences, bint singletons, vector[Row]& rows,
) except -1 nogil
cdef object row_array(const vector[Row]& rows)
