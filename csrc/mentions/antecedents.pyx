"""Shortlists each mention's antecedents: a near window, and chains of like mentions at any distance."""
cimport cython
from libc.stdint cimport uint64_t
from libcpp.algorithm cimport reverse, sort

from ..base.doc cimport NONE
from ..base.hashing cimport combine
from ..base.lastseen cimport LastSeen, last_seen, reserve, see
from ..linear.features cimport int32_array
from ..text.lexicon cimport (
    CLASS_ANIMAL, CLASS_GROUP, CLASS_ORGANISATION, CLASS_PERSON, CLASS_UNKNOWN, GENDER_FEMALE, GENDER_MALE,
)
from .candidates cimport (
    FORM_DEFINITE, FORM_DEMONSTRATIVE, FORM_HE, FORM_I, FORM_IT, FORM_OTHER_PRONOUN, FORM_POSSESSED, FORM_SHE,
    FORM_THESE, FORM_THEY, FORM_THIS, FORM_VERB, FORM_WE, FORM_YOU, KIND_NAME, KIND_PRONOUN, NUMBER_PLURAL,
    NUMBER_SINGULAR, ROLE_APPOSITION, ROLE_PREDICATE, ROLE_SUBJECT, is_participant,
)
from .mentions cimport Mention


cdef enum:
    MAX_SCANNED = 60  # mentions looked at for a window
    PRONOUN_WINDOW = 14  # how many of those that fit are taken
    DEFINITE_WINDOW = 8
    OTHER_WINDOW = 2
    PARTICIPANT_WINDOW = 4
    FIXED_CHAINS = 5  # that a mention may join, besides one for each word of its name

cdef enum Chain:
    SAME_WORD, SAME_CORE, SAME_EXTENT, SAME_ACRONYM, SAME_FORM, NAME_OF_CLASS, SAME_SPEAKER

cdef struct ChainLink:
    int32_t mention
    int32_t previous  # the link before it in the chain

cdef cppclass Index:
    LastSeen chains  # from a key to the last link of its chain
    vector[ChainLink] links
    vector[int32_t] listed_for  # the last mention whose shortlist holds each mention
    vector[int32_t]* shortlist
    int32_t anaphor


cdef inline int shortlist(Index* index, int32_t antecedent) except -1 nogil:
    if index.listed_for[antecedent] != index.anaphor:
        index.listed_for[antecedent] = index.anaphor
        index.shortlist.push_back(antecedent)
    return 0


cdef inline int follow(Index* index, Chain chain, uint64_t key, int limit) except -1 nogil:
    cdef int32_t link = last_seen(&index.chains, combine(chain, key))
    while link != NONE and limit:
        shortlist(index, index.links[link].mention)
        link, limit = index.links[link].previous, limit - 1
    return 0


cdef inline int join(Index* index, Chain chain, uint64_t key) except -1 nogil:
    cdef int32_t previous = see(&index.chains, combine(chain, key), index.links.size())
    index.links.push_back(ChainLink(index.anaphor, previous))
    return 0


cdef inline bint may_be_person(const Mention* mention) noexcept nogil:
    return mention.noun_class in (CLASS_PERSON, CLASS_UNKNOWN, CLASS_ANIMAL) or mention.kind == KIND_NAME


cdef bint fits_pronoun(const Mention* earlier, const Mention* pronoun) noexcept nogil:
    """False only where a link is hardly ever right."""
    cdef int form = pronoun.form
    if earlier.form == FORM_VERB:
        return form == FORM_THIS or form == FORM_IT
    if is_participant(form):
        return earlier.kind != KIND_PRONOUN and earlier.noun_class in (CLASS_PERSON, CLASS_ORGANISATION, CLASS_GROUP)
    if form == FORM_HE or form == FORM_SHE:
        if earlier.number == NUMBER_PLURAL or earlier.form in (FORM_IT, FORM_THIS) or not may_be_person(earlier):
            return False
        return not (earlier.sure_of_gender and earlier.gender != pronoun.gender)
    if is_participant(earlier.form) or earlier.form == FORM_HE or earlier.form == FORM_SHE:
        return False
    if form == FORM_IT or form == FORM_THIS:
        if earlier.sure_of_gender and earlier.gender in (GENDER_MALE, GENDER_FEMALE):
            return False
        return earlier.number != NUMBER_PLURAL or earlier.kind == KIND_NAME
    if form == FORM_THEY or form == FORM_THESE:
        return earlier.number != NUMBER_SINGULAR or earlier.noun_class in (
            CLASS_PERSON, CLASS_ORGANISATION, CLASS_GROUP, CLASS_UNKNOWN, CLASS_ANIMAL
        ) and earlier.form not in (FORM_IT, FORM_THIS) or earlier.kind == KIND_NAME
    return True


