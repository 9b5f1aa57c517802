# Which quotations are direct speech, and how each stands to the one before it.
from libc.stdint cimport int32_t

from ..base.doc cimport CAPITALISED, NONE, PARAGRAPH_BEFORE, Span
from ..base.symbols cimport TAG_PRP, is_verb
from ..base.vector cimport vector
from ..mentions.candidates cimport Speech
from ..text.lexicon cimport SPEECH_VERB
from ..text.phrasing cimport is_naming_verb, is_word
from ..text.quotations cimport is_left_open
from ..text.tagged cimport Tagged
from .reporters cimport Reporter


cdef inline bint is_speech(Tagged text, Span span, const Reporter* reporter) noexcept nogil:
    """A title or a term in scare quotes is a phrase of the sentence around it, and speech is not."""
    cdef int32_t token, before = span.start - 1
    cdef int n_small = 0, n_words = 0
    cdef bint has_clause = False, has_stop = not is_word(text.doc, span.end - 2) or is_word(text.doc, span.end - 1)
    cdef bint opens = text.opens_sentence(span.start)
    for token in range(span.start + 1, span.end):
        if is_word(text.doc, token):
            n_words += 1
            n_small += not text.doc.tokens[token].flags & CAPITALISED
            has_clause |= is_verb(text.tags[token]) or text.tags[token] == TAG_PRP
    if not n_words:
        return False
    has_stop |= is_left_open(text.doc, span)
    if not opens and is_word(text.doc, before):
        if not text.lexeme(before).flags & SPEECH_VERB or is_naming_verb(text.doc, before):
            return has_clause and has_stop and n_small > 2 and text.doc.tokens[span.start + 1].flags & CAPITALISED
        return has_clause or has_stop and text.doc.tokens[span.start + 1].flags & CAPITALISED
    if reporter.is_beside:
        return True
    if opens or text.doc.character(text.doc.tokens[before].start) == c":":
        return has_stop or has_clause and n_small > 2
    return has_stop and (n_small > 0 and has_clause or reporter.head != NONE)


cdef inline int find_speeches(Tagged text, const vector[Reporter]& reporters, vector[Speech]& found) except -1 nogil:
    cdef int32_t token, number, start = 0, n_tokens = text.doc.n_tokens
    for token in range(n_tokens if reporters.size() > 1 else 0):
        number = text.quotations[token]
        if not number:
            start = token + 1
        elif token + 1 == n_tokens or text.quotations[token + 1] != number:
            if (
                not found.empty() and found.back().tokens.end == start
                and text.doc.tokens[start].flags & PARAGRAPH_BEFORE and is_left_open(text.doc, found.back().tokens)
            ):
                found.back().tokens.end = token + 1
            elif token > start and is_speech(text, Span(start, token + 1), &reporters[number]):
                found.push_back(Speech(Span(start, token + 1), number, NONE, 0))
            start = token + 1
    return 0
