"""Finds every name of a text from its tags, whether or not it is a mention."""
cimport cython

from ..base.doc cimport HAS_DIGIT, NONE, SPEAKER_LABEL
from ..base.lastseen cimport LastSeen, last_seen, reserve, see
from ..base.symbols cimport (
    TAG_IN, TAG_JJ, TAG_MD, TAG_NN, TAG_NNPS, TAG_NNS, TAG_POS, TAG_TO, TAG_VBD, TAG_VBG, TAG_VBN, TAG_VBZ, is_noun,
    is_proper_noun, is_punctuation, is_verb,
)
from ..text.lexicon cimport CLASS_DATE, CLASS_ORGANISATION, CLASS_PERSON, CLASS_PLACE
from ..text.phrasing cimport is_among, is_copula, is_word
from ..text.words cimport (
    ALSO_SURNAME, COMPANY_ENDING, COURTESY, EPITHET, GENERATION, OFFICE, OWNER, PARTICLE, RANK, STYLE, WEEKDAY,
)


cdef enum:
    LONGEST_SYLLABLE = 5  # characters
    LONGEST_NICKNAME = 2  # words
    LONGEST_SENTENCE = 120  # tokens that are searched for a capital


@cython.final
cdef class NameFinder:
    """Whoever makes one sets `notes`. A gazetteer's titles settle which "and" and "'s" belong to a name."""

    def __cinit__(self, Doc doc not None, Gazetteer titles):
        self.doc, self.titles = doc, titles

    cdef int find(self) except -1 nogil:
        cdef int32_t token, end = 0
        cdef Name name
        for token in range(self.doc.n_tokens):
            if token < end or not is_proper_noun(self.notes[token].tag) or self.doc.tokens[token].flags & SPEAKER_LABEL:
                continue
            if is_word(self.doc, token) and self.may_be_name(token):
                name = name_from(self, token, end)
                end = name.end
                if self.n_characters(name.start, name.end) <= LONGEST_TEXT:
                    while not self.names.empty() and self.names.back().end > name.start:  # its owner, or first half
                        self.names.pop_back()
                    self.names.push_back(name)
        return take_in_possessives(self)

    cdef bint may_be_name(self, int32_t token) noexcept nogil:
        """ "Your Majesty" is none. A word in lower case can be one only where the writer uses no capitals."""
        cdef int32_t other = token
        if self.is_part(token, STYLE) and is_among(self.doc, token - 1, "your his her their "):
            return False
        if not self.is_lower(token):
            return True
        while self.is_small(other):
            if self.opens(other) or token - other == LONGEST_SENTENCE:
                return True
            other -= 1
        return False


cdef Name name_from(NameFinder text, int32_t token, int32_t earliest) noexcept nogil:
    cdef int32_t start, end, head_end = run_end(text, token)
    cdef TokenNote head = text.note(head_end - 1)
    if head.noun_class == CLASS_PERSON:
        start = person_start(text, token, head_end)
    else:
        start = owner_start(text, thing_start(text, token, head_end, earliest), head_end)
        start = coordination_start(text, start, head_end)
    start -= text.is_joined(start) and text.is_number(start - 1)  # "3M"
    end = max(complement_end(text, head_end, head.noun_class), tail_end(text, head_end, head.noun_class))
    return Name(start, end, head_end, head.noun_class, head.is_common != 0, is_cut(text, start, end, head.noun_class))


cdef inline bint is_hyphen(NameFinder text, int32_t token) noexcept nogil:
    return is_among(text.doc, token, "- ")


cdef inline bint is_known(NameFinder text, int32_t start, int32_t end) noexcept nogil:
    return text.titles is not None and text.titles.holds(text.doc, start, end)


cdef inline bint is_adjective(int tag) noexcept nogil:
    return tag in (TAG_JJ, TAG_VBN, TAG_VBG)


cdef inline bint is_particle(NameFinder text, int32_t token) noexcept nogil:
    return text.is_part(token, PARTICLE) and not text.has_capital(token)


