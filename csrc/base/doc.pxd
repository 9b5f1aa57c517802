from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
cimport cython

from .vector cimport vector


cdef extern from "Python.h" nogil:
    uint32_t read_character "PyUnicode_READ"(int kind, const void* data, Py_ssize_t index)
    # Python's own Unicode tables ignore the locale and need no GIL.
    bint is_space "Py_UNICODE_ISSPACE"(uint32_t character)
    bint is_letter "Py_UNICODE_ISALPHA"(uint32_t character)
    bint is_digit "Py_UNICODE_ISDIGIT"(uint32_t character)
    bint is_upper "Py_UNICODE_ISUPPER"(uint32_t character)
    uint32_t to_lower "Py_UNICODE_TOLOWER"(uint32_t character)

cdef enum:
    PADDING = 4  # blank tokens before and after the document, so that neighbours are always readable
    NO_SPEAKER = -1
    NONE = -1  # no such token, quotation or mention. As a token index it reads the blank padding.

cpdef enum TokenFlag:
    CAPITALISED = 1
    ALL_CAPS = 2  # two or more letters, none in lower case
    HAS_LETTER = 4
    HAS_DIGIT = 8
    SPACE_BEFORE = 16
    LINE_BEFORE = 32  # a line break stands between this token and the last
    PARAGRAPH_BEFORE = 64  # a blank line or a paragraph separator does
    SENTENCE_START = 128
    SPEAKER_LABEL = 256  # part of the "ANNA:" that opens a turn of a transcript
    ORNAMENT = 512  # an emoji, a footnote mark or only invisible characters: no mention starts or ends with one

cdef struct Span:
    int32_t start
    int32_t end  # exclusive

cdef struct Token:
    uint64_t form  # hash of the characters as written
    uint64_t norm  # hash in lower case, with quotes and dashes folded
    uint32_t shape  # hash of the character classes, as in "Xxx" or "dd.d"
    uint32_t prefix  # hashes of the norm's first three characters ...
    uint32_t suffix  # ... its last three ...
    uint32_t ending  # ... and its last two
    int32_t start  # characters of the text
    int32_t end
    int32_t sentence  # -1 in the padding
    int32_t head  # the governor's index in the document; a root is its own head
    int32_t speaker
    int32_t lexeme  # row in the lexicon; row 0 is the unknown word
    uint16_t flags  # TokenFlag
    uint8_t tag  # symbols.Tag
    uint8_t label  # symbols.Label


cdef inline bint is_invisible(uint32_t character) noexcept nogil:
    """A control character that is no white space, or a mark of the direction of writing."""
    if character < 0xA0:
        return (character < c" " or character >= 0x7F) and not is_space(character)
    return (
        character in (0x61C, 0x200E, 0x200F) or 0x202A <= character <= 0x202E or 0x2066 <= character <= 0x2069
    )


cdef inline bint is_superscript(uint32_t character) noexcept nogil:
    """Only digits."""
    return character in (0xB9, 0xB2, 0xB3, 0x2070) or 0x2074 <= character <= 0x2079


cdef inline Span without_ornaments(const Token* tokens, Span span) noexcept nogil:
    """Empty if the span holds nothing else."""
    while span.start < span.end and tokens[span.end - 1].flags & ORNAMENT:
        span.end -= 1
    while span.start < span.end and tokens[span.start].flags & ORNAMENT:
        span.start += 1
    return span


cdef inline uint32_t fold(uint32_t character) noexcept nogil:
    """A character as `Token.norm` sees it."""
    if character < 128:
        return character + 32 if c"A" <= character <= c"Z" else character
    if 0x2018 <= character <= 0x201B or character == 0x2BC:
        return c"'"
    if 0x201C <= character <= 0x201F or character == 0xAB or character == 0xBB:
        return c'"'
    if 0x2010 <= character <= 0x2012:
        return c"-"
    return to_lower(character)


@cython.final
cdef class Doc:
    cdef readonly str text
    cdef readonly int32_t n_characters
    cdef readonly int32_t n_tokens
    cdef readonly int32_t n_sentences
    cdef readonly bint is_parsed
    cdef int text_kind
    cdef const void* text_data
    cdef vector[Token] padded_tokens
    cdef Token* tokens  # valid from -PADDING to n_tokens + PADDING
    cdef vector[int32_t] sentence_bounds  # sentence s is tokens[bounds[s]:bounds[s + 1]]
    cdef readonly Doc cast  # the names of the speakers, a sentence for each; or None
    cdef readonly int32_t narrator  # the sentence of the cast, after all the speakers', that names one; or NONE

    cdef int set_tokens(self, const vector[Span]& spans) except -1 nogil
    cdef int index_sentences(self) except -1 nogil

    cdef inline int32_t n_speakers(self) noexcept nogil:
        return 0 if self.cast is None else self.cast.n_sentences - (self.narrator != NONE)

    cdef inline uint32_t character(self, int32_t index) noexcept nogil:
        return read_character(self.text_kind, self.text_data, index)


cdef class Step:
    cdef int fill(self, Doc doc) except -1 nogil
