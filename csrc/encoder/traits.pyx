"""Describes the encoder's candidates from their tokens, tags and types, with no tree."""
cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memset

from ..base.doc cimport ALL_CAPS, CAPITALISED, HAS_DIGIT, HAS_LETTER, NONE, SPACE_BEFORE, Token, fold
from ..base.hashing cimport combine
from ..base.symbols cimport (
    DEP_FLAT, TAG_CC, TAG_CD, TAG_DT, TAG_IN, TAG_JJ, TAG_NNPS, TAG_NNS, TAG_POS, TAG_PRP, TAG_PRP_POSSESSIVE, TAG_TO,
    TAG_VBD, TAG_VBZ, is_noun, is_proper_noun, is_punctuation, is_verb,
)
from ..mentions.agreement cimport COMMON_FIRST_NAME, ONE_SEX, classify_pronoun, counted_gender
from ..mentions.candidates cimport (
    FORM_BARE_PLURAL, FORM_BARE_SINGULAR, FORM_COORDINATION, FORM_DEFINITE, FORM_DEMONSTRATIVE, FORM_I, FORM_INDEFINITE,
    FORM_NAME, FORM_NUMBER, FORM_OTHER, FORM_OTHER_PRONOUN, FORM_POSSESSED, FORM_QUANTIFIED, FORM_THESE, FORM_THEY,
    FORM_VERB, FORM_WE, FORM_YOU, KIND_NAME, KIND_NOMINAL, KIND_PRONOUN, NUMBER_PLURAL, NUMBER_SINGULAR, NUMBER_UNKNOWN,
    ROLE_MODIFIER, ROLE_SUBJECT, Appearance, Traits, qualifier_of, remember, role_by_label,
)
from ..mentions.phrases cimport MAX_KEY_TOKENS, as_key
from ..text.lexicon cimport (
    CLASS_ABSTRACT, CLASS_ORGANISATION, CLASS_PERSON, CLASS_QUANTITY, CLASS_UNKNOWN, FULL_SHARE, GENDER_FEMALE,
    GENDER_MALE, GENDER_NEUTER, Lexeme,
)
from ..text.phrasing cimport is_among
from ..text.tagged cimport opens_commonly, sex_of_name
from ..text.words cimport (
    WORD_A, WORD_COMPANY, WORD_I, WORD_OTHER_PRONOUN, WORD_THE, WORD_THESE, WORD_THIS, WORD_TITLE, classify_word,
    is_personal_pronoun,
)
from .pairs cimport lemma_of
from .states cimport States


cdef enum:
    MAX_NAME_TOKENS = 8
    LONGEST_LETTERS = 5  # characters of "FRSE" or "Ph.D."


cdef inline int word_at(States states, int32_t token) noexcept nogil:
    return classify_word(states.doc.tokens[token].norm).word


cdef int form_of(States states, int32_t anchor, Span extent) noexcept nogil:
    cdef int tag = states.text.tags[anchor], word = word_at(states, anchor)
    cdef bint is_pronoun = tag == TAG_PRP or tag == TAG_PRP_POSSESSIVE
    cdef int32_t token
    if tag == TAG_CC:
        return FORM_COORDINATION
    if is_proper_noun(tag):
        return FORM_NAME
    if WORD_I <= word <= WORD_OTHER_PRONOUN:
        if is_pronoun if is_personal_pronoun(word) else extent.start == anchor and tag != TAG_CD:
            return FORM_I + word - WORD_I
    if is_pronoun:
        return FORM_OTHER_PRONOUN
    if is_verb(tag):
        return FORM_VERB
    for token in range(extent.start, anchor):
        if states.text.tags[token] == TAG_POS or states.text.tags[token] == TAG_PRP_POSSESSIVE:
            return FORM_POSSESSED
    if states.text.tags[extent.start] == TAG_DT:
        word = word_at(states, extent.start)
        if word == WORD_THIS or word == WORD_THESE:
            return FORM_DEMONSTRATIVE
        return FORM_DEFINITE if word == WORD_THE else FORM_INDEFINITE if word == WORD_A else FORM_QUANTIFIED
    if is_noun(tag):
        return FORM_BARE_PLURAL if tag == TAG_NNS else FORM_BARE_SINGULAR
    return FORM_NUMBER if tag == TAG_CD else FORM_OTHER


