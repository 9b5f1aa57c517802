"""Which tokens stand in quotation marks. An encoder is told so, which makes this part of the model format."""
from libc.stdint cimport uint32_t, uint64_t

from ..base.doc cimport CAPITALISED, HAS_LETTER, LINE_BEFORE, PARAGRAPH_BEFORE, SENTENCE_START, SPACE_BEFORE
from ..base.hashing cimport empty_hash, hash_character
from ..linear.features cimport int32_array
from .characters cimport EM_DASH, is_stop
from .phrasing cimport is_among, is_word


cdef enum:
    MAX_QUOTATION_TOKENS = 1000  # an opening mark with no partner must not swallow the document
    QUOTATION_DASH = 0x2015
    LEFT_SINGLE = 0x2018
    RIGHT_SINGLE = 0x2019
    LEFT_DOUBLE = 0x201C
    RIGHT_DOUBLE = 0x201D

cdef enum Mark:
    NO_MARK, OPENING, CLOSING, EITHER


cdef inline uint64_t spelled(uint32_t character, int n) noexcept nogil:
    return hash_character(empty_hash() if n == 1 else spelled(character, n - 1), character)


cdef inline uint32_t quote_at(Doc doc, int32_t index) noexcept nogil:
    """The straight form of a quotation mark, or 0."""
    cdef uint64_t norm = doc.tokens[index].norm
    if norm == spelled(c"'", 1):
        return c"'"
    return c'"' if norm in (spelled(c'"', 1), spelled(c"`", 2), spelled(c"'", 2)) else 0


cdef inline bint is_elided(Doc doc, int32_t index) noexcept nogil:
    return is_among(doc, index, "tis twas em til till cause n ")


cdef bint opens_speech(Doc doc, int32_t mark) noexcept nogil:
    """Among tokens that all stand apart, a mark that starts a line or a given sentence opens."""
    if doc.tokens[mark].flags & LINE_BEFORE:
        return True
    return doc.tokens[mark].flags & SENTENCE_START and quote_at(doc, mark - 1) and is_word(doc, mark + 1)


cdef bint is_left_open(Doc doc, Span quotation) noexcept nogil:
    """A speech of several paragraphs closes only the last."""
    if not quote_at(doc, quotation.start):
        return False
    return is_word(doc, quotation.end - 1) or not quote_at(doc, quotation.end - 1)


cdef int32_t dashed_end(Doc doc, int32_t dash, bint has_marks) noexcept nogil:
    """Where the speech ends that a dash opens: before the words that report it, or with its line. Otherwise 0."""
    cdef int32_t end = dash + 1
    cdef uint32_t first = doc.character(doc.tokens[dash].start)
    if first not in (EM_DASH, QUOTATION_DASH) and not is_among(doc, dash, "-- "):
        return 0
    if not doc.tokens[end].flags & CAPITALISED or not (
        dash == 0 or doc.tokens[dash].flags & LINE_BEFORE
        or not has_marks and is_stop(doc.character(doc.tokens[dash - 1].start))
    ):
        return 0
    while end < min(doc.n_tokens, dash + MAX_QUOTATION_TOKENS) and not doc.tokens[end].flags & PARAGRAPH_BEFORE:
        if doc.tokens[end].flags & SENTENCE_START and (
            doc.tokens[end].flags & LINE_BEFORE or doc.character(doc.tokens[end].start) == first
        ) or not is_word(doc, end - 1) and is_reporting(doc, end):
            break
        end += 1
    return 0 if is_word(doc, end - 1) else end


cdef bint is_reporting(Doc doc, int32_t start) noexcept nogil:
    cdef int32_t verb = start + is_among(doc, start, "he she they ")
    while verb - start < 3 and verb < doc.n_tokens and doc.tokens[verb].flags & CAPITALISED:
        verb += 1
    return is_among(doc, verb, "said asked cried answered replied added whispered shouted called muttered ")


cdef Mark mark_at(Doc doc, int32_t index, uint32_t quote, bint is_open) noexcept nogil:
    cdef uint32_t first = doc.character(doc.tokens[index].start)
    cdef bint space_before = index == 0 or doc.tokens[index].flags & SPACE_BEFORE
    cdef bint space_after = index + 1 == doc.n_tokens or doc.tokens[index + 1].flags & SPACE_BEFORE
    if quote == c"'":  # mostly an apostrophe, so it must follow a stop, or else open a sentence's words
        if is_open and not is_word(doc, index - 1):
            return CLOSING if space_after or not is_word(doc, index + 1) else NO_MARK
        if is_open:
            return CLOSING if first != LEFT_SINGLE and not is_word(doc, index + 1) and not space_before else NO_MARK
        if first == RIGHT_SINGLE or not space_before and is_word(doc, index - 1) or is_elided(doc, index + 1):
            return NO_MARK
        if first == LEFT_SINGLE or not space_after and doc.tokens[index + 1].flags & CAPITALISED:
            return OPENING
        return OPENING if not is_word(doc, index - 1) and is_word(doc, index + 1) else NO_MARK
    if first == LEFT_DOUBLE or first == c"`":
        return OPENING
    if first == RIGHT_DOUBLE or first == c"'":
        return CLOSING
    if space_before and space_after and is_open and opens_speech(doc, index):
        return OPENING
    return EITHER if space_before == space_after else OPENING if space_before else CLOSING


cdef int number_quotations(Doc doc, vector[int32_t]& numbers) except -1 nogil:
    """For each token, its quotation's number from 1, or 0. A quotation holds its marks, and ends with its paragraph."""
    cdef int32_t index, start = 0, count = 0, dashed_until = 0
    cdef uint32_t quote, opened = 0
    cdef Mark mark
    cdef bint has_marks = False  # a writer who uses them means a pause by a dash within a line
    numbers.resize(doc.n_tokens)
    for index in range(doc.n_tokens):
        has_marks |= doc.tokens[index].flags & SENTENCE_START != 0 and quote_at(doc, index) != 0
    for index in range(doc.n_tokens):
        if doc.tokens[index].flags & PARAGRAPH_BEFORE or index - start >= MAX_QUOTATION_TOKENS:
            opened = 0
        if not opened and index >= dashed_until and doc.tokens[index].flags & SENTENCE_START:
            dashed_until = dashed_end(doc, index, has_marks)
            count += dashed_until > 0
        if index < dashed_until:
            numbers[index] = count
            continue
        quote = 0 if doc.tokens[index].flags & HAS_LETTER else quote_at(doc, index)
        mark = mark_at(doc, index, quote, opened != 0) if quote and opened in (0, quote) else NO_MARK
        if mark == OPENING or mark == EITHER and not opened:
            opened, start, count, mark = quote, index, count + 1, OPENING
        numbers[index] = count if opened else 0
        if mark == CLOSING or mark == EITHER:
            opened = 0
    return 0


def quotation_numbers(Doc doc not None):
    cdef vector[int32_t] numbers
    number_quotations(doc, numbers)
    return int32_array(numbers)
