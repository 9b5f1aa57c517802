# What a growing cluster says of its entity, and whether a mention may join it: CL3M's constraints.
from libc.stdint cimport int32_t, uint8_t, uint32_t

from ..base.doc cimport NO_SPEAKER
from ..mentions.candidates cimport FORM_I, KIND_NAME, NARRATOR, Traits, WordSet, are_antonyms, holds, n_shared, remember
from ..text.lexicon cimport CLASS_PERSON, GENDER_UNKNOWN


cdef struct Entity:
    int32_t size
    int32_t voice  # see `voice_of`
    uint32_t first_name
    uint32_t surname  # that stood after a first name
    uint8_t title  # words.Courtesy
    WordSet name_words  # of the names of a person
    uint8_t gender  # only where some mention is sure of it


cdef inline bint names_person(const Traits* mention) noexcept nogil:
    return mention.kind == KIND_NAME and mention.noun_class == CLASS_PERSON and mention.name_words.count > 0


cdef inline int32_t voice_of(const Traits* mention) noexcept nogil:
    """For the "I" of a named speaker or of a story's narrator, a number for that person. Otherwise 0."""
    return mention.speaker - NO_SPEAKER if mention.form == FORM_I and mention.speaker <= NARRATOR else 0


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
    if entity.first_name and mention.first_name and not holds(&entity.name_words, mention.first_name):
        return not holds(&mention.name_words, entity.first_name)
    if entity.surname and mention.first_name and not holds(&entity.name_words, mention.lemma):
        return not holds(&mention.name_words, entity.surname)
    if holds(&entity.name_words, mention.full_name):
        return False
    return not n_shared(&entity.name_words, &mention.name_words)


cdef inline bint clashes(const Entity* entity, const Traits* mention) noexcept nogil:
    return (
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
    if mention.sure_of_gender and entity.gender == GENDER_UNKNOWN:
        entity.gender = mention.gender
    if names_person(mention):
        entity.title = entity.title or mention.courtesy
        entity.first_name = entity.first_name or mention.first_name
        if mention.first_name:
            entity.surname = entity.surname or mention.lemma
        for position in range(mention.name_words.count):
            remember(&entity.name_words, mention.name_words.lemmas[position])
