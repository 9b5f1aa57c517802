# The classes of characters that the tokenizer and the sentence splitter tell apart.
from libc.stdint cimport uint32_t

from ..base.doc cimport is_digit, is_invisible, is_letter, is_space


cdef enum:
    SOFT_HYPHEN = 0xAD
    ZERO_WIDTH_SPACE = 0x200B
    ZERO_WIDTH_NON_JOINER = 0x200C
    ZERO_WIDTH_JOINER = 0x200D
    EN_DASH = 0x2013
    EM_DASH = 0x2014
    ELLIPSIS = 0x2026
    WORD_JOINER = 0x2060
    BYTE_ORDER_MARK = 0xFEFF


cdef inline bint is_blank(uint32_t character) noexcept nogil:
    """White space, with control characters and the spaces that have no width."""
    if character < 128:
        return character <= c" " or character == 0x7F
    return (
        is_space(character) or is_invisible(character)
        or character in (ZERO_WIDTH_SPACE, WORD_JOINER, BYTE_ORDER_MARK)
    )


cdef inline bint is_modifier(uint32_t character) noexcept nogil:
    """Whether it belongs to the character before it. Python's C interface has no test for this."""
    return (
        character in (SOFT_HYPHEN, ZERO_WIDTH_NON_JOINER, ZERO_WIDTH_JOINER)
        or 0x300 <= character <= 0x36F  # accents
        or 0x483 <= character <= 0x489  # Cyrillic marks
        or 0x591 <= character <= 0x5C7  # Hebrew points
        or 0x64B <= character <= 0x65F  # Arabic vowels
        or (0x900 <= character <= 0xEFF and character not in (0x964, 0x965))  # Indic to Lao, but full stops
        or 0x1AB0 <= character <= 0x1AFF or 0x1DC0 <= character <= 0x1DFF  # more accents
        or 0x20D0 <= character <= 0x20FF  # marks for symbols
        or 0xFE00 <= character <= 0xFE0F  # variation selectors
        or 0x1F3FB <= character <= 0x1F3FF  # skin tones
    )


cdef inline bint is_numeral(uint32_t character) noexcept nogil:
    return c"0" <= character <= c"9"


cdef inline bint is_small(uint32_t character) noexcept nogil:
    return c"a" <= character <= c"z"


cdef inline bint is_word_part(uint32_t character) noexcept nogil:
    if character < 128:
        return is_small(character | 32) or is_numeral(character)
    # U+02BC is a letter to Unicode, but English text uses it as an apostrophe.
    return (is_letter(character) and character != 0x2BC) or is_digit(character) or is_modifier(character)


cdef inline bint is_stop(uint32_t character) noexcept nogil:
    return character in (c".", c"!", c"?", ELLIPSIS, 0x3002, 0xFF01, 0xFF1F)  # the last are East Asian
