# cython: boundscheck=True, wraparound=True
"""What one document tells of a named entity, and the key by which the corpus decides whom it joins."""
cimport cython

from ..marks.spellings cimport abbreviates
from ..text.lexicon cimport CLASS_UNKNOWN


@cython.final
@cython.no_gc
cdef class Local:
    cdef int noun_class(self) noexcept:
        cdef int other, best = CLASS_UNKNOWN
        for other in range(1, N_CLASSES):
            if self.votes[other] > self.votes[best] or best == CLASS_UNKNOWN and self.votes[other]:
                best = other
        return best

    cdef int sex(self) except -1:
        if self.sexes[MALE] == self.sexes[FEMALE]:
            return 0
        return MALE if self.sexes[MALE] > self.sexes[FEMALE] else FEMALE

    cdef Local last(self):
        while self.whole is not None:
            self = self.whole
        return self

    cdef int absorb(self, Local part) except -1:
        cdef int index
        for index in range(N_CLASSES):
            self.votes[index] += part.votes[index]
            self.contexts[index] += part.contexts[index]
        for index in range(3):
            self.sexes[index] += part.sexes[index]
        self.aliases += part.aliases
        self.n_mentions += part.n_mentions
        self.is_whole |= part.is_whole
        self.is_company |= part.is_company
        self.office, self.region = self.office or part.office, self.region or part.region
        part.whole = self
        return 0


cdef int title_sex(Local local) except -1:
    cdef Spelling alias
    for alias in local.aliases:
        if alias.sex:
            return alias.sex
    return 0


cdef bint are_apart(Local one, Local other) except -1:
    """Though their names have the same words."""
    cdef int own = one.noun_class(), others = other.noun_class()
    if one.is_fixed or other.is_fixed:
        return one.name is not other.name
    if own == others == CLASS_PERSON:
        if one.name.initials and other.name.initials and one.name.initials != other.name.initials:
            return True
        if len(one.name.personal) == 1 or one.name.folded.startswith("mrs") or other.name.folded.startswith("mrs"):
            return one.name.folded != other.name.folded
        return one.name.sex + other.name.sex == MALE + FEMALE
    if one.region and other.region:
        return one.region.partition("|")[0] != other.region.partition("|")[0]
    if own != others and CLASS_PERSON in (own, others):
        return one.contexts[own] and other.contexts[others] or one.name.has_title or other.name.has_title
    return False


cdef int gloss(Local one, Local other) except -1:
    if other.name.acronym:
        one, other = other, one
    if not one.is_fixed and abbreviates(one.name, other.name):
        other.absorb(one)
    return 0


cdef tuple key_of(Local local, int noun_class, int doubt):
    """As fastcoref._answers.namesakes.Key."""
    cdef Spelling name = local.name
    cdef str words = name.acronym or " ".join(name.core(noun_class == CLASS_PERSON))  # "APEX" is not Apex
    if doubt == FIXED and " " not in words:
        words = "=" + name.folded
    if noun_class == CLASS_PLACE:
        return words, doubt, noun_class, 0, local.region
    if noun_class != CLASS_PERSON:
        return words, doubt, 0, 0, ""
    if doubt == IN_OFFICE:
        return f"{local.office} {words}", doubt, noun_class, local.sex(), ""
    if doubt != SURE and doubt != FIXED:
        return " ".join(name.words), doubt, noun_class, local.sex(), ""
    if name.folded.startswith("mrs") and local.sexes[MALE]:  # "Mrs. John Lee" is not John Lee
        words = "mrs " + words
    return words, doubt, noun_class, title_sex(local), name.initials


cdef tuple short_names(Local local, bint is_person):
    """What other documents may call it, each with its sex and its uses here."""
    cdef Spelling name = local.name, alias
    cdef dict uses
    if not is_person:
        if len(name.words) < 2 or len(local.aliases) < 2:
            return ()
        uses = {}
        for alias in local.aliases:
            if abbreviates(alias, name):
                uses[alias.acronym] = uses.get(alias.acronym, 0) + 1
        return tuple([(short, 0, count) for short, count in uses.items()])
    surname = name.personal[-1]
    uses = {surname: 1}
    if len(name.personal) == 1:
        return ((surname, local.sex(), len(local.aliases)),) if local.office else ()
    if local.office:
        uses[f"{local.office} {surname}"] = 1
    if name.nickname:
        uses[f"{name.nickname} {surname}"] = 1
    for alias in local.aliases:
        if alias.personal[-1] == surname and len(alias.personal) == 1:
            short = " ".join(alias.words)
            uses[short] = uses.get(short, 0) + 1
        elif alias.personal[-1] == surname and 1 < len(alias.personal[0]) < len(name.personal[0]):
            if name.personal[0].startswith(alias.personal[0]):  # "Ken Starr"
                uses[" ".join(alias.personal)] = 1
    return tuple([(short, local.sex(), count) for short, count in uses.items()])
