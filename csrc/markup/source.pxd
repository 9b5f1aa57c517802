cimport cython
from libc.stdint cimport int32_t

from ..base.doc cimport Span
from ..base.vector cimport vector


cdef enum:
    DEEPEST_NESTING = 500  # a little further on, the parser takes an element's text for its parent's

cdef struct Stretch:
    int32_t start, end
    bint is_html  # its references are not read yet


@cython.final
cdef class Source:
    cdef list parts
    cdef vector[Span] places  # of the parts, in the caller's text
    cdef list offsets  # of the parts, once they are joined
    cdef vector[Stretch] stretches
    cdef list strings  # of the stretches

    cdef int add_tag(self, str tag, int32_t start, int32_t end) except -1
    cdef int add_text(self, int32_t start, int32_t end, str string, bint is_html=*) except -1
    cpdef int add_html(self, int32_t start, str written) except -1
    cdef str written(self)
    cdef str restored(self, str data)
    cdef int32_t place(self, Py_ssize_t offset, bint is_end) except -1
