from libc.stdint cimport int32_t, uint8_t
cimport cython

from ..base.doc cimport Doc, Span
from ..base.symbols cimport TAG_JJ, TAG_NN, is_noun, is_proper_noun
from ..base.vector cimport vector
from .lexicon cimport (
    CLASS_ANIMAL, CLASS_PERSON, COMMON_WORD, FULL_SHARE, GENDER_FEMALE, GENDER_MALE, GENDER_UNKNOWN, Lexeme, Lexicon,
)


cdef enum:
    KNOWN_FIRST_NAME = 8  # Lexeme.name_frequency: over a hundred people have it
    OTHER_SEX = FULL_SHARE // 7


@cython.final
cdef class Tagged:
    cdef readonly Doc doc
    cdef Lexicon lexicon
    cdef vector[int32_t] quotations  # as quotations.number_quotations
    cdef vector[uint8_t] tags  # symbols.Tag
    cdef vector[uint8_t] classes  # the lexicon.NounClass of a mention that it would head

    cdef int prepare(self) except -1 nogil

    cdef inline const Lexeme* lexeme(self, int32_t token) noexcept nogil:
        return &self.lexicon.lexemes[self.doc.tokens[token].lexeme]

    cdef inline int tag(self, int32_t token) noexcept nogil:
        """None beyond the document."""
        return self.tags[token] if 0 <= token < self.doc.n_tokens else 0

    cdef inline bint opens_sentence(self, int32_t token) noexcept nogil:
        return self.doc.tokens[token].sentence != self.doc.tokens[token - 1].sentence


cdef inline int sex_of_name(const Lexeme* lexeme) noexcept nogil:
    if lexeme.name_frequency < KNOWN_FIRST_NAME or OTHER_SEX <= lexeme.name_female_share <= FULL_SHARE - OTHER_SEX:
        return GENDER_UNKNOWN
    return GENDER_MALE if lexeme.name_female_share < OTHER_SEX else GENDER_FEMALE


cdef inline bint opens_commonly(Tagged text, Span extent) noexcept nogil:
    """Whether it would be in lower case in mid-sentence. An animal needs an article, so "Python" alone is a name."""
    cdef int tag = text.tags[extent.start]
    cdef const Lexeme* lexeme = text.lexeme(extent.start)
    cdef bint is_alone = tag == TAG_NN and extent.end == extent.start + 1
    if is_proper_noun(tag) or (is_alone and lexeme.noun_class in (CLASS_PERSON, CLASS_ANIMAL)):
        return False
    return not (is_noun(tag) or tag == TAG_JJ) or lexeme.flags & COMMON_WORD
