"""The names of COPA's relations, and its mention detection."""
from ..base.symbols cimport DEP_CSUBJ, DEP_EXPL
from ..mentions.candidates cimport FORM_OTHER, FORM_OTHER_PRONOUN, FORM_VERB, ROLE_APPOSITION, ROLE_MODIFIER
from ..mentions.mentions cimport Mentions

import numpy as np

RELATIONS = tuple(  # as the paper spells them, by Relation
    "N_Gender N_Number N_SemanticClass N_Mod N_DSPrn N_ContraSubjObj StrMatch_Npron StrMatch_Pron Alias HeadMatch "
    "Nprn_Prn Speaker12Prn DSPrn ReflexivePrn PossPrn GPEIsA OrgIsA W_Speak W_Subject W_Synonym".split()
)


cdef bint is_pleonastic(Analysis analysis, const Mention* mention) noexcept nogil:
    """An "it" or "there" that the tree calls expletive, or an "it" that stands in for a clause."""
    if analysis.tokens[mention.root].label == DEP_EXPL:
        return True
    return mention.form == FORM_IT and mention.role == ROLE_SUBJECT and analysis.has_child(mention.governor, DEP_CSUBJ)


cdef bint is_largest_noun_phrase(const Mention* mention) noexcept nogil:
    if mention.form in (FORM_OTHER_PRONOUN, FORM_VERB, FORM_OTHER) or mention.role == ROLE_APPOSITION:
        return False
    return mention.role != ROLE_MODIFIER or mention.kind == KIND_NAME


def detect_mentions(Mentions found not None):
    """Whether each candidate is a mention by the paper's rules."""
    cdef int32_t index
    detected = np.zeros(found.count, np.uint8)
    cdef unsigned char[::1] flags = detected
    with nogil:
        for index in range(found.count):
            flags[index] = (
                is_largest_noun_phrase(&found.mentions[index])
                and not is_pleonastic(found.analysis, &found.mentions[index])
            )
    return detected.view(np.bool_)


def relations_between(Mentions found not None, int32_t earlier, int32_t later):
    """The names of the relations that hold between two mentions, for tests and error analysis."""
    if not 0 <= earlier < later < found.count:
        raise ValueError("Give the numbers of two mentions, the earlier first.")
    cdef const Mention* one = &found.mentions[earlier]
    cdef const Mention* other = &found.mentions[later]
    cdef uint32_t holding = negative_relations(found.analysis, one, other)
    for relation in range(RELATION_COUNT):
        holding |= bit(relation) * supports(relation, found.analysis, one, other)
    return {name for relation, name in enumerate(RELATIONS) if holding >> relation & 1}
