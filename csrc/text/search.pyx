# cython: boundscheck=True
"""Finds given words in a text, whatever their case and accents, in time that does not grow with their number."""
from libc.stdint cimport uint8_t

import re
import unicodedata
from functools import lru_cache
from itertools import islice, product


cdef enum:
    N_PAIRS = 1 << 12
    MOST_SPELLINGS = 64

# Letters that Unicode does not decompose, and those that passports write with two.
_PLAIN = dict(zip("øłđðħıŧþæœ", [*"olddhit", "th", "ae", "oe"], strict=True))
_SPELLED_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj", "ð": "dh", "æ": "a"}
_AS_ONE_LETTER = re.compile(r"(?<=[aou])e(?=..)|(?<=a)a")


@lru_cache(maxsize=1 << 14)
def unaccented(str word):
    letters = unicodedata.normalize("NFKD", word).casefold()
    return "".join(_PLAIN.get(own, own) for own in letters if not unicodedata.combining(own))


@lru_cache(maxsize=1 << 12)
def spellings_of(str word):
    """"Müller" is also "muller" and "mueller", and "Mueller" is "muller"."""
    letters = unicodedata.normalize("NFC", word.casefold())
    choices = (sorted({unaccented(own), _SPELLED_OUT.get(own, unaccented(own))}) for own in letters)
    found = set(map("".join, islice(product(*choices), MOST_SPELLINGS)))
    return found | {unaccented(word), _AS_ONE_LETTER.sub("", unaccented(word))}


cdef inline size_t pair_of(Py_UCS4 first, Py_UCS4 second) noexcept:
    return (<size_t>first * 67 + <size_t>second) % N_PAIRS


cdef inline int kind_of(Py_UCS4 character) noexcept:
    """A letter, a digit or neither."""
    return 2 if character.isdecimal() else character.isalnum()


def within_runs(str text not None, set words not None):
    """The span of each of the words inside a run of letters or of digits, after that of the run."""
    cdef str small = text.replace("İ", "I").lower(), word  # which keeps the length
    cdef list lengths = sorted({len(word) for word in words} - {0}), found = []
    cdef uint8_t opens_word[N_PAIRS]
    cdef bint has_letters = 1 in lengths
    cdef Py_ssize_t start, length, first = 0, last = 0, size = len(text)
    for start in range(N_PAIRS):
        opens_word[start] = has_letters
    for word in words:
        if len(word) > 1:
            opens_word[pair_of(word[0], word[1])] = True
    for start in range(size):
        if not opens_word[pair_of(small[start], small[min(start + 1, size - 1)])] or not kind_of(text[start]):
            continue
        if start >= last:
            first = last = start
            while first and kind_of(text[first - 1]) == kind_of(text[start]):
                first -= 1
            while last < size and kind_of(text[last]) == kind_of(text[start]):
                last += 1
        for length in lengths:
            if start + length <= last and small[start:start + length] in words:
                found.append((first, last, start, start + length))
    return found


def stretches(str text not None, words, frozenset neighbours not None):
    """Each longest series of words, neighbours and single letters that has a word. Any that is not ASCII may be one."""
    cdef Py_ssize_t start, end = 0, first = -1, last = 0, size = len(text)
    cdef bint is_ascii, is_sought, has_word = False
    cdef Py_UCS4 character
    cdef list found = []
    while end < size:
        start, is_ascii = end, True
        while end < size:
            character = text[end]
            if not (character.isalnum() or end > start and 0x300 <= <int>character < 0x370):  # accents
                break
            is_ascii &= <int>character < 128
            end += 1
        if start == end:
            end += 1
            continue
        word = text[start:end].lower()
        is_sought = not is_ascii or word in words
        if is_sought or end - start == 1 or word in neighbours:
            first, last, has_word = start if first < 0 else first, end, has_word or is_sought
        else:
            if has_word:
                found.append((first, last))
            first, has_word = -1, False
    return found + [(first, last)] * has_word
