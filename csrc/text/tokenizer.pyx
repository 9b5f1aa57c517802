"""Cuts text into tokens as the GUM and EWT treebanks do.

Each function finds where something that starts at a given character ends. None looks further than a fixed
distance beyond what it takes, or else the next token takes what it saw, so time is linear.
"""
cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from ..base.vector cimport vector
from .characters cimport (
    EM_DASH, EN_DASH, ZERO_WIDTH_JOINER, is_blank, is_modifier, is_numeral, is_small, is_stop, is_word_part
)
from ..base.doc cimport Doc, Span, Step, fold, is_letter, is_superscript, is_upper
from ..base.hashing cimport empty_hash, hash_character
from ..base.keyindex cimport NOT_FOUND, KeyIndex

import numpy as np

from fastcoref._util.arrays import damaged, require


cdef enum:
    LONGEST_LISTED = 12  # no longer word is looked up
    LONGEST_MAILBOX = 64
    LONGEST_INITIAL = 2  # as in "Ph.D."
    CHARACTERS_PER_TOKEN = 5

MAX_LISTED_LENGTH = LONGEST_LISTED


cdef inline uint32_t at(Doc doc, int32_t index) noexcept nogil:
    """A space stands on either side of the text."""
    return doc.character(index) if 0 <= index < doc.n_characters else c" "


cdef inline uint64_t norm_of(Doc doc, int32_t start, int32_t end) noexcept nogil:
    cdef uint64_t state = empty_hash()
    cdef int32_t index
    for index in range(start, end):
        state = hash_character(state, fold(doc.character(index)))
    return state


cdef inline int32_t find(KeyIndex words, Doc doc, int32_t start, int32_t end) noexcept nogil:
    return words.find(norm_of(doc, start, end)) if end - start <= LONGEST_LISTED else NOT_FOUND


cdef inline bint is_listed(KeyIndex words, Doc doc, int32_t start, int32_t end) noexcept nogil:
    return find(words, doc, start, end) != NOT_FOUND


cdef inline bint reads(Doc doc, int32_t start, const char* expected) noexcept nogil:
    """Whether the folded text goes on with these characters."""
    cdef int32_t offset = 0
    while expected[offset]:
        if fold(at(doc, start + offset)) != <uint32_t>expected[offset]:
            return False
        offset += 1
    return True


cdef inline int32_t run_end(Doc doc, int32_t index) noexcept nogil:
    while index < doc.n_characters and is_word_part(doc.character(index)):
        index += 1
    return index


cdef inline int32_t digits_end(Doc doc, int32_t index) noexcept nogil:
    while is_numeral(at(doc, index)):
        index += 1
    return index


cdef inline bint is_apostrophe(uint32_t character) noexcept nogil:
    return fold(character) == c"'" or character == c"`" or character == 0xB4


cdef int32_t clitic_end(Doc doc, int32_t apostrophe) noexcept nogil:
    """The end of 's, 'd, 'm, 're, 've, 'll or 'em, or 0."""
    cdef int32_t start = apostrophe + 1, end = 0
    if fold(at(doc, start)) in (c"s", c"d", c"m"):
        end = start + 1
    elif reads(doc, start, "re") or reads(doc, start, "ve") or reads(doc, start, "ll"):
        end = start + 2
    elif reads(doc, start, "em"):
        end = start + 2
    return 0 if is_word_part(at(doc, end)) else end


cdef inline bint is_negation(Doc doc, int32_t start) noexcept nogil:
    return (
        is_apostrophe(at(doc, start + 1)) and reads(doc, start, "n") and reads(doc, start + 2, "t")
        and not is_word_part(at(doc, start + 3))
    )


