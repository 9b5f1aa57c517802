# What a whole document tells of each of its names: its sex, and what it shortens.
from libc.stdint cimport int32_t, uint32_t

from ..base.doc cimport NONE, Doc, fold
from ..base.lastseen cimport LastSeen, last_seen, reserve, see
from ..base.vector cimport vector
from ..mentions.candidates cimport FORM_HE, FORM_SHE, KIND_NAME, TO_FULL_NAME, TO_TWIN, Traits, tie
from ..text.lexicon cimport CLASS_PERSON, CLASS_PLACE, GENDER_FEMALE, GENDER_MALE, GENDER_UNKNOWN
from ..text.tagged cimport Tagged


cdef enum:
    LEAST_VOTES = 4
    CLEAR_LEAD = 3  # times the votes for the other side
    FEW_USES = 2
    MANY_USES = 30
    SEVERAL = 1 << 30  # in place of a candidate
    STEM = 3  # letters

cdef struct Name:
    int32_t first  # candidate
    int32_t n_uses
    int32_t n_quoted
    int32_t n_he  # pronouns whose best link leads to it
    int32_t n_she
    int32_t n_calls  # as a vocative,
    int32_t n_answered  # and of those, the ones that the narrator answers
    int32_t party  # as in Traits, of a speaker who gives it as their own

cdef cppclass Names:
    vector[Name] names
    vector[int32_t] of  # each candidate's, or NONE


cdef inline bint is_person_name(const Traits* mention) noexcept nogil:
    return mention.kind == KIND_NAME and mention.noun_class == CLASS_PERSON and mention.name_words.count > 0


cdef inline bint is_one_name(const Traits* mention) noexcept nogil:
    """ "Traddles" is one person whatever its tag, and "the Bennets" are not."""
    return is_person_name(mention) and mention.start == mention.head.start


cdef inline bint is_mostly_quoted(const Name* name) noexcept nogil:
    return name.n_quoted >= CLEAR_LEAD * (name.n_uses - name.n_quoted)


cdef inline int list_names(Names* found, Tagged text, const vector[Traits]& traits) except -1 nogil:
    cdef LastSeen keys
    cdef int32_t index, last
    reserve(&keys, traits.size())
    found.names.clear()
    found.of.assign(traits.size(), NONE)
    for index in range(<int32_t>traits.size()):
        if is_person_name(&traits[index]):
            last = see(&keys, traits[index].name_key, index)
            found.of[index] = <int32_t>found.names.size() if last == NONE else found.of[last]
            if last == NONE:
                found.names.push_back(Name(index, 0, 0, 0, 0, 0, 0, 0))
            found.names[found.of[index]].n_uses += 1
            found.names[found.of[index]].n_quoted += text.quotations[traits[index].head.anchor] != 0
    return 0


cdef inline int unsex_surnames(Names* found, vector[Traits]& traits) except -1 nogil:
    """After "Mary Lewis", a bare "Lewis" is no longer surely a man's first name."""
    cdef LastSeen bearers
    cdef int32_t index, known
    cdef Traits* mention
    reserve(&bearers, traits.size())
    for index in range(<int32_t>traits.size()):
        mention = &traits[index]
        if found.of[index] != NONE and mention.name_words.count > 1:
            see(&bearers, mention.lemma, index)
        elif found.of[index] != NONE and not mention.title:
            known = last_seen(&bearers, mention.lemma)
            if known != NONE and traits[known].gender != mention.gender:
                mention.gender, mention.sure_of_gender = GENDER_UNKNOWN, False
    return 0


cdef inline void vote_on_sexes(Names* found, vector[Traits]& traits, const int32_t* best_links) noexcept nogil:
    """So a woman who goes by her surname stays apart from the Mr. who shares it."""
    cdef int32_t index
    cdef Name* name
    for index in range(<int32_t>traits.size()):
        if best_links[index] != NONE and found.of[best_links[index]] != NONE:
            name = &found.names[found.of[best_links[index]]]
            name.n_he += traits[index].form == FORM_HE
            name.n_she += traits[index].form == FORM_SHE
    for index in range(<int32_t>traits.size()):
        if found.of[index] != NONE and not traits[index].sure_of_gender:
            name = &found.names[found.of[index]]
            if max(name.n_he, name.n_she) >= max(<int>LEAST_VOTES, CLEAR_LEAD * min(name.n_he, name.n_she)):
                traits[index].gender = GENDER_MALE if name.n_he > name.n_she else GENDER_FEMALE
                traits[index].sure_of_gender = True


cdef inline bint resembles(Doc doc, int32_t short, int32_t full) noexcept nogil:
    """As Liz does Elizabeth, Tom Thomas and Bob Robert. The lexicon also has pairs that nobody uses today."""
    cdef int32_t start, first = doc.tokens[short].start, own = doc.tokens[full].start
    cdef int letter
    cdef bint agrees
    if doc.tokens[short].end - first < STEM or fold(doc.character(first)) == fold(doc.character(own)):
        return fold(doc.character(first)) == fold(doc.character(own))
    for start in range(own, doc.tokens[full].end - STEM + 1):
        agrees = True
        for letter in range(start == own, STEM):
            agrees &= fold(doc.character(first + letter)) == fold(doc.character(start + letter))
        if agrees:
            return True
    return False


cdef inline int32_t first_word(const Traits* mention) noexcept nogil:
    return mention.head.start + (mention.title != 0)


