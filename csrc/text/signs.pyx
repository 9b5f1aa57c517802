"""One quick pass over a text each, which spares most texts the patterns for odd layouts and for transcripts."""
from libc.stdint cimport uint64_t

from ..base.doc cimport Doc
from ..base.hashing cimport empty_hash, hash_character
from ..base.lastseen cimport NOWHERE, LastSeen, reserve, see
from .lexicon cimport CLASS_ANIMAL, CLASS_DATE, CLASS_ORGANISATION, CLASS_PERSON, COMMON_WORD, Lexeme, Lexicon


cdef enum:
    SOFT_HYPHEN = 0xAD
    FIRST_ACCENT = 0x300
    LAST_ACCENT = 0x36F
    FIRST_LIGATURE = 0xFB00
    LAST_LIGATURE = 0xFB06
    MOST_SHORT_LINES = 64  # a text with more is left to the patterns
    MOST_PARTICLES = 2
    USUAL_FIRST_NAME = 12  # Lexeme.name_frequency: thousands of people have it


cpdef enum WordKind:
    UNKNOWN, FIRST_NAME, PERSON, THING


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


cdef bint may_open_turn(str text, Py_ssize_t start, Py_ssize_t end):
    """With a bracket or with the "Q" or "A" of testimony, perhaps after a line's number."""
    while start < end and (text[start] in " \t" or "0" <= text[start] <= "9"):
        start += 1
    if start + 1 >= end:
        return False
    if text[start] not in "QA" or text[start + 1] not in ". \t":
        return text[start] in "[(<"
    return start + 2 < end and not is_small(text[start + 2])


cdef bint may_be_name(str text, Py_ssize_t start, Py_ssize_t end):
    """Perhaps with an office after it. A name has few words in lower case, as in "von der", and opens with none."""
    cdef Py_ssize_t place, n_small = 0
    for place in range(start + 1, end):
        if text[place - 1] == " ":
            if text[place] in "-–—|(":
                break
            n_small += is_small(text[place])
            if n_small > MOST_PARTICLES:
                return False
    return text[start] not in "\"“" and not (n_small and is_small(text[start]))


cdef bint has_labels_in_capitals(str text):
    """Two of them, anywhere in their lines."""
    cdef Py_ssize_t n_labels = 0, colon = text.find(":", 1)
    cdef Py_UCS4 before
    while colon > 0 and n_labels < 2:
        before = text[colon - 1]
        if "A" <= before <= "Z" or "0" <= before <= "9":
            n_labels += colon + 1 < len(text) and text[colon + 1].isspace()
        colon = text.find(":", colon + 1)
    return n_labels > 1


def lines_to_try(str text not None, Py_ssize_t longest):
    """The starts of the lines that may open with a label of at most `longest` characters. There is none unless the
    text has two signs of one, or a short line that comes again."""
    cdef LastSeen seen
    cdef Py_ssize_t place, end, start = 0, n_short = 0
    cdef uint64_t key
    cdef bint has_sign, is_short, lines_recur = False
    cdef str line_end = "\n" if "\n" in text else "\r"
    cdef list with_sign = [], with_short = []
    reserve(&seen, MOST_SHORT_LINES)
    while start < len(text):
        end = text.find(line_end, start)
        end = len(text) if end < 0 else end
        has_sign = may_open_turn(text, start, end) or text.find(":", start, min(end, start + longest // 2)) >= 0
        is_short = 1 < end - start <= longest and may_be_name(text, start, end)
        if is_short and not lines_recur:
            key, n_short = empty_hash(), n_short + 1
            for place in range(start, end):
                key = hash_character(key, <Py_UCS4>text[place])
            lines_recur = n_short > MOST_SHORT_LINES or see(&seen, key, 0) != NOWHERE
        if has_sign:
            with_sign.append(start)
        if has_sign or is_short:
            with_short.append(start)
        start = end + 1
    if lines_recur:
        return with_short
    return with_sign or [0] if len(with_sign) > 1 or has_labels_in_capitals(text) else []


cdef WordKind kind_of(const Lexeme* lexeme) noexcept:
    if lexeme.name_frequency >= USUAL_FIRST_NAME:
        return FIRST_NAME
    if not lexeme.flags & COMMON_WORD and lexeme.name_class != CLASS_DATE:
        return UNKNOWN
    if lexeme.noun_class in (CLASS_PERSON, CLASS_ORGANISATION, CLASS_ANIMAL) or lexeme.name_class == CLASS_PERSON:
        return PERSON
    return THING


def kinds_of_words(Doc words not None, Lexicon lexicon not None):
    """What each would be as a label."""
    lexicon.look_up(words)
    return [kind_of(&lexicon.lexemes[words.tokens[index].lexeme]) for index in range(words.n_tokens)]
