from libc.stdint cimport int32_t
cimport cython

from ..marks.names cimport Name
from ..marks.spellings cimport Spelling
from ..text.lexicon cimport CLASS_ABSTRACT, CLASS_ORGANISATION, CLASS_PERSON, CLASS_PLACE


cpdef enum Doubt:  # why another document may mean something else by the same name
    SURE
    FIXED  # by the user's table
    IN_OFFICE  # "President Bush"
    ONE_NAME  # "Lee", "Mr. Lee"
    FIRST_NAME  # one name that no company is taken to have
    EVERYDAY  # "Rust"
    PART  # "the Council", or "Area" in "Area 2"
    PRIVATE  # "the Vice President", or a song called "Brave"

cdef enum:
    MALE = 1  # as in a token's notes
    FEMALE = 2
    N_CLASSES = <int>CLASS_ABSTRACT + 1
    CONTEXT = 4  # a pronoun, a description, a title or an ending has this many votes, and a name's tag one


@cython.final
cdef class Local:
    cdef Spelling name
    cdef list aliases  # a spelling for each use
    cdef Local whole  # the one that it has joined
    cdef int32_t votes[N_CLASSES]
    cdef int32_t contexts[N_CLASSES]  # the votes that are no tags
    cdef int32_t sexes[3]
    cdef int32_t n_mentions, number
    cdef const Name* first  # or NULL for a speaker's label
    cdef bint is_fixed, is_company, is_whole  # some use is not cut
    cdef str office, region

    cdef int noun_class(self) noexcept
    cdef int sex(self) except -1
    cdef Local last(self)
    cdef int absorb(self, Local part) except -1

    cdef inline bint is_person(self) noexcept:
        return self.noun_class() == CLASS_PERSON

    cdef inline void hear(self, int noun_class) noexcept:
        self.votes[noun_class] += CONTEXT
        self.contexts[noun_class] += 1

    cdef inline void hear_company(self) noexcept:
        self.hear(CLASS_ORGANISATION)
        self.is_company = True

    cdef inline bint is_attested(self, int noun_class) except -1:
        """By more than its tags."""
        if noun_class == CLASS_PERSON or noun_class == CLASS_PLACE:
            return self.contexts[noun_class] > 0 or len(self.region) > 0
        return self.is_company


cdef bint are_apart(Local one, Local other) except -1
cdef int gloss(Local one, Local other) except -1
cdef tuple key_of(Local local, int noun_class, int doubt)
cdef tuple short_names(Local local, bint is_person)
