# Facts about a candidate and an earlier one. fastcoref/training/_encoder/pairs.py has the same.
from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t

from ..base.doc cimport NO_SPEAKER, Span, Token
from ..mentions.comparisons cimport is_broader
from ..text.lexicon cimport N_SENSES, Lexeme
from .spellings cimport initial_of, letters_of
from .states cimport States


cdef enum:
    COMPARED = 10  # the words of two mentions that are matched
    COMPARED_BEFORE_HEAD = 5
    LETTER_BITS = 5
    N_PAIR_GROUPS = 10

# Each group of facts has a row for each of its values, from here on.
cdef enum PairRow:
    TOKENS = 0
    SENTENCES = 20
    SPEAKERS = 26
    HEADS = 29
    ONLY_LATER = 37
    ONLY_EARLIER = 41
    SHARED = 45
    NESTING = 49
    QUOTING = 54
    KINSHIP = 59
    N_PAIR_ROWS = 65

cdef enum Nesting:
    NOT_NESTED, EARLIER_HOLDS_HEAD, LATER_HOLDS_HEAD, ADJACENT, ONE_BETWEEN

cdef enum Quoting:
    BOTH_UNQUOTED, SAME_QUOTATION, OTHER_QUOTATION, LATER_QUOTED, EARLIER_QUOTED

cdef enum Kinship:
    UNRELATED, ABBREVIATION, SAME_LEMMA, SYNONYM, LATER_IS_BROADER, LATER_IS_NARROWER

cdef struct Side:
    int32_t anchor
    Span extent
    Span compared
    int32_t letters  # of its head, if that is in capitals
    uint64_t initials  # of the compared words with a capital, as the digits of one number

cdef struct PairRows:
    uint8_t rows[N_PAIR_GROUPS]


cdef inline Side side_of(States states, int32_t anchor, Span extent) noexcept nogil:
    cdef int32_t token, initial, first = max(extent.start, anchor - COMPARED_BEFORE_HEAD)
    cdef Side side = Side(
        anchor, extent, Span(first, min(first + COMPARED, extent.end)), letters_of(states.doc, anchor), 0
    )
    for token in range(side.compared.start, side.compared.end):
        initial = initial_of(states.doc, token)
        if initial:
            side.initials = side.initials << LETTER_BITS | initial
    return side


cdef inline bint has_word(const Token* tokens, Span span, uint64_t norm) noexcept nogil:
    cdef int32_t token
    for token in range(span.start, span.end):
        if tokens[token].norm == norm:
            return True
    return False


cdef inline int n_also_in(const Token* tokens, Span one, Span other) noexcept nogil:
    cdef int32_t token
    cdef int count = 0
    for token in range(one.start, one.end):
        count += has_word(tokens, other, tokens[token].norm)
    return count


cdef inline bint abbreviates(const Side* short, const Side* long) noexcept nogil:
    cdef uint64_t mask = 0
    while mask < <uint64_t>short.letters:
        mask = (mask + 1 << LETTER_BITS) - 1
    return short.letters and long.initials & mask == <uint64_t>short.letters


cdef inline uint32_t lemma_of(States states, int32_t token) noexcept nogil:
    return states.lexeme(token).noun_lemma or <uint32_t>states.doc.tokens[token].norm


cdef inline Kinship kinship(States states, const Side* earlier, const Side* later) noexcept nogil:
    cdef const Lexeme* one = states.lexeme(earlier.anchor)
    cdef const Lexeme* other = states.lexeme(later.anchor)
    cdef int sense
    if states.doc.tokens[earlier.anchor].norm == states.doc.tokens[later.anchor].norm:
        return UNRELATED
    if abbreviates(earlier, later) or abbreviates(later, earlier):
        return ABBREVIATION
    if lemma_of(states, earlier.anchor) == lemma_of(states, later.anchor):
        return SAME_LEMMA
    for sense in range(N_SENSES):
        if one.senses[sense] and one.senses[sense] in (other.senses[0], other.senses[1]):
            return SYNONYM
    return LATER_IS_BROADER if is_broader(other, one) else LATER_IS_NARROWER if is_broader(one, other) else UNRELATED


cdef inline Nesting nesting(const Side* earlier, const Side* later) noexcept nogil:
    cdef int32_t gap = later.extent.start - earlier.extent.end
    if earlier.extent.end > later.anchor:
        return EARLIER_HOLDS_HEAD
    if later.extent.start <= earlier.anchor:
        return LATER_HOLDS_HEAD
    return ADJACENT if gap == 0 else ONE_BETWEEN if gap == 1 else NOT_NESTED


cdef inline Quoting quoting(int32_t earlier, int32_t later) noexcept nogil:
    if earlier and later:
        return SAME_QUOTATION if earlier == later else OTHER_QUOTATION
    return LATER_QUOTED if later else EARLIER_QUOTED if earlier else BOTH_UNQUOTED


cdef inline int half_octaves(uint64_t distance) noexcept nogil:
    """Twice its binary logarithm, rounded down."""
    cdef int count = 0
    while distance * distance >> count + 1 and count < <int>SENTENCES - 1:
        count += 1
    return count


cdef inline PairRows pair_rows(States states, const Side* earlier, const Side* later) noexcept nogil:
    cdef const Token* tokens = states.doc.tokens
    cdef const Token* u = &tokens[earlier.anchor]
    cdef const Token* v = &tokens[later.anchor]
    cdef int shared = n_also_in(tokens, later.compared, earlier.compared)
    cdef int only_earlier = earlier.compared.end - earlier.compared.start
    cdef PairRows pair
    if shared:
        only_earlier -= n_also_in(tokens, earlier.compared, later.compared)
    pair.rows[:] = [
        <int>TOKENS + half_octaves(later.anchor - earlier.anchor),
        min(<int>SENTENCES + v.sentence - u.sentence, <int>SPEAKERS - 1),
        <int>SPEAKERS + (0 if u.speaker == NO_SPEAKER or v.speaker == NO_SPEAKER else 1 + (u.speaker == v.speaker)),
        <int>HEADS + (u.norm == v.norm) + 2 * has_word(tokens, earlier.compared, v.norm)
        + 4 * has_word(tokens, later.compared, u.norm),
        min(<int>ONLY_LATER + later.compared.end - later.compared.start - shared, <int>ONLY_EARLIER - 1),
        min(<int>ONLY_EARLIER + only_earlier, <int>SHARED - 1),
        min(<int>SHARED + shared, <int>NESTING - 1),
        <int>NESTING + <int>nesting(earlier, later),
        <int>QUOTING + <int>quoting(states.text.quotations[earlier.anchor], states.text.quotations[later.anchor]),
        <int>KINSHIP + <int>kinship(states, earlier, later),
    ]
    return pair
