from libc.stdint cimport int32_t, uint8_t, uint32_t
from libcpp.vector cimport vector
cimport cython

from ..text.analysis cimport Analysis
from .heads cimport Head
from ..text.lexicon cimport Lexeme


cdef enum:
    MAX_WORDS = 5
    NARRATOR = (1 << 24) - 1  # speakers found in the text are numbered above any that a caller names
    FIRST_QUOTED_SPEAKER = NARRATOR + 1

cpdef enum Kind:
    KIND_NAME, KIND_NOMINAL, KIND_PRONOUN

# The pronouns' forms follow the order of words.Word.
cpdef enum Form:
    FORM_I, FORM_WE, FORM_YOU, FORM_HE, FORM_SHE, FORM_IT, FORM_THEY, FORM_THIS, FORM_THESE, FORM_OTHER_PRONOUN
    FORM_NAME, FORM_DEFINITE, FORM_DEMONSTRATIVE, FORM_POSSESSED, FORM_INDEFINITE, FORM_QUANTIFIED
    FORM_BARE_SINGULAR, FORM_BARE_PLURAL, FORM_COORDINATION, FORM_NUMBER, FORM_VERB, FORM_OTHER

cpdef enum Number:
    NUMBER_UNKNOWN, NUMBER_SINGULAR, NUMBER_PLURAL

cpdef enum Role:
    ROLE_SUBJECT, ROLE_OBJECT, ROLE_OBLIQUE, ROLE_POSSESSOR, ROLE_COMPLEMENT, ROLE_MODIFIER, ROLE_PREDICATE
    ROLE_APPOSITION, ROLE_FRAGMENT, ROLE_OTHER

# A few lemmas, in text order. Any beyond MAX_WORDS are left out.
cdef struct WordSet:
    int32_t count
    uint32_t lemmas[MAX_WORDS]

# What is known of a candidate before linking. Keys are hashes, and 0 is "none".
cdef struct Mention:
    Head head
    const Lexeme* lexeme  # of `word`
    const Lexeme* qualifier  # of the adjective or noun just before the head; NULL if there is none
    int32_t root  # the token that the phrase hangs from: the anchor, or a coordination's first conjunct
    int32_t word  # the token that says most of what it is: the last of a name
    int32_t start  # the provisional extent, read off the tree
    int32_t end
    int32_t sentence
    int32_t governor
    int32_t speaker  # a number for whoever utters it, or NO_SPEAKER
    int32_t quotation
    int32_t reporter  # for an "I" in a quotation, the mention that is said to speak it
    uint32_t lemma
    uint32_t name_key  # the whole head
    uint32_t core_key  # the head and the modifiers before it, but no determiner
    uint32_t extent_key  # the whole extent, but no determiner or possessive ending
    uint32_t acronym  # the initials of a longer phrase, or the letters of a word in capitals
    uint32_t title
    uint8_t courtesy  # words.Courtesy of the title
    uint32_t first_name
    uint32_t possessor
    uint32_t numeral
    uint32_t name_modifier
    WordSet name_words  # without titles
    WordSet modifiers
    int32_t previous_same_core  # the nearest mentions with the same core_key
    int32_t next_same_core
    uint8_t kind
    uint8_t form
    uint8_t role
    uint8_t number
    uint8_t gender  # lexicon.Gender
    uint8_t noun_class  # lexicon.NounClass
    uint8_t tagged_class  # the named-entity tagger's
    bint sure_of_gender
    bint contrastive  # it has a modifier such as "other"
    bint near_speech_verb


@cython.final
cdef class Mentions:
    cdef readonly Analysis text
    cdef vector[Mention] mentions  # in the order of their heads
    cdef int32_t count
    cdef int style  # how much the document says "I" and "you", as a stand-in for its genre


cdef inline bint holds(const WordSet* words, uint32_t lemma) noexcept nogil:
    cdef int index
    for index in range(words.count):
        if words.lemmas[index] == lemma:
            return True
    return False


cdef inline void remember(WordSet* words, uint32_t lemma) noexcept nogil:
    if words.count < MAX_WORDS and not holds(words, lemma):
        words.lemmas[words.count] = lemma
        words.count += 1


cdef inline int n_shared(const WordSet* one, const WordSet* other) noexcept nogil:
    cdef int index, shared = 0
    for index in range(one.count):
        shared += holds(other, one.lemmas[index])
    return shared


cdef inline bint is_participant(int form) noexcept nogil:
    """Whether it is a pronoun of the first or second person."""
    return form <= FORM_YOU
