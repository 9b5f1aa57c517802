# COPA's 20 relations (Cai, Mujdricza-Maydt and Strube 2011, section 4). `earlier` is the would-be antecedent.
from libc.stdint cimport int32_t, uint32_t

from ..base.doc cimport NONE, NO_SPEAKER
from ..base.symbols cimport is_verb
from ..mentions.candidates cimport (
    FORM_DEFINITE, FORM_HE, FORM_I, FORM_IT, FORM_THEY, FORM_WE, FORM_YOU, KIND_NAME, KIND_NOMINAL, KIND_PRONOUN,
    ROLE_OBJECT, ROLE_POSSESSOR, ROLE_SUBJECT, holds, n_shared,
)
from ..mentions.comparisons cimport (
    ACRONYM, DISAGREE, HIGHER_SUBJECT, NICKNAME, OWN_SUBJECT, SYNONYM, agreement, alias, configuration, kinship,
    same_speaker,
)
from ..mentions.mentions cimport Mention
from ..text.analysis cimport Analysis
from ..text.lexicon cimport (
    CLASS_ANIMAL, CLASS_DATE, CLASS_GROUP, CLASS_OBJECT, CLASS_ORGANISATION, CLASS_PERSON, CLASS_PLACE, CLASS_UNKNOWN,
    SPEECH_VERB,
)


cpdef enum Relation:
    N_GENDER, N_NUMBER, N_SEMANTIC_CLASS, N_MOD, N_DS_PRN, N_CONTRA_SUBJ_OBJ
    STR_MATCH_NPRON, STR_MATCH_PRON, ALIAS, HEAD_MATCH, NPRN_PRN, SPEAKER_12_PRN, DS_PRN, REFLEXIVE_PRN, POSS_PRN
    GPE_IS_A, ORG_IS_A
    W_SPEAK, W_SUBJECT, W_SYNONYM

cdef enum:
    RELATION_COUNT = <int>W_SYNONYM + 1
    PRONOUN_REACH = 2  # sentences
    MODIFIER_REACH = 16  # tokens
    SPEAK_REACH = 2  # tokens


cdef inline bint is_third_person(const Mention* mention) noexcept nogil:
    return FORM_HE <= mention.form <= FORM_THEY


cdef inline bint is_first_person(const Mention* mention) noexcept nogil:
    return mention.form == FORM_I or mention.form == FORM_WE


cdef inline int top_class(const Mention* mention) noexcept nogil:
    """Person, date or object. Groups and animals are spoken of both as people and as things."""
    if mention.noun_class in (CLASS_UNKNOWN, CLASS_PERSON, CLASS_DATE):
        return mention.noun_class
    return CLASS_UNKNOWN if mention.noun_class in (CLASS_GROUP, CLASS_ANIMAL) else CLASS_OBJECT


cdef inline int32_t reporter_of(Analysis analysis, const Mention* mention) noexcept nogil:
    """For an "I" in direct speech, the subject of the verb that reports it."""
    if mention.form != FORM_I or mention.quotation == NONE:
        return NONE
    return analysis.quotations[mention.quotation].speaker


cdef inline bint is_beside_speech_verb(Analysis analysis, const Mention* mention) noexcept nogil:
    """Unlike `Mention.near_speech_verb`, this does not look across a sentence break."""
    cdef int32_t token
    if not mention.near_speech_verb:
        return False
    for token in range(mention.root - SPEAK_REACH, mention.root + SPEAK_REACH + 1):
        if analysis.tokens[token].sentence == mention.sentence and is_verb(analysis.tokens[token].tag):
            if analysis.nodes[token].lexeme.flags & SPEECH_VERB:
                return True
    return False


cdef inline bint n_gender(const Mention* earlier, const Mention* later) noexcept nogil:
    """Two guesses that differ are no clash."""
    return (earlier.sure_of_gender or later.sure_of_gender) and agreement(earlier.gender, later.gender) == DISAGREE


