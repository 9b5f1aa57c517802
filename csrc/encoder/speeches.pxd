# Which quotations are direct speech, and how each stands to the one before it.
from libc.stdint cimport int32_t

from ..base.doc cimport CAPITALISED, NONE, PARAGRAPH_BEFORE, Span
from ..base.symbols cimport TAG_PRP, is_verb
from ..base.vector cimport vector
from ..text.lexicon cimport SPEECH_VERB
from .phrasing cimport is_naming_verb, is_word
from .reporters cimport Reporter
from .spellings cimport is_left_open
from .states cimport States


cdef struct Speech:
    Span tokens  # with its marks
    int32_t quotation  # the number of its first one: a speech of several paragraphs has one for each
    int32_t speaker  # a candidate, or NONE
    int32_t confidence  # out of CERTAIN

cdef enum:
    CERTAIN = 10000


cdef inline bint is_speech(States states, Span span, const Reporter* reporter) noexcept nogil:
    """A title or a term in scare quotes is a phrase of the sentence around it, and speech is not."""
    cdef int32_t token, before = span.start - 1
    cdef int n_small = 0, n_words = 0
    cdef bint has_clause = False, has_stop = not is_word(states.doc, span.end - 2) or is_word(states.doc, span.end - 1)
    cdef bint opens = states.opens_sentence(span.start)
    for token in range(span.start + 1, span.end):
        if is_word(states.doc, token):
            n_words += 1
            n_small += not states.doc.tokens[token].flags & CAPITALISED
            has_clause |= is_verb(states.tags[token]) or states.tags[token] == TAG_PRP
    if not n_words:
        return False
    if not opens and is_word(states.doc, before):
        if not states.lexeme(before).flags & SPEECH_VERB or is_naming_verb(states.doc, before):
            return has_clause and has_stop and n_small > 2 and states.doc.tokens[span.start + 1].flags & CAPITALISED
        return has_clause or has_stop and states.doc.tokens[span.start + 1].flags & CAPITALISED
    if reporter.is_beside:
        return True
    if opens or states.doc.character(states.doc.tokens[before].start) == c":":
        return has_stop or has_clause and n_small > 2
    return has_stop and (n_small > 0 and has_clause or reporter.head != NONE)


cdef inline int find_speeches(States states, const vector[Reporter]& reporters, vector[Speech]& found) except -1 nogil:
    cdef int32_t token, number, start = 0, n_tokens = states.doc.n_tokens
    for token in range(n_tokens if reporters.size() > 1 else 0):
        number = states.quotations[token]
        if not number:
            start = token + 1
        elif token + 1 == n_tokens or states.quotations[token + 1] != number:
            if (
                not found.empty() and found.back().tokens.end == start
                and states.doc.tokens[start].flags & PARAGRAPH_BEFORE and is_left_open(states.doc, found.back().tokens)
            ):
                found.back().tokens.end = token + 1
            elif token > start and is_speech(states, Span(start, token + 1), &reporters[number]):
                found.push_back(Speech(Span(start, token + 1), number, NONE, 0))
            start = token + 1
    return 0
