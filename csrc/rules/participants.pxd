# A speaker or an addressee needs no link, so the network may pass it over. These tokens become candidates anyway.
from libc.stdint cimport int32_t

from ..base.doc cimport NO_SPEAKER
from ..base.symbols cimport TAG_HYPHEN, TAG_PRP, TAG_PRP_POSSESSIVE, is_noun, is_proper_noun
from ..base.vector cimport vector
from ..encoder.spans cimport TokenHeads
from ..mentions.candidates cimport FROM_TAGGER, Links, Traits
from ..text.lexicon cimport CLASS_ANIMAL, CLASS_ORGANISATION, CLASS_PERSON
from ..text.phrasing cimport introduces
from ..text.tagged cimport Tagged


cdef enum:
    TAG_REACH = 6  # tokens between a quotation and the head of its speaker


cdef inline bint is_near_quotation(Tagged text, int32_t token) noexcept nogil:
    cdef int32_t other
    for other in range(max(0, token - TAG_REACH), min(token + TAG_REACH + 1, text.doc.n_tokens)):
        if text.quotations[other]:
            return True
    return False


cdef inline bint takes_part(Tagged text, int32_t token) noexcept nogil:
    cdef int tag = text.tags[token]
    cdef bint is_spoken = text.quotations[token] or text.doc.tokens[token].speaker != NO_SPEAKER
    if tag == TAG_PRP or tag == TAG_PRP_POSSESSIVE:
        return is_spoken or text.doc.cast is not None or is_near_quotation(text, token) or (
            introduces(text.doc, token, token + 1) or introduces(text.doc, token, token + 3)
        )
    if not is_noun(tag) or is_noun(text.tag(token + 1)) or text.tag(token + 1) == TAG_HYPHEN:
        return False
    if is_proper_noun(tag) and text.classes[token] == CLASS_PERSON:
        return True
    return not text.quotations[token] and is_near_quotation(text, token) and (
        is_proper_noun(tag) or text.classes[token] in (CLASS_PERSON, CLASS_ANIMAL, CLASS_ORGANISATION)
    )


cdef inline int32_t shortfall(TokenHeads heads, const Traits* mention) noexcept nogil:
    """How far it is from being one of the network's own candidates. The caller's mentions are beyond doubt."""
    if mention.head.sources != FROM_TAGGER:
        return 0
    return max(0, heads.scorer.least_head_score - heads.scores[mention.head.anchor])


cdef inline void doubt_added(
    TokenHeads heads, const vector[Traits]& traits, Links links, int32_t* scores
) noexcept nogil:
    """In training, so unlikely a candidate was there only if it had a link. So the network overrates links to it."""
    cdef int32_t link
    for link in range(links.bounds[traits.size()]):
        scores[link] -= shortfall(heads, &traits[links.antecedents[link]])
