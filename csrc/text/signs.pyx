"""One quick pass over a text each, which spares most texts the patterns for odd layouts and for transcripts."""
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memchr

from ..base.doc cimport Token, is_digit, is_letter, is_space
from ..base.hashing cimport empty_hash, hash_character
from ..base.lastseen cimport NOWHERE, LastSeen, reserve, see
from ..base.vector cimport vector
from .lexicon cimport (
    CLASS_ANIMAL, CLASS_DATE, CLASS_ORGANISATION, CLASS_PERSON, CLASS_PLACE, COMMON_WORD, Lexeme, Lexicon,
)
from .words cimport IN_TITLES, WEEKDAY, classify_word


cdef enum:
    ESCAPE = 0x1B
    VOICE = 0x1F
    NO_BREAK_SPACE = 0xA0
    SOFT_HYPHEN = 0xAD
    FIRST_ACCENT = 0x300
    LAST_ACCENT = 0x36F
    FIRST_LIGATURE = 0xFB00
    LAST_LIGATURE = 0xFB06
    MOST_SHORT_LINES = 64  # a text with more is left to the patterns
    MOST_PARTICLES = 2
    LONGEST_LABEL = 160  # characters, with its time and marks
    USUAL_FIRST_NAME = 12  # Lexeme.name_frequency: thousands of people have it

LONGEST_OPENING = LONGEST_LABEL


cpdef enum WordKind:
    UNKNOWN, FIRST_NAME, PERSON, THING


cdef inline bint is_small(uint32_t character) noexcept nogil:
    return c"a" <= character <= c"z"


cdef inline uint32_t at(Doc doc, int32_t place) noexcept nogil:
    """A space beyond the text, and for one that does not break."""
    cdef uint32_t character = doc.character(place) if 0 <= place < doc.n_characters else c" "
    return c" " if character == NO_BREAK_SPACE else character


cdef int32_t find(Doc doc, char sought, int32_t start, int32_t end) noexcept nogil:
    """Its first place, or else `end`."""
    cdef const char* data = <const char*>doc.text_data
    cdef const char* found
    while start < end:  # a wider character may hold the same byte
        found = <const char*>memchr(data + <size_t>start * doc.text_kind, sought, <size_t>(end - start) * doc.text_kind)
        if found == NULL:
            break
        start = (found - data) // doc.text_kind
        if doc.character(start) == <uint32_t>sought:
            return start
        start += 1
    return end


cdef bint ends_oddly(Doc doc, int32_t line_feed) noexcept nogil:
    """With a hyphen, before quoted mail, or in the middle of a sentence before a blank line."""
    cdef int32_t last = line_feed - 1 - (at(doc, line_feed - 1) == c"\r")
    cdef int32_t following = line_feed + 1 + (at(doc, line_feed + 1) == c"\r")
    if at(doc, last - (at(doc, last) == c" ")) == c"-" or at(doc, line_feed + 1) == c">" or at(doc, last) == c"\r":
        return True
    if at(doc, following) != c"\n":
        return False
    return (is_small(at(doc, last)) or at(doc, last) == c",") and is_small(at(doc, following + 1))


cdef bint is_at(Doc doc, int32_t place, const char* word) noexcept nogil:
    while word[0] and at(doc, place) == <uint32_t>word[0]:
        place, word = place + 1, word + 1
    return not word[0]


cdef bint leaves_open(Doc doc, int32_t place) noexcept nogil:
    """As the word after the hyphen does in "pre- and post-war"."""
    return is_at(doc, place, "and ") or is_at(doc, place, "or ") or is_at(doc, place, "to ")


cdef bint is_odd(Doc doc, int32_t place, uint32_t character) noexcept nogil:
    if character == c"-":  # of a word that was split, or of a subtitle's arrow
        if at(doc, place + 1) == c" ":
            return is_letter(at(doc, place - 1)) and is_small(at(doc, place + 2)) and not leaves_open(doc, place + 2)
        return is_at(doc, place, "-->")
    if character == c"\n":
        return ends_oddly(doc, place)
    if character == c"\\":
        return at(doc, place + 1) == c"n"
    return (
        character in (c"\f", ESCAPE, VOICE, SOFT_HYPHEN) or FIRST_ACCENT <= character <= LAST_ACCENT
        or FIRST_LIGATURE <= character <= LAST_LIGATURE
    )


cdef bint has_odd_signs(Doc doc) noexcept nogil:
    cdef int32_t place
    cdef uint32_t character
    for place in range(doc.n_characters):
        character = doc.character(place)
        if (character - c" " >= 0x60) | (character == c"-") | (character == c"\\") and is_odd(doc, place, character):
            return True
    return at(doc, 0) == c">"


cdef bint may_open_turn(Doc doc, int32_t start, int32_t end) noexcept nogil:
    """With a bracket or with the "Q" or "A" of testimony, perhaps after a line's number."""
    while start < end and (at(doc, start) in (c" ", c"\t") or c"0" <= at(doc, start) <= c"9"):
        start += 1
    if start + 1 >= end:
        return False
    if at(doc, start) not in (c"Q", c"A") or at(doc, start + 1) not in (c".", c" ", c"\t"):
        return at(doc, start) in (c"[", c"(", c"<")
    return start + 2 < end and not is_small(at(doc, start + 2))


