# Changes the links' scores, so that the program keeps no candidate for the sake of a link that is ruled out.
from libc.stdint cimport int32_t

from ..base.doc cimport NONE
from ..base.log_odds cimport IMPOSSIBLE, ONE, log_sum
from ..base.vector cimport vector
from ..mentions.candidates cimport (
    FORM_HE, FORM_I, FORM_SHE, FORM_THEY, FORM_WE, NUMBER_SINGULAR, Links, Traits, persons_differ,
)
from ..text.lexicon cimport GENDER_FEMALE, GENDER_MALE


cdef enum:
    FORBIDDEN = -100 * ONE
    SETTLED = 4 * ONE  # the lead of a link that grammar leaves no doubt of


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


cdef inline void enforce(
    const vector[Traits]& traits, const int32_t* subjects, Links links, int32_t* scores
) noexcept nogil:
    """What the rules of binding and of speakers have found."""
    cdef int32_t anaphor, link, antecedent, best
    for anaphor in range(<int32_t>traits.size()):
        best = 0
        for link in range(links.bounds[anaphor], links.bounds[anaphor + 1] if subjects[anaphor] != NONE else 0):
            best = max(best, scores[link])
        for link in range(links.bounds[anaphor], links.bounds[anaphor + 1]):
            antecedent = links.antecedents[link]
            if antecedent + 1 == traits[anaphor].apart_from or are_apart(&traits[antecedent], &traits[anaphor]):
                scores[link] = FORBIDDEN
            elif antecedent == subjects[anaphor]:
                scores[link] = best + SETTLED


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


cdef inline void match_genders(const vector[Traits]& traits, Links links, int32_t* scores) noexcept nogil:
    """A "he" or "she" still points back, so the odds of its clashing links pass to those that surely agree."""
    cdef int32_t anaphor, link, agreeing, clashing
    cdef const Traits* earlier
    for anaphor in range(<int32_t>traits.size()):
        if not traits[anaphor].sure_of_gender:
            continue
        agreeing = clashing = IMPOSSIBLE
        for link in range(links.bounds[anaphor], links.bounds[anaphor + 1]):
            earlier = &traits[links.antecedents[link]]
            if earlier.sure_of_gender and earlier.gender != traits[anaphor].gender:
                clashing, scores[link] = log_sum(clashing, scores[link]), FORBIDDEN
            elif earlier.sure_of_gender and scores[link] != FORBIDDEN:
                agreeing = log_sum(agreeing, scores[link])
        if traits[anaphor].form in (FORM_HE, FORM_SHE) and agreeing != IMPOSSIBLE:
            for link in range(links.bounds[anaphor], links.bounds[anaphor + 1]):
                if scores[link] != FORBIDDEN and traits[links.antecedents[link]].sure_of_gender:
                    scores[link] += log_sum(agreeing, clashing) - agreeing
