from ..base.doc cimport Doc


cdef int is_plain(Doc doc) except -1 nogil
