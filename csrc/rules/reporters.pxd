# Who is said to speak each quotation: the words next to a verb of saying, just outside its marks.
from libc.stdint cimport int32_t

from ..base.doc cimport CAPITALISED, HAS_LETTER, NONE, PARAGRAPH_BEFORE, Span
from ..base.symbols cimport (
    TAG_DT, TAG_JJ, TAG_MD, TAG_NONE, TAG_PRP, TAG_PRP_POSSESSIVE, TAG_RB, TAG_VBD, TAG_VBG, is_noun, is_proper_noun,
    is_verb,
)
from ..base.vector cimport vector
from ..text.lexicon cimport SPEECH_VERB
from ..text.tagged cimport Tagged


cdef enum:
    REPORTING_REACH = 12  # tokens between a quotation and its verb of saying
    SUBJECT_REACH = 6
    STORY_QUOTATIONS = 20  # a story has this many quotations, which hold one token in STORY_SHARE
    STORY_SHARE = 12

cdef struct Reporter:
    int32_t head  # or NONE
    Span words
    bint is_beside  # the quotation, and not only that of an earlier one


cdef inline int tag_outside(Tagged text, int32_t token) noexcept nogil:
    """None inside a quotation, or beyond the document."""
    if 0 <= token < text.doc.n_tokens and not text.quotations[token]:
        return text.tags[token]
    return TAG_NONE


cdef inline bint modifies(int tag) noexcept nogil:
    return tag in (TAG_DT, TAG_PRP_POSSESSIVE, TAG_JJ) or is_noun(tag)


cdef inline Reporter phrase_ending_at(Tagged text, int32_t head) noexcept nogil:
    cdef int32_t start = head
    cdef int tag = tag_outside(text, head)
    while is_noun(tag) and head - start < SUBJECT_REACH and modifies(tag_outside(text, start - 1)):
        if is_proper_noun(tag) and not is_proper_noun(text.tags[start - 1]):
            break
        start -= 1
    if not is_noun(tag) and tag != TAG_PRP:
        return Reporter(NONE, Span(0, 0), False)
    return Reporter(head, Span(start, head + 1), True)


cdef inline Reporter subject_of(Tagged text, int32_t verb) noexcept nogil:
    """Before it, or else after it as in "said Anna"."""
    cdef int32_t token = verb - 1
    cdef Reporter before
    while verb - token < SUBJECT_REACH and (
        tag_outside(text, token) in (TAG_RB, TAG_MD) or is_verb(tag_outside(text, token))
    ):
        token -= 1
    before = phrase_ending_at(text, token)
    if before.head != NONE or tag_outside(text, verb - 1) != TAG_NONE:
        return before
    token = verb + 1
    while token - verb < SUBJECT_REACH and modifies(tag_outside(text, token)):
        if is_noun(text.tags[token]) and not is_noun(tag_outside(text, token + 1)):
            break
        token += 1
    return phrase_ending_at(text, token)


cdef inline Reporter nearest_reporter(Tagged text, int32_t mark, int step) noexcept nogil:
    cdef int32_t token = mark + step
    cdef int tag
    while (token - mark) * step <= REPORTING_REACH and tag_outside(text, token) != TAG_NONE:
        if text.doc.tokens[token].sentence != text.doc.tokens[mark].sentence:
            # A lower-case word after the mark carries the sentence on, whatever the splitter thought.
            if step < 0 or text.doc.tokens[mark + 1].flags & (CAPITALISED | HAS_LETTER) != HAS_LETTER:
                break
        tag = text.tags[token]
        if text.doc.character(text.doc.tokens[token].start) == c";":
            break
        if is_verb(tag) and tag != TAG_VBG and text.lexeme(token).flags & SPEECH_VERB:
            return subject_of(text, token)
        if token == mark + 1 and (tag == TAG_VBD or text.lexeme(token).flags & SPEECH_VERB):  # "returned she"
            return subject_of(text, token)
        token += step
    return Reporter(NONE, Span(0, 0), False)


cdef inline int find_reporters(Tagged text, vector[Reporter]& reporters) except -1 nogil:
    """The first is for the words outside any quotation. It returns whether the text is a story."""
    cdef int32_t token, start = 0, previous_end = NONE, n_quoted = 0, n_tokens = text.doc.n_tokens
    cdef Reporter reporter
    reporters.push_back(Reporter(NONE, Span(0, 0), False))
    for token in range(n_tokens):
        if text.doc.tokens[token].flags & PARAGRAPH_BEFORE:
            previous_end = NONE
        if not text.quotations[token]:
            start = token + 1
        elif token + 1 == n_tokens or text.quotations[token + 1] != text.quotations[token]:
            reporter = nearest_reporter(text, start, -1)
            if reporter.head == NONE:
                reporter = nearest_reporter(text, token, 1)
            # '"No," she said. "Never."' has one speaker, but two quotations that touch are two turns.
            if reporter.head == NONE and previous_end != NONE and 0 < start - previous_end <= 2 * REPORTING_REACH:
                reporter = Reporter(reporters.back().head, reporters.back().words, False)
            reporters.push_back(reporter)
            n_quoted += token + 1 - start
            start = previous_end = token + 1
    return reporters.size() > STORY_QUOTATIONS and n_quoted >= n_tokens // STORY_SHARE
