# The links that grammar rules out, or leaves no doubt of. They are settled before the program is solved.
from libc.stdint cimport int32_t

from ..base.doc cimport ALL_CAPS, CAPITALISED, NONE, Token
from ..base.log_odds cimport IMPOSSIBLE, ONE, log_sum
from ..base.symbols cimport (
    TAG_CD, TAG_COLON, TAG_JJ, TAG_MD, TAG_OPEN_QUOTE, TAG_POS, TAG_PRP, TAG_PRP_POSSESSIVE, TAG_RB, TAG_VBD,
    TAG_VBG, TAG_VBN, TAG_VBP, TAG_VBZ, is_noun, is_verb,
)
from ..base.vector cimport vector
from ..mentions.candidates cimport (
    FORM_HE, FORM_I, FORM_SHE, FORM_THEY, FORM_WE, KIND_NAME, KIND_PRONOUN, NUMBER_SINGULAR, Traits, persons_differ,
)
from ..text.lexicon cimport CLASS_PERSON, GENDER_FEMALE, GENDER_MALE
from ..text.words cimport classify_word
from .phrasing cimport is_among, is_copula, is_object_pronoun
from .states cimport States


cdef enum:
    FORBIDDEN = -100 * ONE
    SETTLED = 4 * ONE
    LONGEST_VERB_GROUP = 4
    NESTED_REACH = 4  # candidates between a subject's head and its verb


cdef inline int32_t subject_end(States states, int32_t pronoun) noexcept nogil:
    """If a finite verb group ends just before the pronoun, where that starts. Otherwise NONE."""
    cdef int32_t start = pronoun - 1
    if start < 1 or not is_verb(states.tags[start]) or is_copula(states.doc, start):
        return NONE
    while start > 1 and pronoun - start < LONGEST_VERB_GROUP and states.tags[start] not in (
        TAG_VBD, TAG_VBZ, TAG_VBP, TAG_MD
    ):
        start -= 1
        if not (is_verb(states.tags[start]) or states.tags[start] in (TAG_RB, TAG_MD)):
            return NONE
    if states.tags[start] not in (TAG_VBD, TAG_VBZ, TAG_VBP, TAG_MD):
        return NONE
    return start - (states.tags[start - 1] == TAG_RB)


cdef inline int32_t subject_of(States states, const vector[Traits]& traits, int32_t index) noexcept nogil:
    """The subject of the verb whose object this pronoun is, where the tags leave no doubt."""
    cdef int32_t anchor = traits[index].head.anchor, end = subject_end(states, anchor), number, start
    cdef int following = states.tag(anchor + 1)
    if end == NONE or states.tags[anchor] != TAG_PRP or not is_object_pronoun(states.doc, anchor):
        return NONE
    if is_noun(following) and not states.doc.tokens[anchor + 1].flags & CAPITALISED:
        return NONE  # "her" may be a possessive, whatever its tag
    if following in (TAG_JJ, TAG_VBG, TAG_VBN, TAG_CD):
        return NONE
    for number in range(max(0, index - NESTED_REACH), index):
        start = traits[number].start
        if traits[number].end != end or traits[number].sentence != traits[index].sentence:
            continue
        if traits[number].kind == KIND_PRONOUN:
            return <int32_t>NONE if is_object_pronoun(states.doc, start) else number
        if states.opens_sentence(start) or states.tags[start - 1] in (TAG_COLON, TAG_OPEN_QUOTE):
            return number
    return NONE


cdef inline int32_t owner_of(
    States states, const vector[Traits]& traits, int32_t index, const int32_t* best_links
) noexcept nogil:
    """In "Mrs. Lind sold her van", where that sentence introduces her. Of somebody known, "took her hand" is common."""
    cdef int32_t number, end = subject_end(states, traits[index].head.anchor)
    for number in range(max(0, index - NESTED_REACH), index):
        if traits[number].end == end and traits[number].kind == KIND_NAME and best_links[number] == NONE:
            if is_one_person(&traits[number]) and states.opens_sentence(traits[number].start):
                return number
    return NONE