cdef int32_t url_end(Doc doc, int32_t start) noexcept nogil:
    """Punctuation at the end is the sentence's, except a bracket that the address opened."""
    cdef int32_t index = start, end = start, depth = 0
    cdef uint32_t character
    while True:
        character = fold(at(doc, index))
        if is_blank(character) or character in (c"<", c">", c'"', c"[", c"]", EM_DASH):
            return end
        depth += (character == c"(") - (character == c")")
        if depth < 0:
            return end
        index += 1
        if is_word_part(character) or character in (c"/", c"=", c")"):
            end = index


cdef int32_t email_end(Doc doc, int32_t start) noexcept nogil:
    """The end of an e-mail address, or 0."""
    cdef int32_t end = start
    while end - start < LONGEST_MAILBOX and (
        is_word_part(at(doc, end)) or at(doc, end) in (c".", c"_", c"+", c"-")
    ):
        end += 1
    if at(doc, end) != c"@" or not is_word_part(at(doc, end + 1)):
        return 0
    while at(doc, end) in (c"@", c".", c"-") and is_word_part(at(doc, end + 1)):
        end = run_end(doc, end + 1)
    return end


cdef bint continues_number(Doc doc, int32_t piece, int32_t joint) noexcept nogil:
    """Whether the character between two digits is inside one number, date, time or telephone number."""
    cdef uint32_t character = at(doc, joint)
    cdef int32_t end = digits_end(doc, joint + 1), n_digits = end - joint - 1
    if character == c",":
        return n_digits == 3
    if character == c"-":
        return joint - piece == 3 and (n_digits == 4 or (n_digits == 3 and at(doc, end) == c"-"))
    return character in (c".", c":", c"/", c"_")


cdef bint continues_initials(Doc doc, int32_t piece, int32_t stop) noexcept nogil:
    cdef int32_t end = run_end(doc, stop + 1), length = end - stop - 1
    if stop - piece > LONGEST_INITIAL or length > LONGEST_INITIAL:
        return False
    if not (is_letter(at(doc, piece)) and is_letter(at(doc, stop + 1))):
        return False
    return at(doc, end) == c"." or stop - piece == length == 1


cdef inline bint starts_line(Doc doc, int32_t index) noexcept nogil:
    return index == 0 or at(doc, index - 1) in (c"\n", c"\r")


cdef bint is_initial(Doc doc, int32_t letter) noexcept nogil:
    """Whether a capital and its full stop shorten a name. "I." does so only beside another initial."""
    if at(doc, letter) == c"I":
        return (
            (is_upper(at(doc, letter + 3)) and at(doc, letter + 4) == c".")
            or (at(doc, letter - 2) == c"." and is_upper(at(doc, letter - 3)))
        )
    return letter + 2 < doc.n_characters and (
        is_blank(at(doc, letter - 1)) or at(doc, letter - 1) in (c"(", c"[", c'"', 0x201C)
    )


cdef int32_t emoticon_end(Doc doc, int32_t start) noexcept nogil:
    """The end of a face such as :) or ;-P, or 0."""
    cdef int32_t mouth = start + 1 + (at(doc, start + 1) == c"-")
    if at(doc, mouth) in (c")", c"(", c"D", c"P", c"p") and not is_word_part(at(doc, mouth + 1)):
        return mouth + 1
    return 0


cdef int32_t symbol_end(Doc doc, int32_t start) noexcept nogil:
    cdef uint32_t first = at(doc, start)
    cdef int32_t end = start + 1
    if is_stop(first):
        while is_stop(at(doc, end)):
            end += 1
    elif first in (c"-", c"=", c"*", c"_", c"+", c"<", c">", c"~", c"#", c"`", c"'", c"$", EN_DASH, EM_DASH):
        while at(doc, end) == first:
            end += 1
    elif first >= 128 and not (fold(first) == c'"' or fold(first) == c"'"):
        while is_modifier(at(doc, end)) and not is_letter(at(doc, end)):
            # A joiner makes one picture of two emoji.
            end += 2 if at(doc, end) == ZERO_WIDTH_JOINER and not is_blank(at(doc, end + 1)) else 1
    return end


