# How a title is hashed and where the table keeps it. All of this is part of the gazetteer's file format.
from libc.stdint cimport uint32_t, uint64_t

from ..base.doc cimport fold, is_digit, is_letter, is_space, read_character
from ..base.hashing cimport combine, empty_hash, hash_character


cdef extern from "Python.h":
    int PyUnicode_KIND(object text)
    void* PyUnicode_DATA(object text)

# A slot is a fingerprint with these flags in its low bits, or zero.
cdef enum:
    IS_TITLE = 1
    IS_PREFIX = 2  # a longer title goes on after this word
    SLOT_FLAGS = 3

cdef enum:
    BUCKET_SLOTS = 8  # one cache line, filled from the front
    MAX_PROBES = 32  # so that not even a damaged table can keep a search going

cdef struct Characters:
    int kind
    const void* data

# The hashes of a phrase so far. Case is folded and a space counts only between two letters or digits,
# so the key does not depend on how a tokenizer splits punctuation.
cdef struct TitleKey:
    uint64_t fnv
    uint32_t djb2
    bint in_word  # the last character hashed was a letter or digit
    bint after_space


cdef inline Characters characters_of(str text) noexcept:
    return Characters(PyUnicode_KIND(text), PyUnicode_DATA(text))


cdef inline uint32_t character_at(Characters text, Py_ssize_t index) noexcept nogil:
    return read_character(text.kind, text.data, index)


cdef inline bint is_word_character(uint32_t character) noexcept nogil:
    if character < 128:
        return c"a" <= (character | 32) <= c"z" or c"0" <= character <= c"9"
    return is_letter(character) or is_digit(character)


cdef inline bint is_separator(uint32_t character) noexcept nogil:
    return character == c"_" or is_space(character)


cdef inline TitleKey empty_key() noexcept nogil:
    return TitleKey(empty_hash(), 5381, False, False)


cdef inline void hash_both(TitleKey* key, uint32_t character) noexcept nogil:
    key.djb2 = key.djb2 * 33 + character
    key.fnv = hash_character(key.fnv, character)


cdef inline void add_character(TitleKey* key, uint32_t character) noexcept nogil:
    character = fold(character)
    if is_word_character(character):
        if key.after_space and key.in_word:
            hash_both(key, c" ")
        key.in_word = True
    elif is_separator(character):
        key.after_space = True
        return
    else:
        key.in_word = False
    key.after_space = False
    hash_both(key, character)


cdef inline void add_characters(TitleKey* key, Characters text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    cdef TitleKey local = key[0]  # stays in registers
    cdef Py_ssize_t index
    for index in range(start, end):
        add_character(&local, character_at(text, index))
    key[0] = local


cdef inline Py_ssize_t end_without_qualifier(Characters text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """Where "Mercury" ends in "Mercury_(planet)"."""
    cdef Py_ssize_t index
    cdef Py_ssize_t depth = 0
    while end > start and is_separator(character_at(text, end - 1)):
        end -= 1
    for index in range(end - 1, start + 1, -1):
        depth += <int>(character_at(text, index) == c")") - <int>(character_at(text, index) == c"(")
        if depth <= 0:
            return index - 1 if index < end - 1 and is_separator(character_at(text, index - 1)) else end
    return end


cdef inline uint64_t fingerprint_of(const TitleKey* key) noexcept nogil:
    return combine(0, key.fnv) & ~<uint64_t>SLOT_FLAGS


cdef inline size_t bucket_start(uint64_t address, uint64_t n_buckets) noexcept nogil:
    """The first slot of the bucket for an address."""
    return (((combine(0, address) >> 32) * n_buckets) >> 32) * BUCKET_SLOTS


cdef inline uint64_t next_address(uint64_t address, uint64_t fingerprint) noexcept nogil:
    """A full bucket overflows by the fingerprint, which scatters any number of titles with one DJB2."""
    return combine(address, fingerprint)