cdef inline void bind(
    States states, vector[Traits]& traits, const int32_t* best_links, vector[int32_t]& subjects
) noexcept nogil:
    """A plain object is not its subject. `subjects` gets that of each reflexive or owner's possessive, which is."""
    cdef int32_t index, subject
    for index in range(<int32_t>traits.size()):
        if traits[index].form in (FORM_HE, FORM_SHE, FORM_THEY):
            subject = subject_of(states, traits, index)
            if classify_word(states.doc.tokens[traits[index].head.anchor].norm).reflexive:
                subjects[index] = subject
            elif subject != NONE:
                traits[index].apart_from = subject + 1
            elif traits[index].form != FORM_THEY and states.tags[traits[index].head.anchor] == TAG_PRP_POSSESSIVE:
                subjects[index] = owner_of(states, traits, index, best_links)


cdef inline bint are_apart(const Traits* earlier, const Traits* later) noexcept nogil:
    return (
        earlier.form != later.form and earlier.form in (FORM_I, FORM_WE) and later.form in (FORM_I, FORM_WE)
        or earlier.party and later.party and earlier.party != later.party
        or earlier.side and later.side and earlier.side != later.side
        or later.party and earlier.shunned == later.party or earlier.party and later.shunned == earlier.party
        or earlier.utterance and earlier.utterance == later.utterance and persons_differ(earlier.form, later.form)
    )


cdef inline bint points_nowhere(States states, const vector[Traits]& traits, int32_t index) noexcept nogil:
    """The "it" of "Was it the boy?", and the abbreviation "IT"."""
    cdef int32_t number, anchor = traits[index].head.anchor, start = anchor + 1
    cdef const Token* token = &states.doc.tokens[anchor]
    if not is_among(states.doc, anchor, "it "):
        return False
    if token.flags & ALL_CAPS:
        return (token[1].flags | token[2].flags | (token - 1).flags) & ALL_CAPS == 0
    if is_copula(states.doc, start):
        start += 1
    elif not is_copula(states.doc, anchor - 1):
        return False
    for number in range(index + 1, min(index + NESTED_REACH, <int32_t>traits.size())):
        if traits[number].start == start and states.tags[traits[number].end - 1] not in (TAG_POS, TAG_PRP_POSSESSIVE):
            return traits[number].noun_class == CLASS_PERSON and traits[number].number == NUMBER_SINGULAR
    return False


cdef inline bint is_one_person(const Traits* mention) noexcept nogil:
    return mention.sure_of_gender and mention.number == NUMBER_SINGULAR and (
        mention.gender == GENDER_MALE or mention.gender == GENDER_FEMALE
    )


cdef inline void constrain(
    const Traits* traits, int32_t anaphor, int32_t subject, const int32_t* antecedents, int32_t* scores, int n_links
) noexcept nogil:
    """The program must not keep a candidate, and drop its rival, for a link that is ruled out.

    "He" and "she" still point back, so the odds of such links pass to those whose genders surely agree.
    """
    cdef const Traits* later = &traits[anaphor]
    cdef const Traits* earlier
    cdef int32_t agreeing = IMPOSSIBLE, clashing = IMPOSSIBLE
    cdef int link
    cdef bint are_sure
    for link in range(n_links):
        earlier = &traits[antecedents[link]]
        are_sure = earlier.sure_of_gender and later.sure_of_gender
        if are_sure and earlier.gender != later.gender:
            clashing, scores[link] = log_sum(clashing, scores[link]), FORBIDDEN
        elif later.form == FORM_THEY and is_one_person(earlier):
            scores[link] = FORBIDDEN
        elif antecedents[link] + 1 == later.apart_from or are_apart(earlier, later):
            scores[link] = FORBIDDEN
        elif antecedents[link] == subject:
            scores[link] = max(scores[link], 0) + SETTLED
        elif are_sure:
            agreeing = log_sum(agreeing, scores[link])
    if later.form == FORM_HE or later.form == FORM_SHE:
        for link in range(n_links):
            if scores[link] != FORBIDDEN and agreeing != IMPOSSIBLE and traits[antecedents[link]].sure_of_gender:
                scores[link] += log_sum(agreeing, clashing) - agreeing
