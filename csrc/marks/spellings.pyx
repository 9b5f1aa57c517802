# cython: boundscheck=True, wraparound=True
"""What a name's letters tell of its bearer, and whether two names can have one."""
cimport cython

from ..text.lexicon cimport CLASS_PERSON, CLASS_PLACE

import re

from fastcoref._core.marks.aliases import NICKNAME, TITLES, acronyms_of, is_acronym, sex_of_titles
from fastcoref._core.text.words import COMPANY_ENDINGS, GENERATIONS, OFFICES


cdef enum:
    MOST_REMEMBERED = 1 << 14

HIGH_OFFICES = {word: word for word in (
    "president senator governor chancellor premier minister secretary mayor ambassador justice chairman"
).split()} | {"sen": "senator", "gov": "governor"}

cdef frozenset ENDINGS = COMPANY_ENDINGS | {"company", "corporation", "incorporated", "limited"}
cdef frozenset JOBS = frozenset("CEO CFO COO CTO CIO CMO VP EVP SVP MP MD PHD".split())
cdef frozenset FEATURES = frozenset("mount lake river cape fort city county state republic kingdom".split())
cdef frozenset LINKS = frozenset("of for in at de".split())
cdef object words_in = re.compile(r"[^\W_]+").findall
cdef dict remembered = {}


@cython.final
@cython.no_gc
cdef class Spelling:
    def __cinit__(self, str text not None):
        self.text, self.folded, self.nickname = text, text.casefold(), ""
        self.acronym = text.replace(".", "") if text.isupper() and is_acronym(text) else ""
        cdef list words = self.folded.split()
        if self.acronym:
            words = [self.acronym.casefold()]
        elif not "".join(words).isalnum():
            if found := NICKNAME.search(self.folded):
                self.nickname = found[1]
            words = words_in(self.folded.replace(found[0], "") if found else self.folded) or [self.folded]
        self.is_empty = len(text) < 2 or self.acronym in JOBS or len(words) == 1 and words[0] in COMPANY_ENDINGS
        read_as_person(self, words)
        while len(words) > 1 and words[-1] in ENDINGS:
            self.has_ending = words.pop() != "company" or self.has_ending  # a band of soldiers or actors too
        self.words = tuple(words)


cdef int read_as_person(Spelling name, list words) except -1:
    cdef Py_ssize_t first = 0, last = len(words) - 1
    name.office = name.initials = ""
    while first < last and words[first] in TITLES and words[first + 1] != "of":
        name.office = HIGH_OFFICES.get(words[first], name.office)
        first += 1
    if first + 1 < last and words[first] in ("prime", "foreign", "finance") and words[first + 1] == "minister":
        name.office, first = "minister", first + 2
    name.has_title = first > 0
    name.sex = sex_of_titles(words[:first]) if first else 0
    name.is_job = words[last] in OFFICES or first < last and words[first] in TITLES
    name.personal = tuple(words[first:])
    if last - first > 1:
        middle = words[first + 1:last]
        name.initials = "".join([word for word in middle if len(word) == 1])
        name.personal = (words[first], *[word for word in middle if len(word) > 1], words[last])
    return 0


cdef Spelling spelling_of(str text):
    cdef Spelling spelling = remembered.get(text)
    if spelling is None:
        if len(remembered) >= MOST_REMEMBERED:
            remembered.clear()
        spelling = remembered[text] = Spelling(text)
    return spelling


cdef bint abbreviates(Spelling short, Spelling full) except -1:
    """By its initials, with or without those of "Corporation" or "Company"."""
    if not short.acronym or len(full.words) < 2 or short.folded[0] != full.folded[0]:
        return False
    return short.words[0] in acronyms_of(full.words) or short.words[0] in acronyms_of(tuple(full.folded.split()))


cdef bint may_be_one(Spelling one, Spelling other, int noun_class) except -1:
    """For two names that the resolver has linked. Each is taken to be whole."""
    cdef bint is_person = noun_class == CLASS_PERSON
    cdef tuple short = one.core(is_person), full = other.core(is_person)
    if one.acronym or other.acronym:
        if abbreviates(one, other) or abbreviates(other, one):
            return True
    if len(short) > len(full):
        short, full = full, short
    if not is_person:  # "Bank of Spain" is "the Bank", and not Spain
        if short[0] not in full or not set(full).issuperset(short):
            return False
        if noun_class == CLASS_PLACE:  # "South Africa" is not Africa
            return short[0] == full[0] or full[0] in FEATURES
        return short[0] == full[0] or full[full.index(short[0]) - 1] not in LINKS
    if one.sex and other.sex and one.sex != other.sex:
        return False
    if short[-1] in GENERATIONS and full[-1] in GENERATIONS and short[-1] != full[-1]:
        return False
    if len(short) == 1 or short[0] in full or short[0] in (one.nickname, other.nickname):
        return True
    return short[-1] == full[-1] and (short[0].startswith(full[0]) or full[0].startswith(short[0]))
