from libc.stdint cimport int32_t

from ..base.doc cimport Doc, Span
from ..base.vector cimport vector


cdef int number_quotations(Doc doc, vector[int32_t]& numbers) except -1 nogil
cdef bint is_left_open(Doc doc, Span quotation) noexcept nogil
