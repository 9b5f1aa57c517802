"""Describes the encoder's candidates from their tokens, tags and types, with no tree."""
cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.doc cimport HAS_DIGIT, HAS_LETTER, NONE, NO_SPEAKER, Token
from ..base.hashing cimport combine
from ..base.lastseen cimport LastSeen, reserve, see
from ..base.symbols cimport (
    TAG_CC, TAG_CD, TAG_DT, TAG_JJ, TAG_NNPS, TAG_NNS, TAG_POS, TAG_PRP, TAG_PRP_POSSESSIVE, is_noun, is_proper_noun,
    is_punctuation, is_verb,
)
from ..mentions.agreement cimport COMMON_FIRST_NAME, ONE_SEX, classify_pronoun, counted_gender
from ..mentions.candidates cimport (
    FIRST_QUOTED_SPEAKER, FORM_BARE_PLURAL, FORM_BARE_SINGULAR, FORM_COORDINATION, FORM_DEFINITE, FORM_DEMONSTRATIVE,
    FORM_I, FORM_INDEFINITE, FORM_NAME, FORM_NUMBER, FORM_OTHER, FORM_OTHER_PRONOUN, FORM_POSSESSED, FORM_QUANTIFIED,
    FORM_THESE, FORM_THEY, FORM_VERB, FORM_WE, FORM_YOU, KIND_NAME, KIND_NOMINAL, KIND_PRONOUN, NARRATOR,
    NUMBER_PLURAL, NUMBER_SINGULAR, NUMBER_UNKNOWN, ROLE_OTHER, Appearance, Described, Traits, qualifier_of, remember,
)
from ..mentions.phrases cimport MAX_KEY_TOKENS, as_key
from ..neural.layers cimport Processor, sum_rows
from ..neural.neural cimport PANEL
from ..text.lexicon cimport (
    CLASS_ABSTRACT, CLASS_ANIMAL, CLASS_DATE, CLASS_EVENT, CLASS_GROUP, CLASS_OBJECT, CLASS_ORGANISATION,
    CLASS_PERSON, CLASS_PLACE, CLASS_QUANTITY, CLASS_UNKNOWN, COMMON_WORD, FULL_SHARE, GENDER_FEMALE, GENDER_MALE,
    GENDER_NEUTER, Lexeme,
)
from ..text.words cimport (
    WORD_A, WORD_COMPANY, WORD_I, WORD_OTHER_PRONOUN, WORD_THE, WORD_THESE, WORD_THIS, WORD_TITLE, classify_word,
    is_personal_pronoun,
)
from .pairs cimport lemma_of
from .reporters cimport find_reporters
from .states cimport BLOCK, STATE_UNITS, States


cdef enum:
    MAX_NAME_TOKENS = 8
    N_TYPES = 10

# By encoder_settings.GUM_TYPES.
cdef uint8_t[N_TYPES] CLASS_OF_TYPE = [
    CLASS_PERSON, CLASS_PLACE, CLASS_ORGANISATION, CLASS_OBJECT, CLASS_EVENT, CLASS_DATE, CLASS_OBJECT, CLASS_ANIMAL,
    CLASS_OBJECT, CLASS_ABSTRACT,
]


cdef inline int word_at(States states, int32_t token) noexcept nogil:
    return classify_word(states.doc.tokens[token].norm).word


cdef int form_of(States states, int32_t anchor, Span extent) noexcept nogil:
    cdef int tag = states.tags[anchor], word = word_at(states, anchor)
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
        if states.tags[token] == TAG_POS or states.tags[token] == TAG_PRP_POSSESSIVE:
            return FORM_POSSESSED
    if states.tags[extent.start] == TAG_DT:
        word = word_at(states, extent.start)
        if word == WORD_THIS or word == WORD_THESE:
            return FORM_DEMONSTRATIVE
        return FORM_DEFINITE if word == WORD_THE else FORM_INDEFINITE if word == WORD_A else FORM_QUANTIFIED
    if is_noun(tag):
        return FORM_BARE_PLURAL if tag == TAG_NNS else FORM_BARE_SINGULAR
    return FORM_NUMBER if tag == TAG_CD else FORM_OTHER


cdef Span name_ending_at(States states, int32_t last, int32_t earliest) noexcept nogil:
    """The run of proper nouns, or else the token alone."""
    cdef int32_t start = last
    earliest = max(earliest, last + 1 - MAX_NAME_TOKENS)
    while start > earliest and is_proper_noun(states.tags[start]) and is_proper_noun(states.tags[start - 1]):
        start -= 1
    return Span(start, last + 1)


