# The links that grammar rules out, or leaves no doubt of.
from libc.stdint cimport int32_t

from ..base.doc cimport ALL_CAPS, CAPITALISED, NONE, Token
from ..base.symbols cimport (
    TAG_CD, TAG_COLON, TAG_JJ, TAG_MD, TAG_OPEN_QUOTE, TAG_POS, TAG_PRP, TAG_PRP_POSSESSIVE, TAG_RB, TAG_VBD, TAG_VBG,
    TAG_VBN, TAG_VBP, TAG_VBZ, is_noun, is_verb,
)
from ..base.vector cimport vector
from ..mentions.candidates cimport (
    FORM_HE, FORM_IT, FORM_SHE, FORM_THEY, KIND_NAME, KIND_PRONOUN, NUMBER_SINGULAR, Links, Traits,
)
from ..text.lexicon cimport CLASS_PERSON
from ..text.phrasing cimport is_among, is_copula, is_object_pronoun
from ..text.tagged cimport Tagged
from ..text.words cimport classify_word
from .agreement cimport FORBIDDEN, is_one_person


cdef enum:
    LONGEST_VERB_GROUP = 4
    NESTED_REACH = 4  # candidates between a subject's head and its verb


cdef inline int32_t subject_end(Tagged text, int32_t pronoun) noexcept nogil:
    """If a finite verb group ends just before the pronoun, where that starts. Otherwise NONE."""
    cdef int32_t start = pronoun - 1
    if start < 1 or not is_verb(text.tags[start]) or is_copula(text.doc, start):
        return NONE
    while start > 1 and pronoun - start < LONGEST_VERB_GROUP and text.tags[start] not in (
        TAG_VBD, TAG_VBZ, TAG_VBP, TAG_MD
    ):
        start -= 1
        if not (is_verb(text.tags[start]) or text.tags[start] in (TAG_RB, TAG_MD)):
            return NONE
    if text.tags[start] not in (TAG_VBD, TAG_VBZ, TAG_VBP, TAG_MD):
        return NONE
    return start - (text.tags[start - 1] == TAG_RB)


cdef inline int32_t subject_of(Tagged text, const vector[Traits]& traits, int32_t index) noexcept nogil:
    """The subject of the verb whose object this pronoun is, where the tags leave no doubt."""
    cdef int32_t anchor = traits[index].head.anchor, end = subject_end(text, anchor), number, start
    cdef int following = text.tag(anchor + 1)
    if end == NONE or text.tags[anchor] != TAG_PRP or not is_object_pronoun(text.doc, anchor):
        return NONE
    if is_noun(following) and not text.doc.tokens[anchor + 1].flags & CAPITALISED:
        return NONE  # "her" may be a possessive, whatever its tag
    if following in (TAG_JJ, TAG_VBG, TAG_VBN, TAG_CD):
        return NONE
    for number in range(max(0, index - NESTED_REACH), index):
        start = traits[number].start
        if traits[number].end != end or traits[number].sentence != traits[index].sentence:
            continue
        if traits[number].kind == KIND_PRONOUN:
            return <int32_t>NONE if is_object_pronoun(text.doc, start) else number
        if text.opens_sentence(start) or text.tags[start - 1] in (TAG_COLON, TAG_OPEN_QUOTE):
            return number
    return NONE


cdef inline int32_t owner_of(
    Tagged text, const vector[Traits]& traits, int32_t index, const int32_t* best_links
) noexcept nogil:
    """In "Mrs. Lind sold her van", where that sentence introduces her. Of somebody known, "took her hand" is common."""
    cdef int32_t number, end = subject_end(text, traits[index].head.anchor)
    for number in range(max(0, index - NESTED_REACH), index):
        if traits[number].end == end and traits[number].kind == KIND_NAME and best_links[number] == NONE:
            if is_one_person(&traits[number]) and text.opens_sentence(traits[number].start):
                return number
    return NONE


cdef inline void bind_objects(Tagged text, vector[Traits]& traits, vector[int32_t]& subjects) noexcept nogil:
    """A plain object is not its subject. `subjects` gets that of each reflexive, which is."""
    cdef int32_t index, subject
    for index in range(<int32_t>traits.size()):
        if traits[index].form in (FORM_HE, FORM_SHE, FORM_THEY):
            subject = subject_of(text, traits, index)
            if classify_word(text.doc.tokens[traits[index].head.anchor].norm).reflexive:
                subjects[index] = subject
            elif subject != NONE:
                traits[index].apart_from = subject + 1


cdef inline void bind_owners(
    Tagged text, vector[Traits]& traits, const int32_t* best_links, vector[int32_t]& subjects
) noexcept nogil:
    cdef int32_t index
    for index in range(<int32_t>traits.size()):
        if traits[index].form in (FORM_HE, FORM_SHE) and text.tags[traits[index].head.anchor] == TAG_PRP_POSSESSIVE:
            subjects[index] = owner_of(text, traits, index, best_links)


cdef inline bint points_nowhere(Tagged text, const vector[Traits]& traits, int32_t index) noexcept nogil:
    """The "it" of "Was it the boy?", and the abbreviation "IT"."""
    cdef int32_t number, anchor = traits[index].head.anchor, start = anchor + 1
    cdef const Token* token = &text.doc.tokens[anchor]
    if not is_among(text.doc, anchor, "it "):
        return False
    if token.flags & ALL_CAPS:
        return (token[1].flags | token[2].flags | (token - 1).flags) & ALL_CAPS == 0
    if is_copula(text.doc, start):
        start += 1
    elif not is_copula(text.doc, anchor - 1):
        return False
    for number in range(index + 1, min(index + NESTED_REACH, <int32_t>traits.size())):
        if traits[number].start == start and text.tags[traits[number].end - 1] not in (TAG_POS, TAG_PRP_POSSESSIVE):
            return traits[number].noun_class == CLASS_PERSON and traits[number].number == NUMBER_SINGULAR
    return False


cdef inline void unlink_empty_it(Tagged text, vector[Traits]& traits, Links links, int32_t* scores) noexcept nogil:
    cdef int32_t index, link
    for index in range(<int32_t>traits.size()):
        if traits[index].form == FORM_IT and points_nowhere(text, traits, index):
            for link in range(links.bounds[index], links.bounds[index + 1]):
                if traits[links.antecedents[link]].name_key != traits[index].name_key:
                    scores[link] = FORBIDDEN
