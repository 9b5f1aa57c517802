# What every scorer says of its candidates. The later stages read only this, and so need no tree.
from libc.stdint cimport int32_t, uint32_t, uint8_t

from ..base.doc cimport Doc, Span
from ..base.symbols cimport (
    DEP_AMOD, DEP_APPOS, DEP_COMPOUND, DEP_FLAT, DEP_IOBJ, DEP_NMOD, DEP_NMOD_DESC, DEP_NMOD_POSS, DEP_NSUBJ,
    DEP_NSUBJ_PASS, DEP_NUMMOD, DEP_OBJ, DEP_OBL, DEP_OBL_AGENT, DEP_OBL_UNMARKED, DEP_ROOT, DEP_XCOMP,
)
from ..base.vector cimport vector
from ..text.lexicon cimport Lexeme
from ..text.tagged cimport Tagged


cdef enum:
    MAX_WORDS = 5
    CERTAINTY = 10000  # the confidence that stands for 1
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

cdef enum Tie:
    NO_TIE, TO_SPEAKER, TO_ADDRESSEE, TO_EXPANSION, TO_FULL_NAME, TO_INTRODUCER, TO_TWIN

# A few lemmas, in text order. Any beyond MAX_WORDS are left out.
cdef struct WordSet:
    int32_t count
    uint32_t lemmas[MAX_WORDS]

cdef enum Match:
    NO_MATCH, SHARED_NAME_WORD, SAME_LEMMA, SAME_HEAD, SAME_CORE, SAME_EXTENT

cpdef enum Source:
    FROM_TAGGER = 1
    FROM_NAMES = 2
    FROM_TITLES = 4
    FROM_KNOWN_HEADS = 8
    FROM_TREES = 16

cdef struct Head:
    int32_t start
    int32_t end
    int32_t anchor  # the one token that stands for it
    int32_t margin  # the head tagger's confidence
    Span extent  # the whole mention where that is given, and otherwise empty
    uint8_t sources  # Source

# The adjective or noun just before a head, as lexicon.Lexeme has it. All zeros if there is none.
cdef struct Qualifier:
    int32_t lexeme
    uint32_t antonym
    uint32_t noun_sense
    uint32_t adjective_sense

# Keys are hashes, and 0 is "none".
cdef cppclass Traits:
    Head head
    int32_t root  # the token that the phrase hangs from: the anchor, or a coordination's first conjunct
    int32_t start  # the provisional extent
    int32_t end
    int32_t sentence
    int32_t speaker  # a number for whoever utters it, or NO_SPEAKER
    int32_t same_as  # the candidate that a rule makes it, or NONE
    int32_t apart_from  # 1 + an earlier candidate that a rule keeps it from. The sparse scorer leaves this 0,
    int32_t party  # and these: 1 + the speaker that it must be,
    int32_t shunned  # 1 + the speaker that it cannot be,
    int32_t side  # for "we", 1 + the speaker who says it,
    uint32_t utterance  # for a personal pronoun, its sentence and quotation,
    uint32_t initials  # and the middle initials of a name, with its "Jr."
    uint32_t lemma
    uint32_t name_key  # the whole head
    uint32_t core_key  # the head and the modifiers before it, but no determiner
    uint32_t extent_key  # the whole extent, but no determiner or possessive ending
    uint32_t title
    uint32_t first_name
    uint32_t full_name  # the first name that its last word shortens
    WordSet name_words  # without titles
    Qualifier contrast
    uint8_t tie  # why it is `same_as`
    uint8_t courtesy  # words.Courtesy of the title
    uint8_t kind
    uint8_t form
    uint8_t role
    uint8_t number
    uint8_t gender  # lexicon.Gender
    uint8_t noun_class  # lexicon.NounClass
    uint8_t sure_of_gender
    uint8_t is_bare_name  # and so means the same thing wherever it stands, even if it is no person's
    uint8_t is_named  # the "I" of a speaker who has a personal name
    uint8_t stands_alone  # it is a cluster even with no other mention, since a speaker's label names it