cdef inline int32_t bearer_of(
    Names* found, Tagged text, const vector[Traits]& traits, LastSeen* bearers, const Name* name
) noexcept nogil:
    """For a nickname, a candidate with the full name. One that the narrator often uses is somebody's own."""
    cdef const Traits* short = &traits[name.first]
    cdef uint32_t full_name = text.lexeme(first_word(short)).full_name
    cdef int32_t number = last_seen(bearers, full_name) if full_name else <int32_t>NONE
    if number == NONE:
        return NONE
    cdef const Traits* full = &traits[found.names[number].first]
    if not resembles(text.doc, first_word(short), first_word(full)) or short.sentence == full.sentence:
        return NONE
    if short.sure_of_gender and full.sure_of_gender and short.gender != full.gender:
        return NONE
    cdef const Name* namesake = &found.names[last_seen(bearers, short.name_words.lemmas[0])]
    if namesake != name and namesake.n_uses > found.names[number].n_uses:  # "Sally" beside "Aunt Sally"
        return NONE
    if name.n_uses <= FEW_USES:
        return found.names[number].first if found.names[number].first < name.first else <int32_t>NONE
    return found.names[number].first if is_mostly_quoted(name) else <int32_t>NONE


cdef inline int expand_nicknames(Names* found, Tagged text, vector[Traits]& traits) except -1 nogil:
    """A nickname is then compared as its full name is."""
    cdef LastSeen bearers  # by first name, the commonest name that opens with it
    cdef vector[int32_t] fuller = vector[int32_t](found.names.size(), NONE)
    cdef int32_t number, known
    cdef Traits* mention
    cdef const Traits* full
    reserve(&bearers, 2 * found.names.size())
    for number in range(<int32_t>found.names.size()):
        mention = &traits[found.names[number].first]
        known = last_seen(&bearers, mention.name_words.lemmas[0])
        if known == NONE or found.names[known].n_uses < found.names[number].n_uses:
            see(&bearers, mention.name_words.lemmas[0], number)
    for number in range(<int32_t>found.names.size()):
        fuller[number] = bearer_of(found, text, traits, &bearers, &found.names[number])
    for number in range(<int32_t>traits.size()):
        if found.of[number] != NONE and fuller[found.of[number]] != NONE:
            mention, full = &traits[number], &traits[fuller[found.of[number]]]
            if mention.name_words.count == 1 and not mention.title:
                mention.name_key, mention.title, mention.lemma = full.name_key, full.title, full.lemma
            mention.name_words.lemmas[0] = full.name_words.lemmas[0]
            if mention.first_name:
                mention.first_name = full.name_words.lemmas[0]
    return 0


cdef inline int adopt_first_names(Names* found, vector[Traits]& traits) except -1 nogil:
    """Somebody who mostly goes by her first name also owns the one full name that has it."""
    cdef LastSeen bare, surnames  # by first name
    cdef int32_t number, known
    cdef Traits* mention
    reserve(&bare, found.names.size())
    reserve(&surnames, found.names.size())
    for number in range(<int32_t>found.names.size()):
        mention = &traits[found.names[number].first]
        if mention.name_words.count == 1 and not mention.title and found.names[number].n_uses >= MANY_USES:
            see(&bare, mention.lemma, found.names[number].first)
        elif mention.name_words.count > 1 and mention.first_name:
            known = see(&surnames, mention.first_name, found.names[number].first)
            if known == SEVERAL or known != NONE and traits[known].lemma != mention.lemma:
                see(&surnames, mention.first_name, SEVERAL)
    for number in range(<int32_t>traits.size()):
        mention = &traits[number]
        if found.of[number] != NONE and mention.name_words.count > 1 and mention.first_name:
            known = last_seen(&bare, mention.first_name)
            if known != NONE and last_seen(&surnames, mention.first_name) != SEVERAL and not (
                mention.sure_of_gender and traits[known].gender not in (0, mention.gender)
            ):
                mention.name_key, mention.title = traits[known].name_key, 0
    return 0


cdef inline int complete_names(Tagged text, vector[Traits]& traits, const int32_t* best_links) except -1 nogil:
    """A first name or surname with no link of its own goes to the one full name before it that has it."""
    cdef LastSeen bearers  # of each word, or SEVERAL
    cdef int32_t index, known
    cdef uint32_t word
    cdef int place
    cdef bint is_untitled
    cdef Traits* mention
    reserve(&bearers, 2 * traits.size())
    for index in range(<int32_t>traits.size()):
        mention = &traits[index]
        if is_person_name(mention) and mention.name_words.count > 1:
            for place in range(2):
                word = mention.lemma if place else mention.name_words.lemmas[0]
                known = last_seen(&bearers, word)
                if known == NONE:
                    see(&bearers, word, index)
                elif known != SEVERAL and traits[known].name_key != mention.name_key:
                    see(&bearers, word, SEVERAL)
        elif mention.kind == KIND_NAME and mention.name_words.count == 1 and best_links[index] == NONE:
            known = last_seen(&bearers, mention.lemma)
            is_untitled = not mention.title or mention.head.end == mention.head.start + 1  # its title may be borrowed
            if known not in (NONE, SEVERAL) and is_untitled and not mention.party and (
                mention.start == mention.head.start and traits[known].end <= mention.start
                and mention.noun_class != CLASS_PLACE
            ):
                tie(mention, known, TO_FULL_NAME)
    return 0


cdef inline void join_twins(vector[Traits]& traits) noexcept nogil:
    """Two words of a name may each head all of it. Only one is reported, so both must have the same links."""
    cdef int32_t index
    for index in range(1, <int32_t>traits.size()):
        if traits[index].start == traits[index - 1].start and traits[index].end == traits[index - 1].end:
            if traits[index].kind == KIND_NAME and traits[index].same_as == NONE:
                tie(&traits[index], index - 1, TO_TWIN)