cdef bint fits_phrase(const Mention* earlier, const Mention* phrase) noexcept nogil:
    if earlier.form == FORM_VERB:
        return phrase.form == FORM_DEMONSTRATIVE
    if earlier.kind == KIND_PRONOUN and phrase.sentence - earlier.sentence > 1:
        return False
    if earlier.number and phrase.number and earlier.number != phrase.number:
        return False
    if earlier.noun_class and phrase.noun_class:
        return (earlier.noun_class == CLASS_PERSON) == (phrase.noun_class == CLASS_PERSON)
    return True


cdef inline int window_of(const Mention* mention) noexcept nogil:
    if is_participant(mention.form) or mention.form == FORM_OTHER_PRONOUN:
        return PARTICIPANT_WINDOW
    if mention.kind == KIND_PRONOUN or mention.form == FORM_DEMONSTRATIVE:
        return PRONOUN_WINDOW
    if mention.form == FORM_DEFINITE or mention.form == FORM_POSSESSED:
        return DEFINITE_WINDOW
    return OTHER_WINDOW if mention.kind == KIND_NAME or mention.role in (ROLE_PREDICATE, ROLE_APPOSITION) else 0


cdef int scan_window(Index* index, const Mention* mentions) except -1 nogil:
    cdef const Mention* mention = &mentions[index.anaphor]
    cdef int32_t earlier = index.anaphor - 1, stop = max(0, index.anaphor - MAX_SCANNED)
    cdef int room = window_of(mention)
    cdef bint fits
    while earlier >= stop and room:
        if mention.kind == KIND_PRONOUN:
            fits = fits_pronoun(&mentions[earlier], mention)
        else:
            fits = fits_phrase(&mentions[earlier], mention)
        if fits:
            shortlist(index, earlier)
            room -= 1
        earlier -= 1
    return 0


cdef int follow_pronoun_chains(Index* index, const Mention* mention) except -1 nogil:
    if mention.form == FORM_OTHER_PRONOUN:
        return follow(index, SAME_WORD, mention.lemma, 2)
    follow(index, SAME_FORM, mention.form, 5 if is_participant(mention.form) else 2)
    if is_participant(mention.form):
        follow(index, SAME_SPEAKER, combine(mention.form, mention.speaker), 1)
        if mention.form != FORM_WE:
            follow(index, SAME_FORM, FORM_YOU if mention.form == FORM_I else FORM_I, 2)
    if mention.form in (FORM_I, FORM_YOU, FORM_HE, FORM_SHE):
        follow(index, NAME_OF_CLASS, CLASS_PERSON, 2)
    return 0


cdef int follow_phrase_chains(Index* index, const Mention* mention) except -1 nogil:
    cdef int position
    follow(index, SAME_WORD, mention.lemma, 5)
    follow(index, SAME_CORE, mention.core_key, 2)
    if mention.extent_key != mention.core_key:
        follow(index, SAME_EXTENT, mention.extent_key, 1)
    if mention.acronym:
        follow(index, SAME_ACRONYM, mention.acronym, 2)
    if mention.kind == KIND_NAME:
        for position in range(mention.name_words.count):
            if mention.name_words.lemmas[position] != mention.lemma:
                follow(index, SAME_WORD, mention.name_words.lemmas[position], 2)
        if mention.lexeme.full_name:
            follow(index, SAME_WORD, mention.lexeme.full_name, 1)
    elif mention.form in (FORM_DEFINITE, FORM_DEMONSTRATIVE, FORM_POSSESSED):
        if mention.noun_class:
            follow(index, NAME_OF_CLASS, mention.noun_class, 2)
        if mention.lexeme.verb_lemma:
            follow(index, SAME_WORD, mention.lexeme.verb_lemma, 1)
    return 0


