# Speech that is spelled as it sounds has words, such as "dey", that the tagger takes for names.
from libc.stdint cimport int32_t

from ..base.doc cimport CAPITALISED
from ..base.lastseen cimport LastSeen, last_seen, reserve, see
from ..base.symbols cimport TAG_NN, is_proper_noun
from ..text.lexicon cimport CLASS_UNKNOWN
from ..text.phrasing cimport is_among, is_word
from ..text.tagged cimport Tagged, sex_of_name
from .names cimport LEAST_VOTES


cdef inline int retag_dialect(Tagged text) except -1 nogil:
    """Such a word is often in lower case inside quotations, and seldom has a capital in mid-sentence."""
    cdef LastSeen leads  # in place of a position, how far the lower case leads
    cdef int32_t token, lead, n_small = 0
    for token in range(text.doc.n_tokens):
        n_small += is_small_name(text, token)
    if n_small < LEAST_VOTES:
        return 0
    reserve(&leads, n_small)
    for token in range(text.doc.n_tokens):
        if is_small_name(text, token):
            see(&leads, text.doc.tokens[token].norm, max(last_seen(&leads, text.doc.tokens[token].norm), 0) + 1)
    for token in range(text.doc.n_tokens):
        if text.doc.tokens[token].flags & CAPITALISED and is_word(text.doc, token - 1):
            lead = last_seen(&leads, text.doc.tokens[token].norm)
            if lead > 0 and not text.opens_sentence(token):
                see(&leads, text.doc.tokens[token].norm, lead - 1)
    for token in range(text.doc.n_tokens):
        if text.quotations[token] and is_proper_noun(text.tags[token]):
            if last_seen(&leads, text.doc.tokens[token].norm) >= LEAST_VOTES or is_spoken_title(text, token):
                text.tags[token], text.classes[token] = TAG_NN, CLASS_UNKNOWN
    return 0


cdef inline bint is_small_name(Tagged text, int32_t token) noexcept nogil:
    return text.quotations[token] != 0 and is_proper_noun(text.tags[token]) and not (
        text.doc.tokens[token].flags & CAPITALISED
    )


cdef inline bint is_spoken_title(Tagged text, int32_t token) noexcept nogil:
    """"Master" or "Mister", before a first name."""
    return is_among(text.doc, token, "mars marse massa misto mistah ") and sex_of_name(text.lexeme(token + 1))
