cimport cython


@cython.final
cdef class Spelling:
    cdef str text
    cdef str folded  # in lower case, as the user's table has it
    cdef str acronym  # its letters, if it is one
    cdef tuple words  # as a thing's name: with no "Inc."
    cdef tuple personal  # as a person's: with no title, nickname or middle initial
    cdef str initials  # the middle ones
    cdef str nickname
    cdef str office  # a high one, which few people of one surname hold
    cdef int sex  # by its title
    cdef bint has_title
    cdef bint has_ending
    cdef bint is_job  # "Vice President", "Duke of York"
    cdef bint is_empty  # "CFO", "Inc." and one letter name nothing

    cdef inline tuple core(self, bint is_person):
        return self.personal if is_person else self.words


cdef Spelling spelling_of(str text)
cdef bint abbreviates(Spelling short, Spelling full) except -1
cdef bint may_be_one(Spelling one, Spelling other, int noun_class) except -1
