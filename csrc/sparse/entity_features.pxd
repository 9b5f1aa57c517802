# The features of joining a whole cluster, which no single link can see.
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from ..base.doc cimport NONE
from ..base.log_odds cimport level
from ..linear.features cimport Features, add, bucket
from ..mentions.candidates cimport (
    FORM_I, FORM_OTHER_PRONOUN, FORM_YOU, KIND_NAME, KIND_PRONOUN, ROLE_POSSESSOR, ROLE_SUBJECT, is_participant,
    string_match,
)
from ..mentions.comparisons cimport APART, CONTAINS, CO_ARGUMENTS, overlap, same_speaker
from ..mentions.mentions cimport Mention, Mentions
from ..mentions.ranking cimport Option
from .pair_features cimport pronoun_family


cdef enum:
    SUBJECT_SALIENCE = 64
    OTHER_SALIENCE = 32
    SALIENCE_STEP = 8
    FORGOTTEN = 16  # sentences
    PRONOUN_FORMS = (1 << <int>FORM_OTHER_PRONOUN) - 1

# What a cluster's mentions have been so far. A set has a bit for each value, or for each hash.
cdef struct History:
    int32_t first  # mentions
    int32_t last
    int32_t last_phrase  # that is no pronoun; this and the next two may be NONE
    int32_t last_i
    int32_t last_you
    int32_t size
    int32_t salience  # at the last mention; it halves with each sentence
    uint64_t lemmas
    uint64_t cores
    uint32_t forms
    uint32_t classes
    uint8_t kinds
    uint8_t numbers
    uint8_t genders


cdef inline uint64_t hash_bit(uint32_t key) noexcept nogil:
    return <uint64_t>1 << (key >> 26)


cdef inline int32_t salience_at(const History* history, const Mention* mentions, int32_t sentence) noexcept nogil:
    return history.salience >> min(max(sentence - mentions[history.last].sentence, 0), FORGOTTEN)


cdef inline void record(History* history, const Mention* mentions, int32_t index) noexcept nogil:
    """A new cluster's history is all zeros."""
    cdef const Mention* mention = &mentions[index]
    if not history.size:
        history.first = history.last = index
        history.last_phrase = history.last_i = history.last_you = NONE
    history.salience = salience_at(history, mentions, mention.sentence)
    history.salience += SUBJECT_SALIENCE if mention.role == ROLE_SUBJECT else OTHER_SALIENCE
    history.last, history.size = index, history.size + 1
    history.forms |= 1 << mention.form
    history.kinds |= 1 << mention.kind
    history.numbers |= 1 << mention.number
    history.genders |= 1 << mention.gender
    if mention.form == FORM_I:
        history.last_i = index
    elif mention.form == FORM_YOU:
        history.last_you = index
    elif mention.kind != KIND_PRONOUN:
        history.last_phrase = index
        history.classes |= 1 << mention.noun_class
        history.lemmas |= hash_bit(mention.lemma)
        history.cores |= hash_bit(mention.core_key)


cdef inline const Mention* last_phrase_of(Mentions found, const History* history) noexcept nogil:
    if history.last_phrase == NONE:
        return NULL
    return &found.mentions[history.last_phrase]


cdef inline int speaker_relation(const Mention* mentions, int32_t earlier, const Mention* later) noexcept nogil:
    return -1 if earlier == NONE else <int>same_speaker(&mentions[earlier], later)


cdef inline void pronoun_entity_features(
    Mentions found, const History* history, const Option* option, const Mention* later, Features* features
) noexcept nogil:
    cdef const Mention* mentions = found.mentions.data()
    cdef const Mention* phrase = last_phrase_of(found, history)
    cdef int family = pronoun_family(later.form)
    cdef bint possessive = later.role == ROLE_POSSESSOR
    add(features, "entity: pronouns", later.form, history.forms & PRONOUN_FORMS)
    add(features, "entity: kinds, size", family, history.kinds, min(bucket(history.size), 6))
    add(features, "entity: salience", family, bucket(salience_at(history, mentions, later.sentence) // SALIENCE_STEP))
    add(features, "entity: genders", later.form, history.genders)
    add(features, "entity: numbers", family, history.numbers)
    add(features, "entity: binding", option.notes & (1 << <int>CO_ARGUMENTS | 1 << <int>CONTAINS),
        found.analysis.nodes[later.word].reflexive, possessive, is_participant(later.form))
    add(features, "entity: last role", family, mentions[history.last].role,
        min(later.sentence - mentions[history.last].sentence, 3))
    if phrase != NULL:
        add(features, "entity: class", family, phrase.noun_class, phrase.kind)
        add(features, "entity: last phrase", family, bucket(later.sentence - phrase.sentence))
    if is_participant(later.form):
        add(features, "entity: voices", later.form, speaker_relation(mentions, history.last_i, later),
            speaker_relation(mentions, history.last_you, later))
        add(features, "entity: quoted", later.form, later.quotation != NONE,
            mentions[history.first].quotation != NONE, history.last_phrase != NONE)


cdef inline void phrase_entity_features(
    Mentions found, const History* history, const Option* option, const Mention* later, Features* features
) noexcept nogil:
    cdef const Mention* first = &found.mentions[history.first]
    cdef const Mention* phrase = last_phrase_of(found, history)
    cdef int form = later.form, size = min(bucket(history.size), 6)
    cdef bint has_lemma = history.lemmas & hash_bit(later.lemma) != 0
    cdef bint has_core = history.cores & hash_bit(later.core_key) != 0
    add(features, "entity: words", form, has_lemma, has_core, history.size > 1)
    add(features, "entity: size", later.kind, has_lemma, size)
    add(features, "entity: kinds", form, history.kinds, has_lemma)
    add(features, "entity: first form", form, first.form, has_lemma)
    add(features, "entity: same sentence", option.notes & ~(1 << <int>APART), has_lemma)
    add(features, "entity: number", later.number, history.numbers, later.kind)
    add(features, "entity: same class", (history.classes >> later.noun_class) & 1, later.noun_class, has_lemma)
    add(features, "entity: pronouns, class", history.forms & PRONOUN_FORMS, later.noun_class, phrase == NULL)
    if phrase == NULL:
        add(features, "entity: only pronouns", later.kind, later.role, min(later.sentence - first.sentence, 3))
        return
    add(features, "entity: last phrase's match", string_match(phrase, later),
        overlap(&phrase.modifiers, &later.modifiers), later.kind)
    if first.kind != KIND_PRONOUN and history.size > 1:
        add(features, "entity: first phrase's match", string_match(first, later),
            overlap(&first.modifiers, &later.modifiers), later.kind == KIND_NAME)


cdef inline void option_features(
    Mentions found, const History* history, const Option* option, int32_t anaphor, const int32_t* head_scores,
    Features* features,
) noexcept nogil:
    """They correct the option's mass. Its notes are the set of comparisons.Configuration among its links."""
    cdef const Mention* later = &found.mentions[anaphor]
    add(features, "entity: form", later.form)
    add(features, "entity: mass", later.kind, level(option.mass, 1, 6))
    add(features, "entity: links", later.kind, min(option.n_links, 5))
    add(features, "entity: anaphor's head score", later.kind, level(head_scores[anaphor], 1, 4))
    add(features, "entity: antecedent's head score", later.kind, history.size > 1,
        level(head_scores[option.antecedent], 1, 4))
    if later.kind == KIND_PRONOUN:
        pronoun_entity_features(found, history, option, later, features)
    else:
        phrase_entity_features(found, history, option, later, features)
