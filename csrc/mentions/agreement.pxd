# A mention's number, gender and semantic class, from its own words.
from libc.stdint cimport int32_t

from ..base.doc cimport ALL_CAPS
from ..base.symbols cimport DEP_NMOD_DESC, TAG_NNPS, TAG_NNS, is_noun
from ..text.analysis cimport Analysis
from ..text.lexicon cimport (
    CLASS_DATE, CLASS_EVENT, CLASS_ORGANISATION, CLASS_PERSON, CLASS_QUANTITY, CLASS_UNKNOWN, COMMON_WORD, FULL_SHARE,
    GENDER_FEMALE, GENDER_MALE, GENDER_NEUTER, GENDER_UNKNOWN, Lexeme,
)
from ..text.words cimport WORD_COMPANY, WORD_TITLE
from .candidates cimport (
    FORM_COORDINATION, FORM_HE, FORM_I, FORM_IT, FORM_NUMBER, FORM_SHE, FORM_THESE, FORM_THEY, FORM_THIS, FORM_VERB,
    FORM_WE, FORM_YOU, KIND_NAME, KIND_PRONOUN, NUMBER_PLURAL, NUMBER_SINGULAR, NUMBER_UNKNOWN, Traits,
)
from .mentions cimport Mention


cdef enum:
    COMMON_FIRST_NAME = 12  # Lexeme.name_frequency: thousands of people have it
    ONE_SEX = FULL_SHARE // 16  # a first name with a smaller share of the other sex settles the gender
    YEAR_DIGITS = 4


cdef inline int number_of(Analysis analysis, const Mention* mention) noexcept nogil:
    cdef int tag = analysis.tokens[mention.word].tag
    if mention.form in (FORM_WE, FORM_THEY, FORM_THESE, FORM_COORDINATION) or tag in (TAG_NNS, TAG_NNPS):
        return NUMBER_PLURAL
    if mention.form in (FORM_I, FORM_HE, FORM_SHE, FORM_IT, FORM_THIS, FORM_VERB) or is_noun(tag):
        return NUMBER_SINGULAR
    return NUMBER_UNKNOWN


cdef inline int counted_gender(const Lexeme* lexeme) noexcept nogil:
    """The gender of the pronouns that usually follow the word, if one stands out."""
    cdef int male = lexeme.male_share, female = lexeme.female_share, neuter = lexeme.neuter_share
    if male > 2 * female and male > 2 * neuter:
        return GENDER_MALE
    if female > 2 * male and female > 2 * neuter:
        return GENDER_FEMALE
    return GENDER_NEUTER if neuter > male + female else GENDER_UNKNOWN


cdef inline void classify_pronoun(Traits* mention) noexcept nogil:
    if mention.form in (FORM_I, FORM_WE, FORM_YOU, FORM_HE, FORM_SHE):
        mention.noun_class = CLASS_PERSON
    if mention.form == FORM_HE:
        mention.gender = GENDER_MALE
    elif mention.form == FORM_SHE:
        mention.gender = GENDER_FEMALE
    elif mention.form == FORM_IT:
        mention.gender = GENDER_NEUTER
    mention.sure_of_gender = mention.gender != GENDER_UNKNOWN


cdef inline bint has_first_name(Analysis analysis, const Mention* mention, const Lexeme* first) noexcept nogil:
    if not first.name_frequency or analysis.tokens[mention.word].flags & ALL_CAPS and not mention.first_name:
        return False
    if mention.tagged_class:
        return mention.tagged_class == CLASS_PERSON
    if first.name_frequency < COMMON_FIRST_NAME or analysis.nodes[mention.root].determiner >= 0:
        return False
    return first.male_share + first.female_share >= first.neuter_share