cdef Span first_conjunct(States states, int32_t start, int32_t conjunction) noexcept nogil:
    """Its head is taken to end the first run of nouns that is no possessor."""
    cdef int32_t token
    cdef int following
    for token in range(start, conjunction):
        following = states.tags[token + 1]
        if states.tags[token] == TAG_PRP or is_noun(states.tags[token]) and following != TAG_POS:
            if not is_noun(following):
                return name_ending_at(states, token, start)
    return Span(max(start, conjunction - 1), max(start + 1, conjunction))


cdef uint32_t words_key(States states, int32_t start, int32_t end) noexcept nogil:
    cdef uint64_t state = 0
    cdef int32_t index
    cdef int tag
    for index in range(start, min(end, start + MAX_KEY_TOKENS)):
        tag = states.tags[index]
        if not (is_punctuation(tag) or tag == TAG_POS or (tag == TAG_DT and index + 1 < end)):
            state = combine(state, states.doc.tokens[index].norm)
    return as_key(state)


cdef void read_name(States states, Traits* mention) noexcept nogil:
    cdef const Token* tokens = states.doc.tokens
    cdef const Lexeme* lexeme
    cdef int32_t index, end = mention.head.end
    while end - mention.head.start > 1 and word_at(states, end - 1) == WORD_COMPANY:
        end, mention.noun_class = end - 1, CLASS_ORGANISATION
    for index in range(mention.head.start, end):
        lexeme = states.lexeme(index)
        if word_at(states, index) == WORD_TITLE and index + 1 < end and not mention.name_words.count:
            mention.title, mention.courtesy = <uint32_t>tokens[index].norm, classify_word(tokens[index].norm).courtesy
            if lexeme.noun_gender in (GENDER_MALE, GENDER_FEMALE) and mention.noun_class == CLASS_PERSON:
                mention.gender, mention.sure_of_gender = lexeme.noun_gender, True
        elif tokens[index].flags & (HAS_LETTER | HAS_DIGIT):
            if not mention.name_words.count and lexeme.name_frequency and mention.noun_class == CLASS_PERSON:
                read_first_name(mention, lexeme, <uint32_t>tokens[index].norm, index + 1 < end)
            remember(&mention.name_words, <uint32_t>tokens[index].norm)
    mention.lemma, mention.full_name = <uint32_t>tokens[end - 1].norm, states.lexeme(end - 1).full_name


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
    # GUM has neither groups nor quantities.
    if mention.noun_class == CLASS_PERSON and lexeme.noun_class == CLASS_GROUP:
        mention.noun_class = CLASS_GROUP
    elif mention.noun_class == CLASS_ABSTRACT and (mention.form == FORM_NUMBER or lexeme.noun_class == CLASS_QUANTITY):
        mention.noun_class = CLASS_QUANTITY
    elif mention.noun_class == CLASS_PERSON and lexeme.noun_gender in (GENDER_MALE, GENDER_FEMALE):
        mention.gender, mention.sure_of_gender = lexeme.noun_gender, mention.number == NUMBER_SINGULAR
    if anchor > mention.start and (states.tags[anchor - 1] == TAG_JJ or is_noun(states.tags[anchor - 1])):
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
    cdef int form = form_of(states, anchor, Span(mention.start, mention.end)), tag = states.tags[anchor]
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


cdef void read_classes(States states, vector[Traits]& traits) noexcept nogil:
    cdef Processor* processor = &states.encoder.processor
    cdef uint8_t inputs[BLOCK * STATE_UNITS]
    cdef int32_t sums[BLOCK * N_TYPES * 2]  # a row is a whole panel
    cdef int32_t row, size, first = 0, count = traits.size()
    while first < count:
        size = min(<int>BLOCK, count - first)
        for row in range(size):
            memcpy(inputs + row * STATE_UNITS, states.state(traits[first + row].head.anchor), STATE_UNITS)
        sum_rows(&processor.kernels, &states.encoder.typer, inputs, STATE_UNITS, size, sums)
        for row in range(size):
            processor.kernels.rescale(sums + row * PANEL, states.encoder.typer.multipliers.data(), PANEL)
            traits[first + row].noun_class = CLASS_OF_TYPE[processor.kernels.best_index(sums + row * PANEL, 0, N_TYPES)]
        first += size


