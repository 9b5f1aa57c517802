"""The encoder's view of words and quotation marks. Training reads it through the same functions."""
from libc.stdint cimport uint32_t

from ..base.doc cimport ALL_CAPS, CAPITALISED, HAS_DIGIT, HAS_LETTER, PARAGRAPH_BEFORE, SPACE_BEFORE
from ..base.hashing cimport empty_hash, hash_character
from ..linear.features cimport int32_array
from ..text.lexicon cimport Lexicon

import numpy as np


cdef enum:
    MAX_QUOTATION_TOKENS = 400  # an opening mark with no partner must not swallow the document
    MAX_ACRONYM = 6
    LETTER_BITS = 5
    LEFT_DOUBLE = 0x201C
    RIGHT_DOUBLE = 0x201D

cdef enum Mark:
    NO_MARK, OPENING, CLOSING, EITHER


cdef inline uint64_t spelled(uint32_t character, int n) noexcept nogil:
    return hash_character(empty_hash() if n == 1 else spelled(character, n - 1), character)


cdef inline uint32_t quote_at(Doc doc, int32_t index) noexcept nogil:
    """The straight form of a quotation mark, or 0."""
    cdef uint64_t norm = doc.tokens[index].norm
    if norm == spelled(c"'", 1):
        return c"'"
    return c'"' if norm in (spelled(c'"', 1), spelled(c"`", 2), spelled(c"'", 2)) else 0


cdef Mark mark_at(Doc doc, int32_t index, uint32_t quote) noexcept nogil:
    cdef uint32_t first = doc.character(doc.tokens[index].start)
    cdef bint space_before = index == 0 or doc.tokens[index].flags & SPACE_BEFORE
    cdef bint space_after = index + 1 == doc.n_tokens or doc.tokens[index + 1].flags & SPACE_BEFORE
    if quote == c"'":  # mostly an apostrophe, so it must open a sentence's words and follow their stop
        if space_before and not space_after and doc.tokens[index + 1].flags & CAPITALISED:
            return OPENING
        return NO_MARK if space_before or doc.tokens[index - 1].flags & (HAS_LETTER | HAS_DIGIT) else CLOSING
    if first == LEFT_DOUBLE or first == c"`":
        return OPENING
    if first == RIGHT_DOUBLE or first == c"'":
        return CLOSING
    return EITHER if space_before == space_after else OPENING if space_before else CLOSING


cdef int number_quotations(Doc doc, vector[int32_t]& numbers) except -1 nogil:
    """For each token, its quotation's number from 1, or 0. A quotation holds its marks, and ends with its paragraph."""
    cdef int32_t index, start = 0, count = 0
    cdef uint32_t quote, opened = 0
    cdef Mark mark
    numbers.resize(doc.n_tokens)
    for index in range(doc.n_tokens):
        if doc.tokens[index].flags & PARAGRAPH_BEFORE or index - start >= MAX_QUOTATION_TOKENS:
            opened = 0
        quote = 0 if doc.tokens[index].flags & HAS_LETTER else quote_at(doc, index)
        mark = mark_at(doc, index, quote) if quote and opened in (0, quote) else NO_MARK
        if mark == OPENING or mark == EITHER and not opened:
            opened, start, count, mark = quote, index, count + 1, OPENING
        numbers[index] = count if opened else 0
        if mark == CLOSING or mark == EITHER:
            opened = 0
    return 0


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


def quotation_numbers(Doc doc not None):
    cdef vector[int32_t] numbers
    number_quotations(doc, numbers)
    return int32_array(numbers)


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