cdef inline bint n_number(const Mention* earlier, const Mention* later) noexcept nogil:
    return agreement(earlier.number, later.number) == DISAGREE


cdef inline bint n_semantic_class(const Mention* earlier, const Mention* later) noexcept nogil:
    if earlier.form == FORM_IT or later.form == FORM_IT:
        return earlier.noun_class == CLASS_PERSON or later.noun_class == CLASS_PERSON
    return earlier.name_key != later.name_key and agreement(top_class(earlier), top_class(later)) == DISAGREE


cdef inline bint n_mod(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    """The same head, and the anaphor has a modifier before it that the antecedent lacks."""
    cdef int32_t token
    cdef uint32_t lemma
    if earlier.lemma != later.lemma or later.core_key in (later.name_key, earlier.core_key):
        return False
    for token in range(later.start, min(later.head.start, later.start + MODIFIER_REACH)):
        lemma = analysis.nodes[token].lemma
        if holds(&later.modifiers, lemma) and not holds(&earlier.modifiers, lemma):
            return True
    return later.contrastive


cdef inline bint n_ds_prn(const Mention* earlier, const Mention* later) noexcept nogil:
    return is_first_person(earlier) and is_first_person(later) and same_speaker(earlier, later) == DISAGREE


cdef inline bint n_contra_subj_obj(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    return (
        earlier.role == ROLE_SUBJECT and later.role == ROLE_OBJECT and earlier.governor == later.governor
        and later.kind == KIND_PRONOUN and not analysis.nodes[later.root].reflexive
    )


cdef inline bint str_match_npron(const Mention* earlier, const Mention* later) noexcept nogil:
    return earlier.kind != KIND_PRONOUN and later.kind != KIND_PRONOUN and earlier.extent_key == later.extent_key


cdef inline bint str_match_pron(const Mention* earlier, const Mention* later) noexcept nogil:
    """Personal pronouns match whatever their case: "she" and "her"."""
    return later.form <= FORM_THEY and earlier.form == later.form


cdef inline bint is_alias(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    if earlier.kind != KIND_NAME or later.kind != KIND_NAME or earlier.extent_key == later.extent_key:
        return False
    if alias(analysis, earlier, later) in (ACRONYM, NICKNAME):
        return True
    cdef int shared = n_shared(&earlier.name_words, &later.name_words)
    if not shared or shared < min(earlier.name_words.count, later.name_words.count):
        return False
    if earlier.noun_class == CLASS_PERSON or later.noun_class == CLASS_PERSON:
        return agreement(earlier.courtesy, later.courtesy) != DISAGREE
    # "York" is not "New York", but "Acme" may be "Acme Motors".
    return earlier.name_words.lemmas[0] == later.name_words.lemmas[0] and earlier.noun_class == later.noun_class


cdef inline bint head_match(const Mention* earlier, const Mention* later) noexcept nogil:
    if earlier.kind == KIND_NAME and later.kind == KIND_NAME:
        return earlier.name_key == later.name_key  # a name's head is the whole name
    return earlier.kind != KIND_PRONOUN and later.kind != KIND_PRONOUN and earlier.lemma == later.lemma


cdef inline bint nprn_prn(const Mention* earlier, const Mention* later) noexcept nogil:
    return (
        earlier.kind != KIND_PRONOUN and is_third_person(later) and later.sentence - earlier.sentence <= PRONOUN_REACH
    )


cdef inline bint speaker_12_prn(const Mention* earlier, const Mention* later) noexcept nogil:
    """An "I" and a "you" of two speakers, or of two quotations in a row of which one has no speaker."""
    if (earlier.form != FORM_I or later.form != FORM_YOU) and (earlier.form != FORM_YOU or later.form != FORM_I):
        return False
    if earlier.speaker != NO_SPEAKER and later.speaker != NO_SPEAKER:
        return earlier.speaker != later.speaker
    return earlier.quotation != NONE and later.quotation == earlier.quotation + 1


cdef inline bint ds_prn(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    return reporter_of(analysis, later) == earlier.root or reporter_of(analysis, earlier) == later.root


cdef inline bint may_bind(const Mention* earlier, const Mention* later) noexcept nogil:
    if earlier.kind == KIND_PRONOUN:
        return earlier.form == later.form
    return is_third_person(later)


cdef inline bint reflexive_prn(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    return (
        analysis.nodes[later.root].reflexive and may_bind(earlier, later) and earlier.role == ROLE_SUBJECT
        and earlier.sentence == later.sentence
        and (earlier.governor == later.governor or configuration(analysis, earlier, later) == OWN_SUBJECT)
    )


cdef inline bint poss_prn(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    return (
        later.kind == KIND_PRONOUN and later.role == ROLE_POSSESSOR and may_bind(earlier, later)
        and configuration(analysis, earlier, later) in (OWN_SUBJECT, HIGHER_SUBJECT)
    )


cdef inline bint is_a(const Mention* earlier, const Mention* later, int noun_class) noexcept nogil:
    return (
        earlier.kind == KIND_NAME and earlier.noun_class == noun_class and later.noun_class == noun_class
        and later.form == FORM_DEFINITE and not later.modifiers.count
    )


cdef inline bint gpe_is_a(const Mention* earlier, const Mention* later) noexcept nogil:
    return is_a(earlier, later, CLASS_PLACE)


cdef inline bint org_is_a(const Mention* earlier, const Mention* later) noexcept nogil:
    return is_a(earlier, later, CLASS_ORGANISATION)


cdef inline bint w_speak(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    return is_beside_speech_verb(analysis, earlier) and is_beside_speech_verb(analysis, later)


cdef inline bint w_subject(const Mention* earlier, const Mention* later) noexcept nogil:
    return earlier.role == ROLE_SUBJECT and later.role == ROLE_SUBJECT


cdef inline bint w_synonym(const Mention* earlier, const Mention* later) noexcept nogil:
    return (
        earlier.kind == KIND_NOMINAL and later.kind == KIND_NOMINAL and earlier.lemma != later.lemma
        and kinship(earlier.lexeme, later.lexeme) == SYNONYM
    )


cdef inline uint32_t bit(int relation) noexcept nogil:
    """A set of relations is the sum of their bits."""
    return <uint32_t>1 << relation


cdef inline uint32_t negative_relations(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    return (
        bit(N_GENDER) * n_gender(earlier, later)
        | bit(N_NUMBER) * n_number(earlier, later)
        | bit(N_SEMANTIC_CLASS) * n_semantic_class(earlier, later)
        | bit(N_MOD) * n_mod(analysis, earlier, later)
        | bit(N_DS_PRN) * n_ds_prn(earlier, later)
        | bit(N_CONTRA_SUBJ_OBJ) * n_contra_subj_obj(analysis, earlier, later)
    )


cdef inline bint supports(int relation, Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    """Whether this positive or weak relation holds."""
    if relation == STR_MATCH_NPRON:
        return str_match_npron(earlier, later)
    elif relation == STR_MATCH_PRON:
        return str_match_pron(earlier, later)
    elif relation == ALIAS:
        return is_alias(analysis, earlier, later)
    elif relation == HEAD_MATCH:
        return head_match(earlier, later)
    elif relation == NPRN_PRN:
        return nprn_prn(earlier, later)
    elif relation == SPEAKER_12_PRN:
        return speaker_12_prn(earlier, later)
    elif relation == DS_PRN:
        return ds_prn(analysis, earlier, later)
    elif relation == REFLEXIVE_PRN:
        return reflexive_prn(analysis, earlier, later)
    elif relation == POSS_PRN:
        return poss_prn(analysis, earlier, later)
    elif relation == GPE_IS_A:
        return gpe_is_a(earlier, later)
    elif relation == ORG_IS_A:
        return org_is_a(earlier, later)
    elif relation == W_SPEAK:
        return w_speak(analysis, earlier, later)
    elif relation == W_SUBJECT:
        return w_subject(earlier, later)
    return relation == W_SYNONYM and w_synonym(earlier, later)