cdef inline bint is_joint(NameFinder text, int32_t token) noexcept nogil:
    if is_hyphen(text, token):
        return text.is_joined(token)
    return is_particle(text, token) or is_among(text.doc, token, "& ")


cdef bint is_numeral(NameFinder text, int32_t token) noexcept nogil:
    """Roman, and not the pronoun."""
    cdef int32_t index
    for index in range(text.doc.tokens[token].start, text.doc.tokens[token].end):
        if text.doc.character(index) not in (c"I", c"V", c"X"):
            return False
    return not is_among(text.doc, token, "i ")


cdef bint closes_firm(NameFinder text, int32_t end) noexcept nogil:
    """The stop of "Corp." may also end the sentence. That of "Co. Ltd." or "Co. Cork" does not."""
    if end < 2 or not text.is_part(end - 1, COMPANY_ENDING) or text.is_part(end, COMPANY_ENDING):
        return False
    if text.doc.character(text.doc.tokens[end - 1].end - 1) != c".":
        return False
    return text.has_capital(end - 2) or not is_among(text.doc, end - 1, "co. ") or is_among(text.doc, end - 2, "& ")


cdef int32_t nickname_end(NameFinder text, int32_t start) noexcept nogil:
    """With the surname after it, as in `Theodore "Teddy" Brandon` and `Theodore (Teddy) Brandon`.

    `start` if none opens there.
    """
    cdef int32_t end = start + 1
    cdef bint is_bracket = is_among(text.doc, start, "( ") and text.notes[start - 1].sex and text.note(end).sex
    if not (is_bracket or text.is_quotation_mark(start)) or text.is_joined(start) or not text.is_joined(end):
        return start
    while end - start <= LONGEST_NICKNAME and text.has_capital(end):
        end += 1
    if not (is_among(text.doc, end, ") ") if is_bracket else text.is_quotation_mark(end)):
        return start
    if end == start + 1 or not (text.is_joined(end) and text.has_capital(end + 1)):
        return start
    if text.notes[start - 1].noun_class != CLASS_PERSON and not text.notes[start - 1].sex:
        return start
    return end + 2 if is_proper_noun(text.notes[end + 1].tag) else start


cdef bint is_cut(NameFinder text, int32_t start, int32_t end, int noun_class) noexcept nogil:
    if is_hyphen(text, start - 1) and text.is_joined(start) or is_hyphen(text, end) and text.is_joined(end):
        return True
    if is_among(text.doc, start - 1, "& ") or is_among(text.doc, end, "& "):
        return True
    if noun_class == CLASS_PERSON:  # a title may stand before it
        return False
    if not text.opens(start) and text.is_capital(start - 1) and not is_among(text.doc, start - 1, "the "):
        if not closes_firm(text, start):
            return True
    return not closes_firm(text, end) and (text.is_capital(end) or text.is_number(end) and not text.opens(end))


cdef int32_t run_end(NameFinder text, int32_t start) noexcept nogil:
    cdef int32_t end = start + 1
    while end - start < LONGEST_NAME and not text.opens(end) and not closes_firm(text, end):
        if nickname_end(text, end) > end:
            end = nickname_end(text, end)
        elif is_joint(text, end) and text.is_capital(end + 1):
            end += 2
        elif is_particle(text, end) and (is_particle(text, end + 1) or is_hyphen(text, end + 1)) and (
            text.is_capital(end + 2)
        ):
            end += 3
        elif is_proper_noun(text.notes[end].tag) and is_word(text.doc, end) and (
            text.is_lower(end) == text.is_lower(start)
        ):
            if text.is_part(end, WEEKDAY) and not text.notes[end - 1].is_common:  # "in Paris Monday"
                break
            end += 1
        elif text.is_capital(end) and is_noun(text.notes[end].tag) and text.is_capital(end + 1) and (
            is_proper_noun(text.notes[end + 1].tag)
        ):
            end += 1  # "Galaxy Buds Pro"
        elif is_numeral(text, end) or text.has_capital(end) and text.doc.tokens[end].flags & HAS_DIGIT:  # "Galaxy S21"
            end += 1
        else:
            break
    return end


