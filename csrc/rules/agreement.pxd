# Changes the links' scores, so that the program keeps no candidate for the sake of a link that is ruled out.
from libc.stdint cimport int32_t

from ..base.log_odds cimport ONE
from ..base.vector cimport vector
from ..mentions.candidates cimport FORM_I, FORM_THEY, FORM_WE, NUMBER_SINGULAR, Links, Traits, persons_differ
from ..text.lexicon cimport GENDER_FEMALE, GENDER_MALE


cdef enum:
    FORBIDDEN = -100 * ONE


cdef inline bint is_one_person(const Traits* mention) noexcept nogil:
    return mention.sure_of_gender and mention.number == NUMBER_SINGULAR and (
        mention.gender == GENDER_MALE or mention.gender == GENDER_FEMALE
    )


cdef inline bint are_apart(const Traits* earlier, const Traits* later) noexcept nogil:
    return (
        earlier.party and later.party and earlier.party != later.party
        or earlier.side and later.side and earlier.side != later.side
        or later.party and earlier.shunned == later.party or earlier.party and later.shunned == earlier.party
        or earlier.utterance and earlier.utterance == later.utterance and persons_differ(earlier.form, later.form)
    )


cdef inline void enforce(const vector[Traits]& traits, Links links, int32_t* scores) noexcept nogil:
    """What the rules of speakers have found."""
    cdef int32_t anaphor, link, antecedent
    for anaphor in range(<int32_t>traits.size()):
        for link in range(links.bounds[anaphor], links.bounds[anaphor + 1]):
            antecedent = links.antecedents[link]
            if antecedent + 1 == traits[anaphor].apart_from or are_apart(&traits[antecedent], &traits[anaphor]):
                scores[link] = FORBIDDEN


cdef inline void match_numbers(const vector[Traits]& traits, Links links, int32_t* scores) noexcept nogil:
    """One man or woman is not "they", and "I" is not "we"."""
    cdef int32_t anaphor, link
    cdef const Traits* earlier
    cdef int form
    for anaphor in range(<int32_t>traits.size()):
        form = traits[anaphor].form
        for link in range(links.bounds[anaphor], links.bounds[anaphor + 1]):
            earlier = &traits[links.antecedents[link]]
            if form == FORM_THEY and is_one_person(earlier) or (
                form != earlier.form and form in (FORM_I, FORM_WE) and earlier.form in (FORM_I, FORM_WE)
            ):
                scores[link] = FORBIDDEN
