from libc.stdint cimport uint16_t, uint64_t, uint8_t


cdef enum Word:
    WORD_OPEN
    WORD_I, WORD_WE, WORD_YOU, WORD_HE, WORD_SHE, WORD_IT, WORD_THEY
    WORD_THIS, WORD_THESE, WORD_OTHER_PRONOUN, WORD_RELATIVE
    WORD_THE, WORD_A, WORD_QUANTIFIER, WORD_NEGATION, WORD_CONTRAST
    WORD_OF, WORD_TITLE, WORD_COMPANY, WORD_DOUBLE_QUOTE, WORD_QUESTION_MARK

# Titles that tell the members of one family apart.
cdef enum Courtesy:
    NO_COURTESY, COURTESY_MR, COURTESY_MRS, COURTESY_MISS, COURTESY_LADY, COURTESY_MASTER

# What a word may be to a name. words.pyx has the lists.
cdef enum Part:
    COURTESY = 1
    OFFICE = 2
    COMPANY_ENDING = 4
    EPITHET = 8
    ALSO_SURNAME = 16
    GENERATION = 32
    OWNER = 64
    PARTICLE = 128
    IN_TITLES = 256
    RANK = 512
    WEEKDAY = 1024
    STYLE = 2048

cdef struct ClosedWord:
    uint8_t word  # Word
    uint8_t courtesy
    uint16_t parts  # Part
    bint reflexive


cdef ClosedWord classify_word(uint64_t norm) noexcept nogil


cdef inline bint is_personal_pronoun(int word) noexcept nogil:
    return WORD_I <= word <= WORD_THEY