cdef inline bint is_joint(States states, int32_t token) noexcept nogil:
    """Whether it is the hyphen of a name such as Jean-Luc."""
    cdef const Token* hyphen = &states.doc.tokens[token]
    if (hyphen.flags | hyphen[1].flags) & SPACE_BEFORE or not (hyphen - 1).flags & hyphen[1].flags & CAPITALISED:
        return False
    return hyphen.end - hyphen.start == 1 and fold(states.doc.character(hyphen.start)) == c"-"


cdef Span name_ending_at(States states, int32_t last, int32_t earliest) noexcept nogil:
    """The run of proper nouns, or else the token alone."""
    cdef int32_t token, start = last, limit = max(earliest, last + 1 - MAX_NAME_TOKENS)
    while start > limit and is_proper_noun(states.text.tags[last]):
        if start - 1 > limit and is_joint(states, start - 1):
            start -= 2
        elif is_proper_noun(states.text.tags[start - 1]):
            start -= 1
        else:
            break
    if start > earliest and states.text.tags[start - 1] in (TAG_IN, TAG_TO):  # "the envoy to Peru Ann Lee"
        for token in range(start + 1, last):
            if sex_of_name(states.lexeme(token)) and not is_joint(states, token - 1):
                return Span(token, last + 1)
    return Span(start, last + 1)


cdef bint is_letters_after(States states, int32_t token) noexcept nogil:
    """Such as "MD" or "Jr."."""
    cdef const Token* own = &states.doc.tokens[token]
    if (own - 1).flags & ALL_CAPS or own.end - own.start > LONGEST_LETTERS:
        return False
    return own.flags & ALL_CAPS or is_among(states.doc, token, "jr jr. sr sr. phd ph.d. esq esq. ")


cdef Span first_conjunct(States states, int32_t start, int32_t conjunction) noexcept nogil:
    """Its head is taken to end the first run of nouns that is no possessor."""
    cdef int32_t token
    cdef int following
    for token in range(start, conjunction):
        following = states.text.tags[token + 1]
        if states.text.tags[token] == TAG_PRP or is_noun(states.text.tags[token]) and following != TAG_POS:
            if not is_noun(following):
                return name_ending_at(states, token, start)
    return Span(max(start, conjunction - 1), max(start + 1, conjunction))


cdef uint32_t words_key(States states, int32_t start, int32_t end) noexcept nogil:
    cdef uint64_t state = 0
    cdef int32_t index
    cdef int tag
    for index in range(start, min(end, start + MAX_KEY_TOKENS)):
        tag = states.text.tags[index]
        if not (is_punctuation(tag) or tag == TAG_POS or (tag == TAG_DT and index + 1 < end)):
            state = combine(state, states.doc.tokens[index].norm)
    return as_key(state)


cdef void read_name(States states, Traits* mention) noexcept nogil:
    cdef const Token* tokens = states.doc.tokens
    cdef const Lexeme* lexeme
    cdef int32_t index, end = mention.head.end
    cdef uint64_t word = 0, initials = 0
    cdef bint is_part
    while end - mention.head.start > 1 and word_at(states, end - 1) == WORD_COMPANY:
        end, mention.noun_class = end - 1, CLASS_ORGANISATION
    if end - mention.head.start > 2 and mention.noun_class == CLASS_PERSON and is_letters_after(states, end - 1):
        end -= 1
        if is_among(states.doc, end, "jr jr. sr sr. ii iii iv "):
            initials = tokens[end].prefix
    for index in range(mention.head.start, end):
        lexeme = states.lexeme(index)
        if word_at(states, index) == WORD_TITLE and index + 1 < end and not mention.name_words.count:
            mention.title, mention.courtesy = <uint32_t>tokens[index].norm, classify_word(tokens[index].norm).courtesy
            if lexeme.noun_gender in (GENDER_MALE, GENDER_FEMALE) and mention.noun_class == CLASS_PERSON:
                mention.gender, mention.sure_of_gender = lexeme.noun_gender, True
        elif tokens[index].flags & (HAS_LETTER | HAS_DIGIT):
            is_part = index > mention.head.start and is_joint(states, index - 1)
            word = combine(word, tokens[index].norm) >> 32 if is_part else tokens[index].norm
            if index + 2 < end and is_joint(states, index + 1):
                continue
            lexeme = states.lexeme(index - 2 * is_part)
            if not mention.name_words.count and lexeme.name_frequency and mention.noun_class == CLASS_PERSON:
                read_first_name(mention, lexeme, <uint32_t>word, index + 1 < end)
            elif mention.name_words.count and index + 1 < end and tokens[index].end - tokens[index].start <= 2:
                initials = combine(initials, states.doc.character(tokens[index].start))
            remember(&mention.name_words, <uint32_t>word)
    mention.lemma, mention.full_name = <uint32_t>(word or tokens[end - 1].norm), states.lexeme(end - 1).full_name
    mention.initials = as_key(combine(1, initials)) if initials else 0


