# An "it" that stands for nothing takes no link.
from libc.stdint cimport int32_t

from ..base.doc cimport ALL_CAPS, Token
from ..base.symbols cimport TAG_POS, TAG_PRP_POSSESSIVE
from ..base.vector cimport vector
from ..mentions.candidates cimport FORM_IT, NUMBER_SINGULAR, Links, Traits
from ..text.lexicon cimport CLASS_PERSON
from ..text.phrasing cimport is_among, is_copula
from ..text.tagged cimport Tagged
from .agreement cimport FORBIDDEN


cdef enum:
    NESTED_REACH = 4  # candidates between a predicate's start and its head


cdef inline bint points_nowhere(Tagged text, const vector[Traits]& traits, int32_t index) noexcept nogil:
    """The "it" of "Was it the boy?", and the abbreviation "IT"."""
    cdef int32_t number, anchor = traits[index].head.anchor, start = anchor + 1
    cdef const Token* token = &text.doc.tokens[anchor]
    if not is_among(text.doc, anchor, "it "):
        return False
    if token.flags & ALL_CAPS:
        return (token[1].flags | token[2].flags | (token - 1).flags) & ALL_CAPS == 0
    if is_copula(text.doc, start):
        start += 1
    elif not is_copula(text.doc, anchor - 1):
        return False
    for number in range(index + 1, min(index + NESTED_REACH, <int32_t>traits.size())):
        if traits[number].start == start and text.tags[traits[number].end - 1] not in (TAG_POS, TAG_PRP_POSSESSIVE):
            return traits[number].noun_class == CLASS_PERSON and traits[number].number == NUMBER_SINGULAR
    return False


cdef inline void unlink_empty_it(Tagged text, vector[Traits]& traits, Links links, int32_t* scores) noexcept nogil:
    cdef int32_t index, link
    for index in range(<int32_t>traits.size()):
        if traits[index].form == FORM_IT and points_nowhere(text, traits, index):
            for link in range(links.bounds[index], links.bounds[index + 1]):
                if traits[links.antecedents[link]].name_key != traits[index].name_key:
                    scores[link] = FORBIDDEN