cdef int32_t footnote_start(Doc doc, int32_t start, int32_t end) noexcept nogil:
    """Where the raised digits that end a word begin. They are an exponent in "km²" and "10³", which stay whole."""
    cdef int32_t mark = end
    while mark > start and is_superscript(doc.character(mark - 1)):
        mark -= 1
    if mark - start < 2 or not is_letter(doc.character(start)):
        return end
    return mark if mark - start > 2 or is_upper(doc.character(start)) else end


cdef KeyIndex word_list(arrays, str name):
    return KeyIndex(require(arrays, name, np.uint64, (None,)))


@cython.final
cdef class Tokenizer(Step):
    """Its lists hold the `Token.norm` of words."""

    cdef KeyIndex abbreviations  # these three with their full stop
    cdef KeyIndex capitalised_abbreviations  # "Sat." but not "sat."
    cdef KeyIndex number_abbreviations  # "No. 5" but not "No. Never."
    cdef KeyIndex prefixes  # "non" in "non-native"
    cdef KeyIndex compounds  # "uh-huh"
    cdef KeyIndex units  # "km" in "10km"
    cdef KeyIndex contractions  # "gonna"
    cdef vector[uint8_t] contraction_cuts  # the length of each one's first token

    def __cinit__(self, arrays):
        self.abbreviations = word_list(arrays, "abbreviations")
        self.capitalised_abbreviations = word_list(arrays, "capitalised_abbreviations")
        self.number_abbreviations = word_list(arrays, "number_abbreviations")
        self.prefixes = word_list(arrays, "prefixes")
        self.compounds = word_list(arrays, "compounds")
        self.units = word_list(arrays, "units")
        self.contractions = word_list(arrays, "contractions")
        cuts = require(arrays, "contraction_cuts", np.uint8, (len(arrays["contractions"]),))
        if not cuts.all():
            raise damaged("the tokenizer's 'contraction_cuts' would make an empty token")
        for cut in cuts.tolist():
            self.contraction_cuts.push_back(<uint8_t>cut)

    def tokenize(self, str text not None):
        """A document of one sentence. Every visible character is in a token."""
        cdef Doc doc = Doc(text)
        with nogil:
            self.fill(doc)
        return doc

    cdef int fill(self, Doc doc) except -1 nogil:
        cdef vector[Span] spans
        cdef Span span
        cdef int32_t position = 0
        spans.reserve(doc.n_characters // CHARACTERS_PER_TOKEN + 1)
        while position < doc.n_characters:
            if is_blank(doc.character(position)):
                position += 1
                continue
            span.start = position
            span.end = position = self.token_end(doc, position)
            spans.push_back(span)
        return doc.set_tokens(spans)

    cdef inline int32_t token_end(self, Doc doc, int32_t start) noexcept nogil:
        cdef int32_t end = run_end(doc, start)
        if end == start:
            return self.punctuation_end(doc, start)
        end = self.first_part_end(doc, start, end) if at(doc, end) == c" " else self.word_end(doc, start, end)
        return footnote_start(doc, start, end) if is_superscript(doc.character(end - 1)) else end

    cdef int32_t punctuation_end(self, Doc doc, int32_t start) noexcept nogil:
        cdef uint32_t first = at(doc, start), second = at(doc, start + 1)
        cdef bint after_blank = is_blank(at(doc, start - 1))
        cdef int32_t end = 0
        if is_apostrophe(first):
            end = clitic_end(doc, start)
            if end and after_blank and is_apostrophe(at(doc, end)):  # a letter in quotes
                end = 0
            elif digits_end(doc, start + 1) == start + 3 and reads(doc, start + 3, "s"):  # '90s
                end = run_end(doc, start + 1)
        elif first == c"." and after_blank and is_numeral(second):
            end = digits_end(doc, start + 1)
        elif first in (c"#", c"@") and is_letter(second) and not is_word_part(at(doc, start - 1)):
            end = run_end(doc, start + 1)
            while at(doc, end) == c"_" and is_word_part(at(doc, end + 1)):
                end = run_end(doc, end + 1)
        elif first in (c":", c";", c"=") and (after_blank or is_blank(at(doc, start + 2))):
            end = emoticon_end(doc, start)
        return end if end else symbol_end(doc, start)

    cdef inline int32_t first_part_end(self, Doc doc, int32_t start, int32_t end) noexcept nogil:
        """Cuts a contraction in two, or a number from its unit."""
        cdef int32_t row, unit = end
        if is_numeral(doc.character(start)):
            while is_letter(doc.character(unit - 1)):
                unit -= 1
            return unit if unit < end and is_listed(self.units, doc, unit, end) else end
        row = find(self.contractions, doc, start, end)
        return end if row == NOT_FOUND else min(start + self.contraction_cuts[row], end)

    cdef int32_t word_end(self, Doc doc, int32_t start, int32_t end) noexcept nogil:
        """A word is pieces of letters and digits, one character apart. The first ends at `end`."""
        cdef int32_t piece = start, address_end
        cdef bint is_initials = False
        if reads(doc, end, "://") or (reads(doc, start, "www.") and is_word_part(at(doc, end + 1))):
            return url_end(doc, start)
        if at(doc, end) in (c"@", c".", c"_", c"+", c"-") and is_word_part(at(doc, end + 1)):
            address_end = email_end(doc, start)
            if address_end:
                return address_end
        while is_word_part(at(doc, end + 1)) and not is_blank(at(doc, end)):
            if is_negation(doc, end - 1):
                return end - 1 if end - 1 > start else end + 2
            if (
                at(doc, end) == c"." and (is_initials or piece == start)
                and continues_initials(doc, piece, end)
            ):
                is_initials = True
            elif self.joins(doc, start, piece, end):
                is_initials = False
            else:
                break
            piece = end + 1
            end = run_end(doc, piece)
        if at(doc, end) == c"." and not reads(doc, end, "..."):
            if is_initials or self.takes_full_stop(doc, start, end):
                return end + 1
        elif reads(doc, end, "- ") and is_letter(at(doc, end - 1)):  # a word broken off
            return end + 1
        return self.first_part_end(doc, start, end)

    cdef bint joins(self, Doc doc, int32_t start, int32_t piece, int32_t joint) noexcept nogil:
        """Whether the word goes on beyond the character at `joint`."""
        cdef uint32_t before = at(doc, joint - 1), after = at(doc, joint + 1)
        cdef uint32_t character = fold(at(doc, joint))
        if is_numeral(before) and is_numeral(after):
            return continues_number(doc, piece, joint)
        if is_apostrophe(character):
            return not clitic_end(doc, joint) or (before == c"0" and after == c"s")  # 1990's
        if character == c"-":
            return (
                is_listed(self.prefixes, doc, piece, joint)
                or is_listed(self.compounds, doc, start, run_end(doc, joint + 1))
            )
        if character == c".":  # a host or a file
            return is_small(after) and not is_listed(self.abbreviations, doc, start, joint + 1)
        if character == c"&":
            return is_upper(before) and is_upper(after)
        return character == c"_"

    cdef bint takes_full_stop(self, Doc doc, int32_t start, int32_t stop) noexcept nogil:
        cdef bint capitalised = is_upper(at(doc, start))
        if is_listed(self.abbreviations, doc, start, stop + 1):
            return True
        if capitalised and is_listed(self.capitalised_abbreviations, doc, start, stop + 1):
            return True
        if is_numeral(at(doc, stop + 1 + is_blank(at(doc, stop + 1)))):
            if is_listed(self.number_abbreviations, doc, start, stop + 1):
                return True
        if capitalised:
            return stop - start == 1 and is_initial(doc, start)
        # The number of an item in a list.
        return stop - start <= 2 and starts_line(doc, start) and digits_end(doc, start) == stop
