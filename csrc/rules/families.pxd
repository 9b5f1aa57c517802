# People who share a surname: which of its forms are one person's, and which are relatives'.
from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..base.doc cimport NONE
from ..base.hashing cimport combine
from ..base.lastseen cimport LastSeen, last_seen, reserve, see
from ..base.symbols cimport TAG_NN
from ..base.vector cimport vector
from ..mentions.candidates cimport KIND_NOMINAL, Traits
from ..text.phrasing cimport is_among
from ..text.tagged cimport Tagged
from ..text.words cimport COURTESY_MR, COURTESY_MRS
from .names cimport CLEAR_LEAD, LEAST_VOTES, MANY_USES, SEVERAL, Name, Names, list_names


cdef inline uint64_t key_of(const Traits* mention, uint32_t mark) noexcept nogil:
    """Its surname, with a title, a sex or a first name."""
    return combine(combine(1, mention.lemma), mark)


cdef inline bint is_titled_surname(const Traits* mention) noexcept nogil:
    return mention.title != 0 and mention.name_words.count == 1


cdef inline int part_relatives(Names* found, vector[Traits]& traits) except -1 nogil:
    """A name gets shorter with use. So "Mr. John Lee", where "Mr. Lee" is known already, is a relative of his."""
    cdef LastSeen seen, relatives
    cdef Name name
    cdef int32_t index
    cdef Traits* mention
    reserve(&seen, found.names.size())
    reserve(&relatives, 2 * found.names.size())
    for name in found.names:
        mention = &traits[name.first]
        if is_titled_surname(mention) and mention.courtesy:
            see(&seen, key_of(mention, mention.courtesy), name.first)
        elif mention.name_words.count > 1:
            if see(&seen, key_of(mention, mention.name_words.lemmas[0]), name.first) == NONE and mention.title:
                if mention.courtesy and last_seen(&seen, key_of(mention, mention.courtesy)) != NONE:
                    see(&relatives, key_of(mention, mention.courtesy), name.first)
                    see(&relatives, key_of(mention, mention.name_words.lemmas[0]), name.first)
    for index in range(<int32_t>traits.size()):
        mention = &traits[index]
        if found.of[index] != NONE and not mention.initials:  # which keep them apart, as "Jr." does
            if mention.name_words.count > 1:
                if last_seen(&relatives, key_of(mention, mention.name_words.lemmas[0])) != NONE:
                    mention.initials = mention.name_words.lemmas[0]
            elif mention.title and last_seen(&relatives, key_of(mention, mention.courtesy)) != NONE:
                mention.initials = mention.lemma
    return 0


cdef inline void note_bearer(Names* found, LastSeen* bearers, uint64_t key, int32_t number) noexcept nogil:
    """One who is named far more often than the others has the surname to themselves."""
    cdef int32_t known = see(bearers, key, number)
    if known == NONE:
        return
    if known == SEVERAL or found.names[known].n_uses >= CLEAR_LEAD * found.names[number].n_uses:
        see(bearers, key, known)
    elif found.names[number].n_uses < CLEAR_LEAD * found.names[known].n_uses:
        see(bearers, key, SEVERAL)


cdef inline void borrow_name(Traits* mention, const Traits* bearer) noexcept nogil:
    """Mentions of one name must link."""
    mention.name_key, mention.title, mention.is_bare_name = bearer.name_key, bearer.title, True