cdef int join_chains(Index* index, const Mention* mention) except -1 nogil:
    cdef int position
    if mention.form < FORM_OTHER_PRONOUN:
        if is_participant(mention.form):
            join(index, SAME_SPEAKER, combine(mention.form, mention.speaker))
        return join(index, SAME_FORM, mention.form)
    join(index, SAME_WORD, mention.lemma)
    join(index, SAME_CORE, mention.core_key)
    if mention.extent_key != mention.core_key:
        join(index, SAME_EXTENT, mention.extent_key)
    if mention.acronym:
        join(index, SAME_ACRONYM, mention.acronym)
    if mention.kind == KIND_NAME:
        join(index, NAME_OF_CLASS, mention.noun_class)
        for position in range(mention.name_words.count):
            if mention.name_words.lemmas[position] != mention.lemma:
                join(index, SAME_WORD, mention.name_words.lemmas[position])
    return 0


cdef int add_reporter(Index* index, Mentions found) except -1 nogil:
    """The subject of the verb of saying, for an "I" in its quotation; and that "I", for a subject after it."""
    cdef const Mention* mention = &found.mentions[index.anaphor]
    cdef const Mention* other
    cdef int32_t earlier
    cdef bint quoted = mention.quotation != NONE and is_participant(mention.form)
    if not (quoted or mention.role == ROLE_SUBJECT and mention.near_speech_verb and mention.quotation == NONE):
        return 0
    for earlier in range(index.anaphor - 1, max(0, index.anaphor - MAX_SCANNED) - 1, -1):
        other = &found.mentions[earlier]
        if quoted:
            if found.analysis.quotations[mention.quotation].speaker == other.root:
                return shortlist(index, earlier)
        elif other.form == FORM_I and other.quotation != NONE:
            if found.analysis.quotations[other.quotation].speaker == mention.root:
                return shortlist(index, earlier)
    return 0


cdef size_t count_keys(Mentions found) noexcept nogil:
    """No fewer than the keys that will be joined."""
    cdef size_t total = 0
    cdef int32_t index
    for index in range(found.count):
        total += FIXED_CHAINS + found.mentions[index].name_words.count
    return total


@cython.final
cdef class Antecedents:
    """`n_nearest` adds that many of the nearest mentions, however unfit, to measure what the shortlist loses."""

    def __cinit__(self, Mentions found not None, int32_t n_nearest=0):
        cdef Index index
        cdef const Mention* mention
        cdef int32_t anaphor, earlier
        self.found = found
        with nogil:
            reserve(&index.chains, count_keys(found))
            index.listed_for.assign(found.count, NONE)
            index.shortlist = &self.antecedents
            self.bounds.push_back(0)
            for anaphor in range(found.count):
                index.anaphor, mention = anaphor, &found.mentions[anaphor]
                for earlier in range(max(0, anaphor - max(0, n_nearest)), anaphor):
                    shortlist(&index, earlier)
                scan_window(&index, found.mentions.data())
                if mention.kind == KIND_PRONOUN:
                    follow_pronoun_chains(&index, mention)
                else:
                    follow_phrase_chains(&index, mention)
                add_reporter(&index, found)
                join_chains(&index, mention)
                sort(self.antecedents.begin() + self.bounds.back(), self.antecedents.end())
                reverse(self.antecedents.begin() + self.bounds.back(), self.antecedents.end())
                self.bounds.push_back(self.antecedents.size())

    def arrays(self):
        """Copies of `(bounds, antecedents)`."""
        return int32_array(self.bounds), int32_array(self.antecedents)
