from libc.stdint cimport uint8_t, uint16_t, uint32_t
cimport cython

from ..base.doc cimport Step
from ..base.keyindex cimport KeyIndex
from ..base.vector cimport vector


cdef enum:
    N_SENSES = 2
    N_HYPERNYMS = 4
    FULL_SHARE = 255

cpdef enum Gender:
    GENDER_UNKNOWN, GENDER_MALE, GENDER_FEMALE, GENDER_NEUTER

cpdef enum NounClass:
    CLASS_UNKNOWN, CLASS_PERSON, CLASS_ORGANISATION, CLASS_GROUP, CLASS_PLACE, CLASS_DATE, CLASS_ANIMAL
    CLASS_OBJECT, CLASS_EVENT, CLASS_QUANTITY, CLASS_ABSTRACT

cpdef enum LexemeFlag:
    SPEECH_VERB = 1  # any form of a verb of saying
    COMMON_WORD = 2  # WordNet lists it, or its base form, in lower case
    PROPER_NOUN = 4  # its first noun sense is an instance, like "paris"

# What the lexicons say of one lower-case word. Zero means "nothing known" in every field.
cdef struct Lexeme:
    uint32_t noun_lemma  # low 32 bits of the norm of the singular noun, for a plural form
    uint32_t verb_lemma  # likewise of the base verb, for an inflected verb or a noun derived from a verb
    uint32_t senses[N_SENSES]  # the noun's commonest WordNet synsets
    uint32_t hypernyms[N_HYPERNYMS]  # ancestors of the first sense, nearest first
    uint32_t antonym  # a synset opposed to the word's first noun or adjective sense
    uint32_t adjective_sense
    uint32_t full_name  # low 32 bits of the norm of the first name that this one shortens
    uint16_t cluster  # Brown cluster; the low bits are the top of the tree
    uint16_t capitalised_cluster  # the same for the word with a capital
    uint8_t male_share  # Bergsma and Lin's pronoun counts, out of FULL_SHARE
    uint8_t female_share
    uint8_t neuter_share
    uint8_t plural_share
    uint8_t name_female_share  # as a first name: from 1 (always male) to FULL_SHARE (always female)
    uint8_t name_frequency  # bit length of the number of people with this first name
    uint8_t noun_gender  # Gender that the noun itself carries, as "aunt" and "mr." do
    uint8_t noun_class  # NounClass of the first sense
    uint8_t noun_supersense  # 1 + WordNet's lexicographer file of the first noun sense
    uint8_t verb_supersense  # the same for the first verb sense
    uint8_t flags  # LexemeFlag
    uint8_t name_class  # NounClass of the first sense written with a capital: "china" is then a place


@cython.final
cdef class Lexicon(Step):
    cdef KeyIndex index
    cdef vector[Lexeme] lexemes  # indexed by Token.lexeme; row 0 is all zeros
