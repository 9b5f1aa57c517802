"""The encoder's view of words. Training reads it through the same functions."""
from libc.stdint cimport uint32_t

from ..base.doc cimport ALL_CAPS, CAPITALISED
from ..base.vector cimport vector
from ..linear.features cimport int32_array
from ..text.lexicon cimport Lexicon
from ..text.tagged cimport sex_of_name

import numpy as np


cdef enum:
    MAX_ACRONYM = 6
    LETTER_BITS = 5


cdef inline int32_t letter_number(uint32_t character) noexcept nogil:
    return character - c"A" + 1 if c"A" <= character <= c"Z" else 0


cdef int32_t initial_of(Doc doc, int32_t token) noexcept nogil:
    """From 1 for a word that opens with a capital A, or 0."""
    return letter_number(doc.character(doc.tokens[token].start)) if doc.tokens[token].flags & CAPITALISED else 0


cdef int32_t letters_of(Doc doc, int32_t token) noexcept nogil:
    """For a short word in capitals, its letters as the digits of one number. Otherwise 0."""
    cdef int32_t index, letter, letters = 0, count = 0
    if not doc.tokens[token].flags & ALL_CAPS:
        return 0
    for index in range(doc.tokens[token].start, doc.tokens[token].end):
        letter = letter_number(doc.character(index))
        if letter:
            count += 1
            if count > MAX_ACRONYM:
                return 0
            letters = letters << LETTER_BITS | letter
    return letters if count > 1 else 0


def spell(Doc doc not None, Lexicon lexicon not None):
    """For each token: the keys of its fields, and its sex as a first name, its initial and its letters."""
    cdef uint64_t[:, ::1] keys = np.empty((doc.n_tokens, N_FIELDS), np.uint64)
    cdef vector[int32_t] sexes, initials, letters
    cdef const Lexeme* lexeme
    cdef int32_t index
    cdef int field
    lexicon.look_up(doc)
    for index in range(doc.n_tokens):
        lexeme = &lexicon.lexemes[doc.tokens[index].lexeme]
        for field in range(<int>N_FIELDS):
            keys[index, field] = field_key(field, &doc.tokens[index], lexeme)
        sexes.push_back(sex_of_name(lexeme))
        initials.push_back(initial_of(doc, index))
        letters.push_back(letters_of(doc, index))
    return np.asarray(keys), int32_array(sexes), int32_array(initials), int32_array(letters)