# How a candidate is reported once the clusters are known. Spans count tokens.
cdef struct Appearance:
    Span extent
    Span head
    int32_t margin  # by how much its less certain side beat the next best place
    int32_t opens_commonly  # whether its first word would be in lower case in the middle of a sentence
    int32_t quoted_by  # inside a quotation, the root of the subject that reports it; or NONE
    Span speaker  # the words that name that subject

cdef struct Speech:
    Span tokens  # with its marks
    int32_t quotation  # the number of its first one: a speech of several paragraphs has one for each
    int32_t speaker  # a candidate, or NONE
    int32_t confidence  # out of CERTAINTY

# Candidate v has the links bounds[v]:bounds[v + 1].
cdef struct Links:
    const int32_t* bounds
    const int32_t* antecedents
    const int32_t* scores


cdef class Candidates:
    cdef readonly Doc doc
    cdef Tagged text  # None if they came from an array
    cdef vector[Traits] traits  # in the order of their heads
    cdef vector[Speech] speeches  # once the rules have run
    cdef int32_t count


cdef class Described:
    cdef readonly Candidates candidates
    cdef vector[Appearance] appearances


cdef const int32_t* checked(const int32_t[::1] values, size_t length) except? NULL
cdef Links checked_links(scored) except *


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


cdef inline void tie(Traits* mention, int32_t other, Tie reason) noexcept nogil:
    mention.same_as, mention.tie = other, reason


cdef inline bint is_participant(int form) noexcept nogil:
    """Whether it is a pronoun of the first or second person."""
    return form <= FORM_YOU


cdef inline bint persons_differ(int one, int other) noexcept nogil:
    """Whether one utterance cannot use these two personal pronouns of one entity."""
    return one != other and (one in (FORM_I, FORM_HE, FORM_SHE) or other in (FORM_I, FORM_HE, FORM_SHE))


cdef inline Match string_match(const Traits* earlier, const Traits* later) noexcept nogil:
    if earlier.extent_key == later.extent_key:
        return SAME_EXTENT
    if earlier.name_key == later.name_key:
        return SAME_CORE if earlier.core_key == later.core_key else SAME_HEAD
    if earlier.lemma == later.lemma:
        return SAME_LEMMA
    return SHARED_NAME_WORD if n_shared(&earlier.name_words, &later.name_words) else NO_MATCH


cdef inline bint are_antonyms(const Qualifier* one, const Qualifier* other) noexcept nogil:
    return one.lexeme != other.lexeme and one.antonym and one.antonym in (other.noun_sense, other.adjective_sense)


cdef inline Qualifier qualifier_of(int32_t row, const Lexeme* lexeme) noexcept nogil:
    return Qualifier(row, lexeme.antonym, lexeme.senses[0], lexeme.adjective_sense)


cdef inline Role role_by_label(int label) noexcept nogil:
    if label in (DEP_NSUBJ, DEP_NSUBJ_PASS):
        return ROLE_SUBJECT
    if label in (DEP_OBJ, DEP_IOBJ):
        return ROLE_OBJECT
    if label in (DEP_OBL, DEP_OBL_AGENT, DEP_OBL_UNMARKED):
        return ROLE_OBLIQUE
    if label == DEP_NMOD_POSS:
        return ROLE_POSSESSOR
    if label == DEP_NMOD:
        return ROLE_COMPLEMENT
    if label in (DEP_COMPOUND, DEP_AMOD, DEP_NUMMOD, DEP_FLAT, DEP_NMOD_DESC):
        return ROLE_MODIFIER
    if label == DEP_APPOS:
        return ROLE_APPOSITION
    if label == DEP_XCOMP:
        return ROLE_PREDICATE
    return ROLE_FRAGMENT if label == DEP_ROOT else ROLE_OTHER
