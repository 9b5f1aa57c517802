# How two mentions relate. `earlier` is the would-be antecedent of `later`.
from libc.stdint cimport int32_t, uint32_t

from ..base.doc cimport ALL_CAPS, NONE, NO_SPEAKER
from ..base.symbols cimport DEP_CONJ
from ..text.analysis cimport Analysis
from ..text.lexicon cimport N_HYPERNYMS, N_SENSES, Lexeme
from .candidates cimport (
    KIND_NAME, ROLE_APPOSITION, ROLE_POSSESSOR, ROLE_PREDICATE, ROLE_SUBJECT, WordSet, are_antonyms, holds, n_shared,
)
from .mentions cimport Mention


cdef enum:
    MAX_CLIMB = 6  # steps up the tree in search of a commanding clause

cdef enum Agreement:
    NEITHER_KNOWN, EARLIER_KNOWN, LATER_KNOWN, AGREE, DISAGREE

cdef enum Overlap:
    BOTH_EMPTY, EARLIER_EMPTY, LATER_EMPTY, EQUAL, LATER_WITHIN, EARLIER_WITHIN, OVERLAPPING, DISJOINT

cdef enum Alias:
    NO_ALIAS, ACRONYM, NICKNAME, HEAD_MODIFIES_EARLIER, HEAD_MODIFIES_LATER, DERIVED_FROM_VERB

cdef enum Kinship:
    UNRELATED, SYNONYM, LATER_IS_BROADER, LATER_IS_NARROWER, SIBLING, COUSIN, ANTONYM

cdef enum Contrast:
    UNQUALIFIED, SAME_QUALIFIER, OTHER_QUALIFIER, ALTERNATIVES, OPPOSED

cdef enum Configuration:
    APART, SAME_SENTENCE, CONTAINS, INSIDE, APPOSITION, PREDICATION, CONJUNCTS, CO_ARGUMENTS, OWN_SUBJECT
    HIGHER_SUBJECT, COMMANDS

cdef enum Quoting:
    BOTH_UNQUOTED, SAME_QUOTATION, OTHER_QUOTATION, EARLIER_QUOTED, LATER_QUOTED, EARLIER_REPORTS, LATER_REPORTS


cdef inline Agreement agreement(uint32_t earlier, uint32_t later) noexcept nogil:
    """Of two attributes for which 0 means unknown."""
    if earlier and later:
        return AGREE if earlier == later else DISAGREE
    return EARLIER_KNOWN if earlier else LATER_KNOWN if later else NEITHER_KNOWN


cdef inline Agreement same_speaker(const Mention* earlier, const Mention* later) noexcept nogil:
    return agreement(earlier.speaker - NO_SPEAKER, later.speaker - NO_SPEAKER)


cdef inline Overlap overlap(const WordSet* earlier, const WordSet* later) noexcept nogil:
    if not earlier.count:
        return EARLIER_EMPTY if later.count else BOTH_EMPTY
    if not later.count:
        return LATER_EMPTY
    cdef int shared = n_shared(earlier, later)
    if shared == later.count:
        return EQUAL if shared == earlier.count else LATER_WITHIN
    if shared == earlier.count:
        return EARLIER_WITHIN
    return OVERLAPPING if shared else DISJOINT