cdef int count_small_words(Doc doc, int32_t start, int32_t end) noexcept nogil:
    """Those after the first word, and before an office or an aside. It stops beyond MOST_PARTICLES."""
    cdef int32_t place, n_small = 0
    for place in range(start + 1, end):
        if at(doc, place - 1) == c" ":
            if <Py_UCS4>at(doc, place) in "-–—|([" or n_small > MOST_PARTICLES:
                break
            n_small += is_small(at(doc, place))
    return n_small


cdef bint may_be_name(Doc doc, int32_t start, int32_t end) noexcept nogil:
    """A name has few words in lower case, as in "von der", and opens with none."""
    cdef int n_small = count_small_words(doc, start, end)
    if n_small > MOST_PARTICLES or <Py_UCS4>at(doc, start) in "\"“":
        return False
    return not (n_small and is_small(at(doc, start)))


cdef bint has_early_colon(Doc doc, int32_t start, int32_t end) noexcept nogil:
    """In a time, or else after what is no sentence."""
    cdef int32_t reach = min(end, start + LONGEST_LABEL // 2), colon = find(doc, c":", start, reach)
    if colon == reach:
        return False
    if is_digit(at(doc, start)) or is_digit(at(doc, colon - 1)) and is_digit(at(doc, colon + 1)):
        return True
    return count_small_words(doc, start, colon) <= MOST_PARTICLES


cdef bint has_labels_in_capitals(Doc doc) noexcept nogil:
    """Two of them, anywhere in their lines."""
    cdef int32_t n_labels = 0, size = doc.n_characters, colon = find(doc, c":", 1, size)
    while colon + 1 < size and n_labels < 2:
        if c"A" <= at(doc, colon - 1) <= c"Z" or c"0" <= at(doc, colon - 1) <= c"9":
            n_labels += is_space(at(doc, colon + 1))
        colon = find(doc, c":", colon + 1, size)
    return n_labels > 1


cdef int list_lines(Doc doc, vector[int32_t]& with_sign) except -1 nogil:
    """The starts of the lines that may open with a label. There is none unless the text has two signs of one, or a
    short line with no full stop that comes again."""
    cdef LastSeen seen
    cdef vector[int32_t] with_short
    cdef int32_t place, end, start = 0, n_short = 0, size = doc.n_characters
    cdef uint64_t key
    cdef bint has_sign, is_short, lines_recur = False
    cdef char line_end = c"\n" if find(doc, c"\n", 0, size) < size else c"\r"
    reserve(&seen, min(<int>MOST_SHORT_LINES, size))
    while start < size:
        end = find(doc, line_end, start, size)
        has_sign = may_open_turn(doc, start, end) or has_early_colon(doc, start, end)
        is_short = 1 < end - start <= LONGEST_LABEL and may_be_name(doc, start, end)
        has_sign |= is_short and is_at(doc, find(doc, c"-", start, end) - 1, " -- ")  # before an office
        if is_short and not lines_recur and at(doc, end - 1 - (at(doc, end - 1) == c"\r")) != c".":
            key, n_short = empty_hash(), n_short + 1
            for place in range(start, end):
                key = hash_character(key, at(doc, place))
            lines_recur = n_short > MOST_SHORT_LINES or see(&seen, key, 0) != NOWHERE
        if has_sign:
            with_sign.push_back(start)
        if has_sign or is_short:
            with_short.push_back(start)
        start = end + 1
    if lines_recur:
        with_sign.swap(with_short)
    elif with_sign.size() < 2:
        with_sign.resize(has_labels_in_capitals(doc), 0)
    return 0


cdef int is_plain(Doc doc) except -1 nogil:
    """Whether the text is surely read just as it stands, with no markup, odd layout or speakers' labels."""
    cdef vector[int32_t] lines
    list_lines(doc, lines)
    return lines.empty() and not has_odd_signs(doc)


def may_need_cleaning(str text not None):
    return has_odd_signs(Doc(text))


def lines_to_try(str text not None):
    cdef vector[int32_t] lines
    list_lines(Doc(text), lines)
    return [start for start in lines]


cdef WordKind kind_of(const Token* token, const Lexeme* lexeme) noexcept:
    if classify_word(token.norm).parts & (<int>IN_TITLES | <int>WEEKDAY):  # "From", "To" and "Tuesday"
        return THING
    if lexeme.name_frequency >= USUAL_FIRST_NAME:
        return FIRST_NAME
    if not lexeme.flags & COMMON_WORD:
        return THING if lexeme.name_class in (CLASS_DATE, CLASS_PLACE) else UNKNOWN
    if lexeme.name_class == CLASS_PERSON:
        return PERSON
    if lexeme.noun_class in (CLASS_PERSON, CLASS_ORGANISATION, CLASS_ANIMAL):
        return THING if lexeme.noun_lemma else PERSON  # "Pros" is a plural
    return THING


def kinds_of_words(Doc words not None, Lexicon lexicon not None):
    """What each would be as a label."""
    lexicon.look_up(words)
    return [kind_of(&words.tokens[own], &lexicon.lexemes[words.tokens[own].lexeme]) for own in range(words.n_tokens)]