cdef int32_t tail_end(NameFinder text, int32_t end, int noun_class) noexcept nogil:
    """As in "King, Jr.", "Jong-un", "WH-1000XM5" and "Stratford-upon-Avon", but not "Obama-era rules"."""
    cdef int32_t word = end + 1
    cdef int following = text.note(word + 1).tag
    if is_among(text.doc, end, ", ") and text.is_part(word, GENERATION):
        return word + 1
    if not (is_hyphen(text, end) and text.is_joined(end) and text.is_joined(word)):
        return end
    if is_hyphen(text, word + 1) and is_among(text.doc, word, "upon on under le la en sur de ") and (
        text.is_capital(word + 2)
    ):
        return word + 3
    if text.doc.tokens[word].flags & HAS_DIGIT:
        return word + 1
    if is_adjective(text.note(word).tag) or is_adjective(following) or following in (TAG_NN, TAG_NNS):
        return end
    if noun_class == CLASS_PERSON and is_word(text.doc, word) and text.n_characters(word, word + 1) <= LONGEST_SYLLABLE:
        return word + 1
    return end


cdef bint is_title(NameFinder text, int32_t token, int32_t end) noexcept nogil:
    """"King" is none in "Martin Luther King Jr.", nor is "Bishop" in "Sarah Bishop Smith"."""
    if not text.is_part(token, <int>OFFICE | <int>COURTESY) or text.is_part(token + 1, GENERATION):
        return False
    return not text.is_part(token, ALSO_SURNAME) or not text.note(token - 1).sex or end > token + 2


cdef int32_t person_start(NameFinder text, int32_t start, int32_t end) noexcept nogil:
    cdef int32_t token, first = start
    if is_among(text.doc, start - 1, "of for to ") and not text.notes[start].sex and text.is_part(start - 2, OFFICE):
        for token in range(start + 1, end - 1):  # "Secretary of State Ann Lee"
            if text.notes[token].sex:
                return token
    for token in range(start, end - 1):
        if is_title(text, token, end):
            first = token
            if text.is_part(token, OFFICE):
                first += 1 if end - token > 2 else -<int>(token > start and text.is_part(token - 1, RANK))
    while first < end - 1 and text.is_part(first, EPITHET):
        if text.doc.character(text.doc.tokens[first].end - 1) == c".":  # an initial
            break
        first += 1
    return first


cdef int32_t thing_start(NameFinder text, int32_t start, int32_t end, int32_t earliest) noexcept nogil:
    """A capital that opens a sentence proves little."""
    cdef TokenNote before
    while end - start > 1 and is_among(text.doc, start, "the a an poor dear my "):
        start = earliest = start + 1
    while start > earliest and not text.opens(start) and end - start < LONGEST_NAME:
        before = text.notes[start - 1]
        if not text.has_capital(start - 1) or text.is_part(start - 1, EPITHET) or before.noun_class == CLASS_DATE:
            break
        if before.tag not in (TAG_NN, TAG_NNS) and not (
            is_adjective(before.tag) and (not text.opens(start - 1) or text.notes[end - 1].is_common)
        ):
            break
        start -= 1
    return start


cdef int32_t owner_start(NameFinder text, int32_t start, int32_t end) noexcept nogil:
    """An owner is part of "St. Mary's Hospital" and "King's College", and not of "Spain's Parliament"."""
    cdef int32_t owner = start - 2
    if text.note(start - 1).tag != TAG_POS or not text.notes[start].is_common or not text.has_capital(owner):
        return start
    if is_among(text.doc, owner - 1, "st st. saint "):
        return owner - 1
    if text.is_part(owner, OWNER):
        return owner
    if end - start > 1 or text.notes[owner].noun_class != CLASS_PERSON or text.is_capital(owner - 1):
        return start
    return owner if text.notes[start].noun_class in (CLASS_PLACE, CLASS_ORGANISATION) else start


