# What a growing cluster says of its entity, and whether a mention may join it: CL3M's constraints.
from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t

from ..base.doc cimport NO_SPEAKER
from ..mentions.candidates cimport (
    FORM_HE, FORM_I, FORM_SHE, KIND_NAME, NARRATOR, NUMBER_SINGULAR, Traits, WordSet, are_antonyms, holds, n_shared,
    persons_differ, remember,
)
from ..text.lexicon cimport CLASS_PERSON, GENDER_UNKNOWN


cdef struct Entity:
    int32_t size
    int32_t voice  # see `voice_of`
    uint32_t first_name
    uint32_t surname  # that stood after a first name
    uint8_t title  # words.Courtesy
    WordSet name_words  # of the names of a person
    uint8_t gender  # only where some mention is sure of it
    uint32_t initials
    uint64_t shunned  # a bit for each voice that it cannot have
    int32_t side
    uint32_t utterance  # of its last personal pronoun,
    uint8_t form  # and that one's form
    bint is_named  # it is a speaker with a personal name
    bint is_one_person
    bint stands_alone
    int32_t awaited  # the later mention that a rule has promised it to


cdef inline bint names_person(const Traits* mention) noexcept nogil:
    return mention.kind == KIND_NAME and mention.noun_class == CLASS_PERSON and mention.name_words.count > 0


cdef inline bint is_one_person(const Traits* mention) noexcept nogil:
    """And so no speaker's "we"."""
    return mention.form in (FORM_I, FORM_HE, FORM_SHE) or names_person(mention) and mention.number == NUMBER_SINGULAR


cdef inline int32_t voice_of(const Traits* mention) noexcept nogil:
    """For the "I" of a named speaker or of a story's narrator, a number for that person. Otherwise 0."""
    if mention.party:
        return mention.party
    return mention.speaker - NO_SPEAKER if mention.form == FORM_I and mention.speaker <= NARRATOR else 0


cdef inline uint64_t bit_of(int32_t voice) noexcept nogil:
    """Beyond 63 speakers some share a bit, which costs only a few links. The narrator has a bit of its own."""
    return 0 if voice == 0 else <uint64_t>1 << (0 if voice > NARRATOR else 1 + voice % 63)


cdef inline bint parties_clash(const Entity* entity, const Traits* mention) noexcept nogil:
    if mention.party:
        if entity.voice:
            return entity.voice != mention.party
        return entity.shunned & bit_of(mention.party) or mention.is_named and (
            entity.name_words.count or mention.gender and entity.gender and mention.gender != entity.gender
        )
    if entity.is_named and names_person(mention) or mention.shunned and mention.shunned == entity.voice:
        return True
    if mention.side and (entity.side and mention.side != entity.side or entity.is_one_person):
        return True
    if entity.side and is_one_person(mention):
        return True
    return mention.utterance and mention.utterance == entity.utterance and persons_differ(entity.form, mention.form)


cdef inline bint voices_clash(const Entity* entity, const Traits* mention) noexcept nogil:
    if entity.voice == 0 or mention.form != FORM_I:
        return False
    return mention.speaker != NO_SPEAKER and entity.voice != voice_of(mention)


cdef inline bint genders_clash(const Entity* entity, const Traits* mention) noexcept nogil:
    return mention.sure_of_gender and entity.gender != GENDER_UNKNOWN and entity.gender != mention.gender


cdef inline bint titles_clash(const Entity* entity, const Traits* mention) noexcept nogil:
    return mention.courtesy and entity.title and entity.title != mention.courtesy


cdef inline bint names_clash(const Entity* entity, const Traits* mention) noexcept nogil:
    """Two people with no name in common, or whose full names differ in the first name or the surname."""
    if not (entity.name_words.count and names_person(mention)):
        return False
    if entity.initials and mention.initials and entity.initials != mention.initials:
        return True
    if entity.first_name and mention.first_name and not holds(&entity.name_words, mention.first_name):
        return not holds(&mention.name_words, entity.first_name)
    if entity.surname and mention.first_name and not holds(&entity.name_words, mention.lemma):
        return not holds(&mention.name_words, entity.surname)
    if holds(&entity.name_words, mention.full_name):
        return False
    return not n_shared(&entity.name_words, &mention.name_words)


cdef inline bint clashes(const Entity* entity, const Traits* mention) noexcept nogil:
    if mention.party and mention.party == entity.voice:
        return False
    return parties_clash(entity, mention) or (
        genders_clash(entity, mention) or titles_clash(entity, mention) or names_clash(entity, mention)
        or voices_clash(entity, mention)
    )


cdef inline bint are_opposed(const Traits* earlier, const Traits* later) noexcept nogil:
    """Two things of one kind, which their modifiers tell apart."""
    return earlier.lemma == later.lemma and are_antonyms(&earlier.contrast, &later.contrast)


cdef inline bint is_only_voice(const Entity* entity) noexcept nogil:
    """Whether nothing is known of it that could clash."""
    return entity.gender == GENDER_UNKNOWN and entity.name_words.count == 0 and entity.voice == 0


cdef inline void absorb(Entity* entity, const Traits* mention) noexcept nogil:
    cdef int position
    entity.size += 1
    entity.voice = entity.voice or voice_of(mention)
    entity.shunned |= bit_of(mention.shunned)
    entity.side = entity.side or mention.side
    entity.is_named |= mention.is_named
    entity.is_one_person |= is_one_person(mention)
    entity.stands_alone |= mention.stands_alone
    if mention.utterance:
        entity.utterance, entity.form = mention.utterance, mention.form
        entity.awaited = max(entity.awaited, mention.same_as)
    if (mention.sure_of_gender or mention.is_named) and entity.gender == GENDER_UNKNOWN:
        entity.gender = mention.gender
    if names_person(mention):
        entity.initials = entity.initials or mention.initials
        entity.title = entity.title or mention.courtesy
        entity.first_name = entity.first_name or mention.first_name
        if mention.first_name:
            entity.surname = entity.surname or mention.lemma
        for position in range(mention.name_words.count):
            remember(&entity.name_words, mention.name_words.lemmas[position])
