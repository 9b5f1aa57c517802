# Acronyms that the text itself defines, as in "the National Health Service (NHS)".
from libc.stdint cimport int32_t, uint8_t

from ..base.doc cimport ALL_CAPS, CAPITALISED, NONE, Doc, Token, fold
from ..base.symbols cimport TAG_NNP, is_noun
from ..base.vector cimport vector
from ..mentions.candidates cimport KIND_PRONOUN, TO_EXPANSION, Candidates, tie
from ..text.phrasing cimport is_among


cdef enum:
    MOST_DEFINED = 64

cdef struct Use:
    int32_t token
    int32_t head  # of the name in full


cdef inline int32_t defined_head(Doc doc, int32_t acronym) noexcept nogil:
    """The head of the name that these initials in brackets follow, or NONE."""
    cdef const Token* own = &doc.tokens[acronym]
    cdef int32_t token = acronym - 2, head = token, letter = own.end - 1
    if acronym < 3 or doc.character((own - 1).start) != c"(" or doc.character(own[1].start) != c")":
        return NONE
    while letter >= own.start and token >= 0 and acronym - token < 2 * (own.end - own.start) + 2:
        if fold(doc.character(doc.tokens[token].start)) == fold(doc.character(letter)):
            letter -= 1
        elif not is_among(doc, token, "of for and on in the & - "):
            return NONE
        if is_among(doc, token, "of for on in "):
            head = token - 1
        token -= 1
    return head if letter < own.start and doc.tokens[head].flags & CAPITALISED else <int32_t>NONE


cdef inline int find_acronyms(Doc doc, uint8_t* tags, uint8_t* classes, vector[Use]& uses) except -1 nogil:
    """List their later uses, and tag those as names: one may spell a word, which the tagger then sees."""
    cdef vector[Use] defined
    cdef Use known
    cdef int32_t token, head
    cdef const Token* own
    for token in range(doc.n_tokens):
        own = &doc.tokens[token]
        if not own.flags & ALL_CAPS or ((own - 1).flags | own[1].flags) & ALL_CAPS:
            continue
        head = defined_head(doc, token)
        if head != NONE and is_noun(tags[head]):
            tags[head], tags[token], classes[token] = TAG_NNP, TAG_NNP, classes[head]
            if defined.size() < MOST_DEFINED:
                defined.push_back(Use(token, head))
            continue
        for known in defined:
            if doc.tokens[known.token].form == own.form:
                tags[token], classes[token] = TAG_NNP, classes[known.head]
                if token + 1 == doc.n_tokens or not is_noun(tags[token + 1]):
                    uses.push_back(Use(token, known.head))
                break
    return 0


cdef inline int32_t candidate_at(Candidates found, int32_t token) noexcept nogil:
    cdef int32_t middle, low = 0, high = found.count
    while low < high:
        middle = (low + high) // 2
        if found.traits[middle].head.anchor < token:
            low = middle + 1
        else:
            high = middle
    return low if low < found.count and found.traits[low].head.anchor == token else <int32_t>NONE


cdef inline void expand_acronyms(Candidates found, vector[Use]& uses) noexcept nogil:
    cdef Use use
    cdef int32_t short, full
    for use in uses:
        short, full = candidate_at(found, use.token), candidate_at(found, use.head)
        if short != NONE and full != NONE and found.traits[short].kind != KIND_PRONOUN:
            tie(&found.traits[short], full, TO_EXPANSION)