cdef inline void classify_name(Analysis analysis, Mention* mention) noexcept nogil:
    cdef int32_t start = mention.head.start
    cdef const Lexeme* last = mention.lexeme
    cdef const Lexeme* first
    cdef int titled_gender = GENDER_UNKNOWN
    if mention.title and analysis.nodes[start - 1].word == WORD_TITLE:
        start -= 1
    while start < mention.word and (
        analysis.nodes[start].word == WORD_TITLE or analysis.tokens[start].label == DEP_NMOD_DESC
    ):
        if analysis.nodes[start].word == WORD_TITLE:
            titled_gender = titled_gender or analysis.nodes[start].lexeme.noun_gender
        start += 1
    first = analysis.nodes[start].lexeme
    if analysis.nodes[mention.head.end - 1].word == WORD_COMPANY:
        mention.noun_class, mention.gender = CLASS_ORGANISATION, GENDER_NEUTER
    elif titled_gender in (GENDER_MALE, GENDER_FEMALE):
        mention.noun_class, mention.gender, mention.sure_of_gender = CLASS_PERSON, titled_gender, True
    elif has_first_name(analysis, mention, first) and not (mention.title and start == mention.word):
        mention.noun_class = CLASS_PERSON
        mention.gender = GENDER_FEMALE if first.name_female_share > FULL_SHARE // 2 else GENDER_MALE
        mention.sure_of_gender = (
            first.name_frequency >= COMMON_FIRST_NAME
            and not ONE_SEX <= first.name_female_share <= FULL_SHARE - ONE_SEX
            and (start < mention.word or counted_gender(first) == mention.gender)
        )
    elif mention.title or mention.tagged_class == CLASS_PERSON:
        mention.noun_class = CLASS_PERSON
        if last.noun_gender != GENDER_NEUTER and start == mention.word:
            mention.gender = last.noun_gender
    else:
        mention.gender = last.noun_gender or counted_gender(last)
        if mention.tagged_class:
            mention.noun_class = mention.tagged_class
        elif start < mention.word and last.flags & COMMON_WORD:
            mention.noun_class = last.noun_class
        elif mention.gender in (GENDER_MALE, GENDER_FEMALE) and not last.name_class:
            mention.noun_class = CLASS_PERSON
        else:
            mention.noun_class = last.name_class or last.noun_class


cdef inline void take_hinted_gender(Analysis analysis, Mention* mention) noexcept nogil:
    cdef int32_t index
    for index in range(mention.head.start, mention.head.end):
        if analysis.nodes[index].hinted_gender:
            mention.gender, mention.sure_of_gender = analysis.nodes[index].hinted_gender, True
            if mention.gender != GENDER_NEUTER:
                mention.number = NUMBER_SINGULAR
                mention.noun_class = mention.tagged_class = CLASS_PERSON
            elif mention.noun_class == CLASS_PERSON:
                mention.noun_class = mention.tagged_class = CLASS_UNKNOWN
            return


cdef inline void classify(Analysis analysis, Mention* mention) noexcept nogil:
    mention.number = number_of(analysis, mention)
    if mention.kind == KIND_PRONOUN:
        classify_pronoun(mention)
    elif mention.kind == KIND_NAME:
        classify_name(analysis, mention)
    elif mention.form == FORM_VERB:
        mention.noun_class, mention.gender = CLASS_EVENT, GENDER_NEUTER
    elif mention.form == FORM_NUMBER:
        mention.noun_class = CLASS_QUANTITY
        if analysis.tokens[mention.word].end - analysis.tokens[mention.word].start == YEAR_DIGITS:
            mention.noun_class = CLASS_DATE
    else:
        mention.noun_class = mention.lexeme.noun_class
        if mention.lexeme.noun_gender in (GENDER_MALE, GENDER_FEMALE):
            mention.gender = mention.lexeme.noun_gender
            mention.sure_of_gender = mention.number == NUMBER_SINGULAR and mention.noun_class == CLASS_PERSON
        elif mention.noun_class != CLASS_PERSON and mention.noun_class != CLASS_UNKNOWN:
            mention.gender = GENDER_NEUTER
    if mention.kind != KIND_PRONOUN:
        take_hinted_gender(analysis, mention)
