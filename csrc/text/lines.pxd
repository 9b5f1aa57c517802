# Tells the line breaks that a writer meant from those that only wrap the text.
from libc.stdint cimport int32_t

from ..base.doc cimport CAPITALISED, HAS_LETTER, LINE_BEFORE, PARAGRAPH_BEFORE, SPACE_BEFORE, Doc, Token, is_letter
from .characters cimport is_stop


cdef enum:
    USUAL_WIDTH = 72
    FEWEST_TELLING_BREAKS = 3
    BREAKS_PER_WRAP = 5  # wrapped text has an evident wrap in at least one of this many breaks
    LONGEST_LABEL = 3  # tokens in a speaker's name
    LONGEST_UNBROKEN = 6  # tokens with no space between them

cdef struct Layout:
    bint has_lines
    int32_t wrap_width  # 0 if the text is not wrapped


cdef inline bint starts_small(Doc doc, const Token* token) noexcept nogil:
    return token.flags & (HAS_LETTER | CAPITALISED) == HAS_LETTER and is_letter(doc.character(token.start))


cdef inline bint is_speaker_label(Doc doc, const Token* token) noexcept nogil:
    cdef int length
    for length in range(1, LONGEST_LABEL + 1):
        if token[length].sentence < 0 or token[length].flags & LINE_BEFORE:
            break
        if doc.character(token[length].start) == c":":
            return True
        if not token.flags & token[length].flags & CAPITALISED:
            break
    return False


cdef inline bint runs_on(Doc doc, const Token* token) noexcept nogil:
    """Whether the line that this token starts is plainly in the middle of a sentence."""
    return (
        starts_small(doc, token) and not is_stop(doc.character((token - 1).start))
        and not is_speaker_label(doc, token)
    )


cdef inline Layout find_layout(Doc doc) noexcept nogil:
    cdef Layout layout
    cdef const Token* token
    cdef int32_t index, line_start = 0, n_breaks = 0, n_wraps = 0, wrapped_length = 0
    layout.has_lines, layout.wrap_width = False, 0
    for index in range(1, doc.n_tokens):
        token = &doc.tokens[index]
        if not token.flags & LINE_BEFORE:
            continue
        layout.has_lines = True
        if not token.flags & PARAGRAPH_BEFORE:
            n_breaks += 1
            if runs_on(doc, token):
                n_wraps += 1
                wrapped_length += (token - 1).end - line_start
        line_start = token.start
    if n_wraps and n_wraps >= n_breaks // BREAKS_PER_WRAP:
        layout.wrap_width = wrapped_length // n_wraps
    elif n_breaks < FEWEST_TELLING_BREAKS:
        layout.wrap_width = USUAL_WIDTH
    return layout


cdef inline bint is_wrap(Layout layout, const Token* token, int32_t line_start) noexcept nogil:
    """Whether the line before this token is about as long as the wrapped ones, or had no room for it."""
    cdef const Token* last = token
    cdef int32_t width = layout.wrap_width, length = (token - 1).end - line_start
    while last - token < LONGEST_UNBROKEN and last[1].sentence >= 0 and not last[1].flags & SPACE_BEFORE:
        last += 1
    return length - width <= width // 2 and length + last.end - token.start >= width - width // 8