cdef inline int join_surnames(Names* found, Tagged text, vector[Traits]& traits) except -1 nogil:
    """ "Lee" is "Mr. Lee", where no other Lee of that sex has a title or is a relative."""
    cdef LastSeen bearers  # by surname, with a sex or with 0
    cdef LastSeen lenders  # a candidate for each name's key
    cdef int32_t number, known, own
    cdef const Traits* mention
    reserve(&bearers, 2 * found.names.size())
    reserve(&lenders, found.names.size())
    for number in range(<int32_t>found.names.size()):
        mention = &traits[found.names[number].first]
        if is_titled_surname(mention) or mention.title and mention.initials:
            note_bearer(found, &bearers, key_of(mention, 0), number)
            if mention.sure_of_gender:
                note_bearer(found, &bearers, key_of(mention, mention.gender), number)
    for number in range(<int32_t>traits.size()):
        mention, own = &traits[number], found.of[number]
        if own != NONE and not mention.title and mention.name_words.count == 1:
            known = last_seen(&bearers, key_of(mention, mention.gender if mention.sure_of_gender else 0))
            if known in (NONE, SEVERAL) or found.names[own].n_uses < LEAST_VOTES:
                continue
            if is_titled_surname(&traits[found.names[known].first]):
                see(&lenders, mention.name_key, found.names[known].first)
    for number in range(<int32_t>traits.size()):
        known = last_seen(&lenders, traits[number].name_key)
        if known != NONE and (found.of[number] != NONE or traits[number].is_bare_name):  # "Flask" may seem a thing
            borrow_name(&traits[number], &traits[known])
    return list_names(found, text, traits)


cdef inline void name_described(Names* found, Tagged text, vector[Traits]& traits) noexcept nogil:
    """ "A sailor named Jim" is the text's Jim."""
    cdef int32_t index
    for index in range(1, <int32_t>traits.size()):
        if found.of[index] != NONE and is_among(text.doc, traits[index].start - 1, "named called "):
            if traits[index - 1].kind == KIND_NOMINAL and traits[index - 1].end == traits[index].end:
                borrow_name(&traits[index - 1], &traits[index])


cdef inline int name_spouses(
    Names* found, Tagged text, vector[Traits]& traits, const int32_t* best_links
) except -1 nogil:
    """Where "his" is Mr. Lee's, "his wife" is the Mrs. Lee of the same text. So too for "her husband"."""
    cdef LastSeen spouses
    cdef vector[int32_t] named = vector[int32_t](traits.size(), NONE)  # the name that each one's best links lead to
    cdef Name name
    cdef int32_t index, owner, spouse
    cdef Traits* mention
    cdef bint is_wife
    reserve(&spouses, found.names.size())
    for name in found.names:
        if is_titled_surname(&traits[name.first]):
            see(&spouses, key_of(&traits[name.first], traits[name.first].courtesy), name.first)
    for index in range(<int32_t>traits.size()):
        mention = &traits[index]
        if found.of[index] != NONE:
            named[index] = index
        elif best_links[index] != NONE:
            named[index] = named[best_links[index]]
        if not index or traits[index - 1].start != mention.start or traits[index - 1].end != mention.head.anchor:
            continue
        owner, is_wife = named[index - 1], is_among(text.doc, mention.head.anchor, "wife lady ")
        if owner == NONE or not (is_wife or is_among(text.doc, mention.head.anchor, "husband ")):
            continue
        spouse = last_seen(&spouses, key_of(&traits[owner], COURTESY_MRS if is_wife else COURTESY_MR))
        if spouse != NONE and traits[owner].courtesy == (COURTESY_MR if is_wife else COURTESY_MRS):
            borrow_name(mention, &traits[spouse])
            named[index] = spouse
    return 0


cdef inline int share_titles(Names* found, Tagged text, vector[Traits]& traits) except -1 nogil:
    """ "The Doctor" is the one Doctor who has a name. Among several, the title alone is no name."""
    cdef LastSeen bearers
    cdef int32_t number, known
    cdef Traits* mention
    reserve(&bearers, found.names.size())
    for number in range(<int32_t>found.names.size()):
        if traits[found.names[number].first].title:
            note_bearer(found, &bearers, traits[found.names[number].first].title, number)
    for number in range(<int32_t>traits.size()):
        mention = &traits[number]
        if found.of[number] == NONE or mention.head.end > mention.head.start + 1:
            continue
        known = last_seen(&bearers, mention.lemma)
        if known == NONE or found.names[found.of[number]].n_uses < MANY_USES:
            continue
        if known == SEVERAL:
            mention.kind, mention.is_bare_name, text.tags[mention.head.anchor] = KIND_NOMINAL, False, TAG_NN
        elif found.names[known].n_uses >= LEAST_VOTES:
            borrow_name(mention, &traits[found.names[known].first])
            mention.name_words = traits[found.names[known].first].name_words
    return list_names(found, text, traits)