cdef inline Alias alias(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    if earlier.acronym and earlier.acronym == later.acronym:
        if (analysis.tokens[earlier.word].flags | analysis.tokens[later.word].flags) & ALL_CAPS:
            return ACRONYM
    if later.kind == KIND_NAME and holds(&earlier.name_words, later.lexeme.full_name):
        return NICKNAME
    if earlier.kind == KIND_NAME and holds(&later.name_words, earlier.lexeme.full_name):
        return NICKNAME
    if holds(&earlier.modifiers, later.lemma) or holds(&earlier.name_words, later.lemma):
        return HEAD_MODIFIES_EARLIER
    if holds(&later.modifiers, earlier.lemma):
        return HEAD_MODIFIES_LATER
    return DERIVED_FROM_VERB if later.lexeme.verb_lemma == earlier.lemma else NO_ALIAS


cdef inline bint is_broader(const Lexeme* broad, const Lexeme* narrow) noexcept nogil:
    cdef int level
    for level in range(N_HYPERNYMS):
        if narrow.hypernyms[level] and narrow.hypernyms[level] in (broad.senses[0], broad.senses[1]):
            return True
    return False


cdef inline Kinship kinship(const Lexeme* earlier, const Lexeme* later) noexcept nogil:
    """What WordNet says of two nouns."""
    cdef int sense
    if not (earlier.senses[0] and later.senses[0]):
        return UNRELATED
    for sense in range(N_SENSES):
        if earlier.senses[sense] and earlier.senses[sense] in (later.senses[0], later.senses[1]):
            return SYNONYM
    if earlier.antonym == later.senses[0]:
        return ANTONYM
    if is_broader(later, earlier):
        return LATER_IS_BROADER
    if is_broader(earlier, later):
        return LATER_IS_NARROWER
    if earlier.hypernyms[0] == later.hypernyms[0]:
        return SIBLING
    return COUSIN if earlier.hypernyms[1] and earlier.hypernyms[1] == later.hypernyms[1] else UNRELATED


cdef inline Contrast qualifier_contrast(const Mention* earlier, const Mention* later) noexcept nogil:
    """Whether the words before the heads are two of a kind, as in "the north gate" and "the south gate"."""
    cdef const Lexeme* one = earlier.qualifier
    cdef const Lexeme* other = later.qualifier
    if one == NULL or other == NULL:
        return UNQUALIFIED
    if one == other:
        return SAME_QUALIFIER
    if are_antonyms(&earlier.contrast, &later.contrast):
        return OPPOSED
    if one.cluster and one.cluster == other.cluster or one.hypernyms[0] and one.hypernyms[0] == other.hypernyms[0]:
        return ALTERNATIVES
    return OTHER_QUALIFIER


cdef inline Configuration configuration(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    """Where the two stand in the tree, in the terms of binding theory."""
    cdef int32_t node = later.governor
    cdef int n_subjects = 0, _step
    if earlier.sentence != later.sentence:
        return APART
    if later.role == ROLE_APPOSITION and later.governor == earlier.root:
        return APPOSITION
    if earlier.start <= later.root < earlier.end:
        return CONTAINS
    if later.start <= earlier.root < later.end:
        return INSIDE
    if later.role == ROLE_PREDICATE and analysis.nodes[later.root].subject == earlier.root:
        return PREDICATION
    if analysis.tokens[later.root].label == DEP_CONJ and analysis.tokens[later.root].head == earlier.root:
        return CONJUNCTS
    if earlier.governor == later.governor and later.role != ROLE_POSSESSOR:
        return CO_ARGUMENTS
    for _step in range(MAX_CLIMB):
        if node == NONE:
            break
        if node == earlier.governor:
            if earlier.role != ROLE_SUBJECT:
                return COMMANDS
            return HIGHER_SUBJECT if n_subjects else OWN_SUBJECT
        n_subjects += analysis.nodes[node].subject != NONE
        node = analysis.governor(node)
    return SAME_SENTENCE


cdef inline Quoting quoting(Analysis analysis, const Mention* earlier, const Mention* later) noexcept nogil:
    if earlier.quotation == NONE:
        if later.quotation == NONE:
            return BOTH_UNQUOTED
        return EARLIER_REPORTS if analysis.quotations[later.quotation].speaker == earlier.root else LATER_QUOTED
    if later.quotation == NONE:
        return LATER_REPORTS if analysis.quotations[earlier.quotation].speaker == later.root else EARLIER_QUOTED
    return SAME_QUOTATION if earlier.quotation == later.quotation else OTHER_QUOTATION
