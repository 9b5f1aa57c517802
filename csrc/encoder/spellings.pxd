# What the encoder is told of each token. All of this is part of the model format.
from libc.stdint cimport int32_t, uint64_t

from ..base.doc cimport Doc, Token
from ..base.hashing cimport combine
from ..text.lexicon cimport FULL_SHARE, Lexeme


# Each gives a row of the word table. All but the shape follow from the word, so a listed word's row holds their sum.
cpdef enum Field:
    FIELD_WORD, FIELD_PREFIX, FIELD_SUFFIX, FIELD_ENDING, FIELD_NOUN, FIELD_VERB, FIELD_NAME, FIELD_PRONOUNS
    FIELD_CLUSTER, FIELD_CAPITALISED_CLUSTER, FIELD_SHAPE, N_FIELDS

cdef enum:
    CLUSTER_MASK = 255  # the top eight levels of the Brown tree
    SHARE_STEP = FULL_SHARE // 4 + 1


cdef inline uint64_t field_value(int field, const Token* token, const Lexeme* lexeme) noexcept nogil:
    if field == FIELD_WORD:
        return token.norm
    if field == FIELD_SHAPE:
        return token.shape
    if field <= FIELD_ENDING:
        return token.prefix if field == FIELD_PREFIX else token.suffix if field == FIELD_SUFFIX else token.ending
    if field == FIELD_NOUN:
        return combine(combine(lexeme.noun_supersense, lexeme.noun_gender), lexeme.noun_lemma != 0)
    if field == FIELD_VERB:
        return combine(lexeme.verb_supersense, lexeme.flags)
    if field == FIELD_NAME:
        return combine(lexeme.name_class, lexeme.name_frequency // 4)
    if field == FIELD_PRONOUNS:
        return combine(
            combine(lexeme.male_share // SHARE_STEP, lexeme.female_share // SHARE_STEP),
            combine(lexeme.neuter_share // SHARE_STEP, lexeme.plural_share // SHARE_STEP),
        )
    return (lexeme.cluster if field == FIELD_CLUSTER else lexeme.capitalised_cluster) & CLUSTER_MASK


cdef inline uint64_t field_key(int field, const Token* token, const Lexeme* lexeme) noexcept nogil:
    return combine(combine(0, field + 1), field_value(field, token, lexeme))


cdef int32_t initial_of(Doc doc, int32_t token) noexcept nogil
cdef int32_t letters_of(Doc doc, int32_t token) noexcept nogil
