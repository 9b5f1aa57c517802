cdef class Stages:
    cdef int run(self) except -1 nogil
    cdef int score(self) except -1 nogil
    cdef int apply_rules(self) except -1 nogil
    cdef int link(self) except -1 nogil
    cdef int describe(self) except -1 nogil
    cdef int calibrate(self) except -1 nogil
    cdef int list_mentions(self) except -1 nogil
