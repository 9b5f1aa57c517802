# Terms that the text itself defines, as in: Orwell Ltd. (the "Landlord").
from libc.stdint cimport int32_t, uint64_t

from ..base.doc cimport CAPITALISED, NONE, Doc
from ..base.lastseen cimport LastSeen, last_seen, reserve, see
from ..base.symbols cimport TAG_COMMA, TAG_NN, TAG_NNP, is_noun, is_proper_noun
from ..base.vector cimport vector
from ..text.lexicon cimport CLASS_ORGANISATION, CLASS_PERSON, COMMON_WORD, Lexeme
from ..text.phrasing cimport is_among, is_word
from ..text.tagged cimport Tagged
from .acronyms cimport Use


cdef enum:
    LONGEST_TERM = 4  # words
    LONGEST_LEAD = 12  # tokens, as in: hereinafter referred to as the
    LONGEST_PARTY = 40  # tokens, with its address

cdef struct Term:
    int32_t opening  # the bracket or the word that opens its definition
    int32_t start
    int32_t end


cdef inline bint is_lead(Tagged text, int32_t token) noexcept nogil:
    """Another term may come first, as in ("Orwell" or the "Landlord")."""
    return text.quotations[token] or is_among(text.doc, token, "the this herein referred to as called known or , ")


cdef inline bint is_role(Tagged text, int32_t token) noexcept nogil:
    cdef const Lexeme* word = text.lexeme(token)
    return word.flags & COMMON_WORD and word.noun_class in (CLASS_PERSON, CLASS_ORGANISATION)


cdef inline int32_t opening_of(Tagged text, int32_t start, int32_t end) noexcept nogil:
    """NONE unless these capitalised words are being defined. Without marks, only "(the Buyer)" and the like are."""
    cdef int32_t token = start - 1
    cdef bint has_marks = text.quotations[start] and text.quotations[start] != text.quotations[end + 1]
    if has_marks and is_word(text.doc, token - is_among(text.doc, token, "the ")):
        return NONE
    if not has_marks and not (is_among(text.doc, token, "the ") and is_role(text, end - 1)):
        return NONE
    while token > 0 and start - token < LONGEST_LEAD and is_lead(text, token) and not is_among(text.doc, token, "( "):
        token -= 1
    if token > 0 and is_among(text.doc, token, "hereinafter hereafter "):
        return token - is_among(text.doc, token - 1, "( , ")
    if token > 0 and is_among(text.doc, token, "( ") and (has_marks or is_among(text.doc, end, ") ")):
        return token
    return NONE


cdef inline int find_terms(Tagged text, vector[Term]& terms) except -1 nogil:
    cdef int32_t end, start, opening
    for end in range(3, text.doc.n_tokens - 1):
        if text.doc.tokens[end - 1].flags & CAPITALISED and not is_word(text.doc, end):
            start = end - 1
            while end - start < LONGEST_TERM and start > 2 and text.doc.tokens[start - 1].flags & CAPITALISED:
                start -= 1
            opening = opening_of(text, start, end)
            if opening != NONE:
                terms.push_back(Term(opening, start, end))
    return 0


cdef inline bint is_use(Tagged text, const Term* term, int32_t last) noexcept nogil:
    """The term's words end there, and are no part of a longer name."""
    cdef int32_t place, start = last + 1 - (term.end - term.start)
    if start < 0 or not text.doc.tokens[last].flags & CAPITALISED or text.tag(last + 1) == TAG_NNP:
        return False
    for place in range(term.end - term.start):
        if text.doc.tokens[start + place].norm != text.doc.tokens[term.start + place].norm:
            return False
    return text.tag(start - 1) != TAG_NNP or text.opens_sentence(start)


cdef inline int list_uses(Tagged text, const vector[Term]& terms, vector[int32_t]& uses) except -1 nogil:
    """For each token, the term that ends there once it is defined, or NONE."""
    cdef LastSeen defined  # by the last word, and by the last two
    cdef int32_t token, number, n_defined = 0
    cdef int n_words
    reserve(&defined, terms.size())
    uses.assign(text.doc.n_tokens, NONE)
    for token in range(terms[0].end - 1, text.doc.n_tokens):
        if n_defined < <int32_t>terms.size() and token == terms[n_defined].end - 1:
            see(&defined, ending_key(text.doc, token, token > terms[n_defined].start), n_defined)
            n_defined += 1
            continue
        for n_words in range(2):
            number = last_seen(&defined, ending_key(text.doc, token, n_words))
            if number != NONE and is_use(text, &terms[number], token):
                uses[token] = number
    return 0


cdef inline uint64_t ending_key(Doc doc, int32_t last, bint takes_two) noexcept nogil:
    return doc.tokens[last].norm + takes_two * 3 * doc.tokens[last - 1].norm


cdef inline int32_t party_before(Tagged text, int32_t opening) noexcept nogil:
    """The head of the name or phrase that a definition follows. An address or a description may stand between."""
    cdef int32_t token, head = NONE, first = max(opening - LONGEST_PARTY, 0)
    cdef bint is_apposed = False
    for token in range(opening - 1, first - 1, -1):
        if is_among(text.doc, token, "between and by ) : ; ") and not is_inside_name(text, token):
            break
        if is_noun(text.tags[token]) and (head == NONE or is_apposed):
            head, is_apposed = token, False
        elif text.tags[token] == TAG_COMMA:
            is_apposed |= is_among(text.doc, token + 1, "a an of whose with having residing located inc. ltd. llc ")
        elif is_among(text.doc, token, "of at "):
            is_apposed = True
        if text.opens_sentence(token) and not is_among(text.doc, token, "( "):
            break
    return head


cdef inline bint is_inside_name(Tagged text, int32_t token) noexcept nogil:
    return text.tag(token - 1) == TAG_NNP and text.tag(token + 1) == TAG_NNP and is_among(text.doc, token, "and ")


cdef inline int define_terms(Tagged text, vector[Use]& uses) except -1 nogil:
    """List each later use with the head of what it stands for. A role such as "Tenant" is tagged as no name."""
    cdef vector[Term] terms
    cdef vector[int32_t] numbers, heads
    cdef Term term
    cdef int32_t token
    find_terms(text, terms)
    if terms.empty():
        return 0
    for term in terms:
        heads.push_back(party_before(text, term.opening))
    list_uses(text, terms, numbers)
    for token in range(text.doc.n_tokens):
        if numbers[token] != NONE and heads[numbers[token]] != NONE:
            text.classes[token] = text.classes[heads[numbers[token]]]
            if text.lexeme(token).flags & COMMON_WORD and is_proper_noun(text.tags[token]):
                text.tags[token] = TAG_NN
            uses.push_back(Use(token, heads[numbers[token]]))
    return 0
