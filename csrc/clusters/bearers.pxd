# The name that a mention bears.
from libc.stdint cimport int32_t

from ..base.doc cimport NONE
from ..marks.names cimport LONGEST_NAME, LONGEST_TEXT, Name, NameFinder
from ..mentions.candidates cimport FORM_COORDINATION, KIND_NAME, KIND_PRONOUN
from ..text.lexicon cimport CLASS_ABSTRACT, CLASS_DATE, CLASS_QUANTITY
from ..text.phrasing cimport is_among, is_word
from ..text.words cimport IN_TITLES
from .rows cimport Row


cdef inline int32_t added_name(NameFinder text, int32_t start, int32_t end, int noun_class) except -2 nogil:
    """One that only its mention marks out."""
    while start < end and not (is_word(text.doc, start) and text.may_be_name(start)):
        start += 1
    if start == end or text.n_characters(start, end) > LONGEST_TEXT:
        return NONE
    text.names.push_back(Name(start, end, end, noun_class, False, False))
    return text.names.size() - 1


cdef inline bint is_numbered(NameFinder text, const Row* row, int32_t start) noexcept nogil:
    """"Apollo 11" and "the iPhone 15". Only the mention tells such a number from a score or a count."""
    cdef int32_t token, last = row.token_end - 1
    if row.entity_type in (CLASS_DATE, CLASS_QUANTITY) or start >= last or not text.is_number(last):
        return False
    for token in range(start, last):
        if text.is_small(token):
            return False
    return True


cdef inline bint is_work(NameFinder text, const Row* row, int32_t start, int32_t end) noexcept nogil:
    """Such as "The Catcher in the Rye"."""
    cdef int32_t token, n_small = 0
    if row.entity_type != CLASS_ABSTRACT or row.kind != KIND_NAME or start >= end:
        return False
    for token in range(start, end):
        if text.is_small(token):
            if token in (start, end - 1) or not text.is_part(token, IN_TITLES):
                return False
            n_small += 1
    return n_small > 0


cdef inline bint holds_conjunction(NameFinder text, int32_t start, int32_t end) noexcept nogil:
    cdef int32_t token
    for token in range(start, end):
        if is_among(text.doc, token, "and & "):
            return True
    return False


cdef inline bint holds_nickname(NameFinder text, const Name* name) noexcept nogil:
    cdef int32_t token
    for token in range(name.start + 1, name.head_end):
        if (text.is_quotation_mark(token) or is_among(text.doc, token, "( ")) and not text.is_joined(token):
            return True
    return False


cdef inline int32_t apposed_name(NameFinder text, const Row* row, const int32_t* name_at) noexcept nogil:
    """In "the mayor, Ann Lee", "my friend Ann" and "this guy named Tom"."""
    cdef int32_t after = row.head_token_end + is_among(text.doc, row.head_token_end, ", ")
    cdef bint is_named = after < row.token_end and is_among(text.doc, after, "named called nicknamed ")
    after += is_named
    if after >= row.token_end or name_at[after] == NONE:
        return NONE
    cdef const Name* name = &text.names[name_at[after]]
    if name.start != after or name.end > row.token_end or name.noun_class != row.entity_type and not is_named:
        return NONE
    if is_named or after == row.head_token_end or name.end == row.token_end or is_among(text.doc, name.end, ", "):
        return name_at[after]
    return NONE


cdef inline int32_t borne_name(NameFinder text, const Row* row, const int32_t* name_at) except -2 nogil:
    """`name_at` has the number of the name that each token is in."""
    cdef int32_t found = name_at[row.head_token_end - 1]
    cdef int32_t start = row.token_start + is_among(text.doc, row.token_start, "the ")
    cdef int32_t end = min(row.token_end, row.token_start + LONGEST_NAME)
    cdef Name name = Name(0, 0, 0, 0, 0, 0) if found == NONE else text.names[found]
    if row.kind == KIND_PRONOUN:
        return NONE
    if row.form == FORM_COORDINATION:
        if name.end >= row.token_end - 1 > row.head_token_start and holds_conjunction(text, name.start, name.end):
            return found
        return NONE
    if is_numbered(text, row, start):
        return added_name(text, start, row.token_end, row.entity_type)
    if is_work(text, row, start, end):
        return added_name(text, start, end, row.entity_type)
    if holds_conjunction(text, name.start, min(row.token_start, name.head_end)) or holds_conjunction(
        text, row.token_end, name.head_end
    ):
        return NONE  # half of "Bosnia and Herzegovina"
    if row.token_start < name.head_end <= row.token_end or holds_nickname(text, &name):
        return found
    if row.kind == KIND_NAME:
        return added_name(text, row.head_token_start, row.head_token_end, row.entity_type)
    return apposed_name(text, row, name_at)