cdef int32_t coordination_start(NameFinder text, int32_t start, int32_t end) noexcept nogil:
    """A known title, as "Bosnia and Herzegovina" is, or two modifiers, as in "the Food and Drug Administration"."""
    cdef int32_t last = start - 2, first = last
    if not is_among(text.doc, start - 1, "and ") or not text.has_capital(last):
        return start
    if not text.names.empty() and text.names.back().end == last + 1:
        first = text.names.back().start
    if text.notes[last].noun_class != CLASS_PERSON and is_known(text, first, end):
        return first
    if end - start < 2 or not (text.notes[start].is_common and text.notes[end - 1].is_common):
        return start
    return first if 0 < text.notes[last].is_common < NAMES_A_BODY and is_among(text.doc, first - 1, "the ") else start


cdef int32_t complement_end(NameFinder text, int32_t head_end, int noun_class) noexcept nogil:
    """"The Duke of York" has one, and "Smith of Ohio" has none."""
    cdef int32_t start, further, end = head_end
    if not (text.is_part(end - 1, COURTESY) if noun_class == CLASS_PERSON else text.notes[end - 1].is_common > 0):
        return end
    while end - head_end < LONGEST_NAME and not text.opens(end) and is_among(text.doc, end, "of for and "):
        start = end + 1 + (is_among(text.doc, end + 1, "the ") and not text.has_capital(end + 1))
        if text.has_capital(end) or not text.is_capital(start) or is_among(text.doc, start, "i "):
            break
        further = run_end(text, start)
        while text.is_capital(further) and is_noun(text.notes[further].tag) and not closes_firm(text, further):
            further += 1
        if is_among(text.doc, end, "and ") and not (head_end < end == start - 1 and are_subjects(text, end, further)):
            break
        if text.notes[further - 1].noun_class == CLASS_DATE:
            break
        if is_among(text.doc, end, "for ") and not text.notes[further - 1].is_common:
            break
        if is_among(text.doc, end, "for ") and noun_class == text.notes[further - 1].noun_class == CLASS_PLACE:
            break  # "left China for Turkey"
        end = further
    return end


cdef bint are_subjects(NameFinder text, int32_t joint, int32_t end) noexcept nogil:
    """As in "of Arts and Crafts"."""
    cdef TokenNote one = text.notes[joint - 1], other = text.notes[end - 1]
    if is_among(text.doc, end, "of ") or text.notes[joint + 1].sex:
        return False
    return (one.is_common or one.tag == TAG_NNPS) and (other.is_common or other.tag == TAG_NNPS)


cdef bint owns_nothing(NameFinder text, const Name* name) noexcept nogil:
    """As in "Moody's said" and "sued Moody's.", but not in "lower than Apple's"."""
    cdef int before = text.note(name.start - 1).tag, after = text.note(name.end + 1).tag
    if after in (TAG_VBD, TAG_VBZ, TAG_MD):
        return True
    if not (after in (TAG_IN, TAG_TO) or is_punctuation(after) and not text.is_joined(name.end + 2)):
        return False
    if is_verb(before):
        return not is_copula(text.doc, name.start - 1)
    return is_among(text.doc, name.start - 1, "at by from ")


cdef int take_in_possessives(NameFinder text) except -1 nogil:
    """A firm that is "McDonald's" once is so throughout."""
    cdef LastSeen firms
    cdef size_t number
    cdef Name* name
    cdef int sweep
    reserve(&firms, text.names.size())
    for sweep in range(2):
        for number in range(text.names.size()):
            name = &text.names[number]
            if name.noun_class == CLASS_PERSON or not is_among(text.doc, name.end, "'s "):
                continue
            if sweep:
                name.end += last_seen(&firms, text.doc.tokens[name.end - 1].norm) != NONE
            elif name.noun_class == CLASS_ORGANISATION and text.notes[name.end].tag == TAG_POS and (
                owns_nothing(text, name) or is_known(text, name.start, name.end + 1)
            ):
                see(&firms, text.doc.tokens[name.end - 1].norm, number)
    return 0
