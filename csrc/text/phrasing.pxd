# The few words and set phrases that the rules look for.
from libc.stdint cimport int32_t

from ..base.doc cimport HAS_DIGIT, HAS_LETTER, Doc, fold


cdef inline bint is_among(Doc doc, int32_t token, const char* words) noexcept nogil:
    """The words are in lower case, and each is followed by a space."""
    cdef int32_t start = doc.tokens[token].start, length = doc.tokens[token].end - start, matched = 0
    while words[0]:
        if words[0] == c" ":
            if matched == length:
                return True
            matched = 0
        elif 0 <= matched < length and fold(doc.character(start + matched)) == <unsigned int>words[0]:
            matched += 1
        else:
            matched = -1
        words += 1
    return False


cdef inline bint is_word(Doc doc, int32_t token) noexcept nogil:
    return doc.tokens[token].flags & (HAS_LETTER | HAS_DIGIT)


cdef inline bint is_copula(Doc doc, int32_t token) noexcept nogil:
    return is_among(doc, token, "is was are were be been being 's 're am 'm became becomes ")


cdef inline bint is_greeting(Doc doc, int32_t token) noexcept nogil:
    return is_among(doc, token, "hi hello hey thanks dear morning goodbye bye sorry welcome okay ok ")


cdef inline bint is_naming_verb(Doc doc, int32_t token) noexcept nogil:
    return is_among(doc, token, "call calls called calling name named termed write wrote written sang sing read ")


cdef inline bint is_idle_you(Doc doc, int32_t token) noexcept nogil:
    """It fills a pause, or means several people."""
    if is_among(doc, token + 1, "know see "):
        return not is_word(doc, token + 2)
    return is_among(doc, token + 1, "guys all both two folks people ") or is_among(doc, token, "yourselves y'all ")


cdef inline bint introduces(Doc doc, int32_t pronoun, int32_t name) noexcept nogil:
    """As in "Call me Ishmael", "I am Ann" and "My name is Ann"."""
    if name == pronoun + 1:
        return is_among(doc, pronoun - 1, "call calls called ") and is_among(doc, pronoun, "me ")
    if name == pronoun + 2:
        return is_among(doc, pronoun + 1, "am 'm ")
    return name == pronoun + 3 and is_among(doc, pronoun + 1, "name ") and is_among(doc, pronoun + 2, "is 's ")