cdef void read_first_name(Traits* mention, const Lexeme* name, uint32_t key, bint has_surname) noexcept nogil:
    if has_surname:
        mention.first_name = key
    if not mention.sure_of_gender and (has_surname or not mention.title):
        mention.gender = GENDER_FEMALE if name.name_female_share > FULL_SHARE // 2 else GENDER_MALE
        mention.sure_of_gender = (
            name.name_frequency >= COMMON_FIRST_NAME and not ONE_SEX <= name.name_female_share <= FULL_SHARE - ONE_SEX
            and (has_surname or counted_gender(name) == mention.gender)
        )


cdef void read_nominal(States states, Traits* mention) noexcept nogil:
    cdef int32_t anchor = mention.head.anchor
    cdef const Lexeme* lexeme = states.lexeme(anchor)
    if is_among(states.doc, anchor, "percent % cent ") and states.text.tag(anchor - 1) != TAG_DT:
        mention.noun_class = CLASS_QUANTITY  # GUM has no quantities
    elif mention.noun_class == CLASS_ABSTRACT and (mention.form == FORM_NUMBER or lexeme.noun_class == CLASS_QUANTITY):
        if not is_proper_noun(states.text.tag(anchor - 1)):  # "Figure 2"
            mention.noun_class = CLASS_QUANTITY
    elif mention.noun_class == CLASS_PERSON and lexeme.noun_gender in (GENDER_MALE, GENDER_FEMALE):
        mention.gender, mention.sure_of_gender = lexeme.noun_gender, mention.number == NUMBER_SINGULAR
    if anchor > mention.start and (states.text.tags[anchor - 1] == TAG_JJ or is_noun(states.text.tags[anchor - 1])):
        mention.contrast = qualifier_of(states.doc.tokens[anchor - 1].lexeme, states.lexeme(anchor - 1))


cdef void take_hinted_gender(States states, Traits* mention) noexcept nogil:
    cdef int32_t index
    for index in range(mention.head.start, mention.head.end):
        if states.hinted_genders[index]:
            mention.gender, mention.sure_of_gender = states.hinted_genders[index], True
            if mention.gender != GENDER_NEUTER:
                mention.number, mention.noun_class = NUMBER_SINGULAR, CLASS_PERSON
            elif mention.noun_class == CLASS_PERSON:
                mention.noun_class = CLASS_UNKNOWN
            return