cdef int agree_on_people(States states, vector[Traits]& traits) except -1 nogil:
    """A name that is a person's in most places is a person's in all, so that the rules for people hold it together."""
    cdef LastSeen names
    cdef vector[int32_t] firsts, votes  # each name's first candidate, and there its lead as a person
    cdef int32_t index, last, count = traits.size()
    cdef Span head
    reserve(&names, count)
    firsts.resize(count, NONE)
    votes.resize(count, 0)
    for index in range(count):
        head = name_ending_at(states, traits[index].head.anchor, traits[index].start)
        if is_proper_noun(states.tags[head.start]):
            last = see(&names, words_key(states, head.start, head.end), index)
            firsts[index] = index if last == NONE else firsts[last]
            votes[firsts[index]] += 1 if traits[index].noun_class == CLASS_PERSON else -1
    for index in range(count):
        if firsts[index] != NONE and votes[firsts[index]] > 0:
            traits[index].noun_class = CLASS_PERSON
    return 0


cdef int32_t speaker_of(States states, int32_t token, int32_t reporter, int32_t narrator) noexcept nogil:
    cdef int32_t own = narrator if states.doc.tokens[token].speaker == NO_SPEAKER else states.doc.tokens[token].speaker
    if not states.quotations[token]:
        return own
    if reporter == NONE:
        return NO_SPEAKER
    if own != NO_SPEAKER and word_at(states, reporter) == WORD_I:
        return own
    return FIRST_QUOTED_SPEAKER | <uint32_t>states.doc.tokens[reporter].norm % FIRST_QUOTED_SPEAKER


cdef int read_speakers(TokenCandidates candidates, States states) except -1 nogil:
    cdef int32_t narrator = <int32_t>NARRATOR if find_reporters(states, candidates.reporters) else <int32_t>NO_SPEAKER
    cdef vector[int32_t] speakers  # the candidate that each token heads, if that can speak
    cdef int32_t index, subject
    cdef Traits* mention
    speakers.resize(states.doc.n_tokens if candidates.reporters.size() > 1 else 0, NONE)
    for index in range(candidates.count if speakers.size() else 0):
        mention = &candidates.traits[index]
        if mention.number == NUMBER_SINGULAR and mention.noun_class in (CLASS_PERSON, CLASS_ANIMAL):
            speakers[mention.head.anchor] = index
    for index in range(candidates.count):
        mention = &candidates.traits[index]
        subject = candidates.reporters[states.quotations[mention.head.anchor]].head
        mention.speaker = speaker_of(states, mention.head.anchor, subject, narrator)
        mention.reporter = speakers[subject] if mention.form == FORM_I and subject != NONE else <int32_t>NONE
    return 0


cdef bint is_common_word(States states, int32_t index) noexcept nogil:
    cdef int tag = states.tags[index]
    return not is_proper_noun(tag) and (not (is_noun(tag) or tag == TAG_JJ) or states.lexeme(index).flags & COMMON_WORD)


@cython.final
cdef class TokenCandidates(Candidates):
    def __cinit__(self, TokenHeads heads not None):
        self.heads, self.doc = heads, heads.states.doc

    cdef int describe(self) except -1 nogil:
        cdef int32_t index, count
        cdef Traits* mention
        self.heads.widen(self.extents)
        count = self.extents.size()
        self.traits.resize(count)
        self.shown_heads.resize(count)
        self.count = count
        for index in range(count):
            mention = &self.traits[index]
            memset(mention, 0, sizeof(Traits))
            mention.head, mention.role = self.heads.heads[index], ROLE_OTHER
            mention.start, mention.end = self.extents[index].tokens.start, self.extents[index].tokens.end
            mention.sentence = self.doc.tokens[mention.head.anchor].sentence
        read_classes(self.heads.states, self.traits)
        agree_on_people(self.heads.states, self.traits)
        for index in range(count):
            self.shown_heads[index] = read_phrase(self.heads.states, &self.traits[index])
        return read_speakers(self, self.heads.states)

    def described(self):
        """The links were scored with these extents, so the clusters change none."""
        cdef Described described = Described(self)
        cdef States states = self.heads.states
        cdef Reporter reporter
        cdef int32_t index
        for index in range(self.count):
            reporter = self.reporters[states.quotations[self.traits[index].head.anchor]]
            described.appearances[index] = Appearance(
                self.extents[index].tokens, self.shown_heads[index], self.extents[index].margin,
                is_common_word(states, self.traits[index].start), reporter.head, reporter.words,
            )
        return described
