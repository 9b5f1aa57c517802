"""One quick pass over a text each, which spares most texts the patterns for odd layouts and for transcripts."""
from libc.stdint cimport uint64_t

from ..base.hashing cimport empty_hash, hash_character
from ..base.lastseen cimport NOWHERE, LastSeen, reserve, see


cdef enum:
    SOFT_HYPHEN = 0xAD
    FIRST_ACCENT = 0x300
    LAST_ACCENT = 0x36F
    FIRST_LIGATURE = 0xFB00
    LAST_LIGATURE = 0xFB06
    MOST_SHORT_LINES = 64  # a text with more is left to the patterns


cdef inline bint is_small(Py_UCS4 character) noexcept:
    return "a" <= character <= "z"


cdef bint ends_oddly(str text, Py_ssize_t line_end):
    """With a hyphen, before quoted mail, or in the middle of a sentence before a blank line."""
    cdef Py_UCS4 last = text[line_end - 1] if line_end else " "
    cdef Py_ssize_t n_left = len(text) - line_end - 1
    if last == "-" or last == " " and line_end > 1 and text[line_end - 2] == "-":
        return True
    if n_left and text[line_end + 1] == ">":
        return True
    if n_left < 2 or text[line_end + 1] != "\n":
        return False
    return (is_small(last) or last == ",") and is_small(text[line_end + 2])


def may_need_cleaning(str text not None):
    cdef Py_ssize_t index
    cdef Py_UCS4 character
    for index, character in enumerate(text):
        if character >= SOFT_HYPHEN:
            if character == SOFT_HYPHEN or FIRST_ACCENT <= character <= LAST_ACCENT:
                return True
            if FIRST_LIGATURE <= character <= LAST_LIGATURE:
                return True
        elif character in "\r\f\\" or character == "\n" and ends_oddly(text, index):
            return True
    return text.startswith(">")


def may_have_labels(str text not None, Py_ssize_t longest):
    """Whether it has two colons, an angle bracket, or a line of at most `longest` characters that comes again."""
    cdef LastSeen lines
    cdef Py_ssize_t index, place, start = 0, n_colons = 0, n_short = 0
    cdef Py_UCS4 character
    cdef uint64_t key
    reserve(&lines, MOST_SHORT_LINES)
    for index, character in enumerate(text):
        if "<" < character < "\x85" or " " <= character < ":":
            continue
        n_colons += character == ":"
        if character == "<" or n_colons > 1:
            return True
        if character in "\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029":  # as `str.splitlines` has them
            if 0 < index - start <= longest:
                key, n_short = empty_hash(), n_short + 1
                for place in range(start, index):
                    key = hash_character(key, <Py_UCS4>text[place])
                if n_short > MOST_SHORT_LINES or see(&lines, key, 0) != NOWHERE:
                    return True
            start = index + 1
    return False