cdef Span read_phrase(States states, Traits* mention) noexcept nogil:
    """It has its anchor, extent and class. This returns the head to show."""
    cdef int32_t anchor = mention.head.anchor
    cdef Span head = name_ending_at(states, anchor, mention.start)
    cdef int form = form_of(states, anchor, Span(mention.start, mention.end)), tag = states.text.tags[anchor]
    mention.head.start, mention.head.end, mention.form = head.start, head.end, form
    mention.kind = KIND_PRONOUN if form < FORM_NAME else KIND_NAME if form == FORM_NAME else KIND_NOMINAL
    if form in (FORM_WE, FORM_THEY, FORM_THESE, FORM_COORDINATION) or tag in (TAG_NNS, TAG_NNPS):
        mention.number = NUMBER_PLURAL
    else:
        mention.number = NUMBER_UNKNOWN if form in (FORM_YOU, FORM_OTHER_PRONOUN, FORM_NUMBER) else NUMBER_SINGULAR
    mention.lemma, mention.name_key = lemma_of(states, anchor), words_key(states, head.start, head.end)
    mention.core_key = words_key(states, mention.start, head.end)
    mention.extent_key = words_key(states, mention.start, mention.end)
    if mention.kind == KIND_PRONOUN:
        classify_pronoun(mention)
    elif mention.kind == KIND_NAME:
        read_name(states, mention)
        mention.is_bare_name = mention.extent_key == mention.name_key
    elif form == FORM_COORDINATION:
        mention.lemma = mention.name_key = mention.core_key = mention.extent_key
        head = first_conjunct(states, mention.start, anchor)
    else:
        read_nominal(states, mention)
    if mention.kind != KIND_PRONOUN and not states.hinted_genders.empty():
        take_hinted_gender(states, mention)
    mention.root = head.end - 1
    return head


cdef int role_of(States states, Span head) noexcept nogil:
    """The later words of a person's name hang from its first."""
    cdef int32_t token = head.end - 1
    cdef int relation = states.relation(token)
    while relation == DEP_FLAT and token > head.start:
        token -= 1
        relation = states.relation(token)
    cdef int role = role_by_label(relation)
    if role == ROLE_MODIFIER and head.end < states.doc.n_tokens and states.text.tags[head.end] in (TAG_VBD, TAG_VBZ):
        return ROLE_SUBJECT  # no noun follows for it to modify
    return role


@cython.final
cdef class TokenCandidates(Candidates):
    def __cinit__(self, TokenHeads heads not None):
        self.heads, self.doc, self.text = heads, heads.states.doc, heads.states.text

    cdef int describe(self) except -1 nogil:
        cdef int32_t index
        self.heads.widen(self.extents)
        self.count = self.extents.size()
        self.traits.resize(self.count)
        self.shown_heads.resize(self.count)
        for index in range(self.count):
            self.describe_one(index)
        return 0

    cdef void describe_one(self, int32_t index) noexcept nogil:
        cdef Traits* mention = &self.traits[index]
        memset(mention, 0, sizeof(Traits))
        mention.head, mention.same_as = self.heads.heads[index], NONE
        mention.noun_class = self.text.classes[mention.head.anchor]
        mention.start, mention.end = self.extents[index].tokens.start, self.extents[index].tokens.end
        mention.sentence = self.doc.tokens[mention.head.anchor].sentence
        mention.speaker = self.doc.tokens[mention.head.anchor].speaker
        self.shown_heads[index] = read_phrase(self.heads.states, mention)
        mention.role = role_of(self.heads.states, self.shown_heads[index])

    def described(self):
        cdef Described described = Described(self)
        self.show(described)
        return described

    cdef int show(self, Described described) except -1 nogil:
        """The links were scored with these extents, so the clusters change none."""
        cdef Appearance* appearance
        cdef int32_t index, anchor, speaker
        cdef size_t speech = 0
        described.appearances.resize(self.count)
        for index in range(self.count):
            anchor, appearance = self.traits[index].head.anchor, &described.appearances[index]
            appearance[0] = Appearance(
                self.extents[index].tokens, self.shown_heads[index], self.extents[index].margin,
                opens_commonly(self.text, self.extents[index].tokens), NONE, Span(0, 0),
            )
            while speech < self.speeches.size() and self.speeches[speech].tokens.end <= anchor:
                speech += 1
            if speech < self.speeches.size() and self.speeches[speech].tokens.start <= anchor:
                speaker = self.speeches[speech].speaker
                if speaker != NONE:
                    appearance.quoted_by, appearance.speaker = self.traits[speaker].root, self.shown_heads[speaker]
                    if self.traits[speaker].kind == KIND_NOMINAL:
                        appearance.speaker.start = self.traits[speaker].start
        return 0
