# Speakers as entities: which mentions must be a certain speaker, and which cannot be.
from libc.stdint cimport int32_t, uint32_t

from ..base.doc cimport HAS_DIGIT, HAS_LETTER, NONE, Doc, Token
from ..base.lastseen cimport LastSeen, last_seen, reserve, see
from ..base.symbols cimport TAG_COMMA, TAG_HYPHEN, TAG_OPEN_BRACKET, TAG_POS, TAG_UH, is_noun, is_proper_noun
from ..base.vector cimport vector
from ..mentions.agreement cimport COMMON_FIRST_NAME
from ..mentions.candidates cimport KIND_NAME, Traits, WordSet, n_shared, remember
from ..text.lexicon cimport CLASS_PERSON, GENDER_FEMALE, GENDER_MALE, Lexeme
from ..text.phrasing cimport is_among, is_greeting, is_word
from ..text.tagged cimport Tagged, sex_of_name
from ..text.words cimport WORD_TITLE, classify_word


cdef enum:
    SHARED_WORD = 1 << 30  # in place of the speaker who has it

cdef struct Member:
    WordSet words
    int courtesy
    int gender
    bint is_personal  # whether the name is a person's, and not a role or a number

cdef cppclass Cast:
    vector[Member] members  # by speaker
    LastSeen owners  # of each word


cdef inline int read_cast(Cast* cast, Tagged text, Doc names) except -1 nogil:
    cdef int32_t index, owner
    cdef const Token* token
    cdef const Lexeme* lexeme
    cdef Member* member
    cdef Member blank
    blank.words.count = blank.courtesy = blank.gender = blank.is_personal = 0
    cast.members.assign(names.n_sentences, blank)
    reserve(&cast.owners, names.n_tokens)
    for index in range(names.n_tokens):
        token = &names.tokens[index]
        member, lexeme = &cast.members[token.sentence], &text.lexicon.lexemes[token.lexeme]
        if classify_word(token.norm).word == WORD_TITLE and token[1].sentence == token.sentence:
            member.courtesy, member.is_personal = classify_word(token.norm).courtesy, True
            member.gender = lexeme.noun_gender if lexeme.noun_gender in (GENDER_MALE, GENDER_FEMALE) else 0
        elif token.flags & (HAS_LETTER | HAS_DIGIT):
            if not member.words.count and not member.is_personal and lexeme.name_frequency >= COMMON_FIRST_NAME:
                member.gender, member.is_personal = sex_of_name(lexeme), True
            remember(&member.words, <uint32_t>token.norm)
            owner = last_seen(&cast.owners, <uint32_t>token.norm)
            owner = token.sentence if owner in (NONE, token.sentence) else <int32_t>SHARED_WORD
            see(&cast.owners, <uint32_t>token.norm, owner)
    return 0


cdef inline int32_t member_named(Cast* cast, const Traits* mention) noexcept nogil:
    """The one speaker whose name holds this one, or is held in it. Otherwise NONE."""
    cdef int32_t owner
    cdef int position, n_common
    cdef const Member* member
    if mention.kind != KIND_NAME or mention.extent_key != mention.core_key:
        return NONE
    for position in range(mention.name_words.count):
        owner = last_seen(&cast.owners, mention.name_words.lemmas[position])
        if owner == NONE or owner == SHARED_WORD:
            continue
        member = &cast.members[owner]
        if member.courtesy and mention.courtesy and member.courtesy != mention.courtesy:
            continue
        if member.gender and mention.sure_of_gender and member.gender != mention.gender:
            continue
        n_common = n_shared(&member.words, &mention.name_words)
        if n_common == mention.name_words.count and (member.is_personal or n_common == member.words.count):
            return owner
        if n_common == member.words.count and mention.noun_class == CLASS_PERSON and member.is_personal:
            return owner
    return NONE


cdef inline bint is_vocative(Tagged text, const Traits* mention) noexcept nogil:
    """A name that is set off from its sentence, and is neither in a list nor in apposition."""
    cdef int32_t before = mention.start - 1, after = mention.head.end
    if mention.kind != KIND_NAME or mention.noun_class != CLASS_PERSON or is_word(text.doc, after):
        return False
    if text.tag(after) in (TAG_POS, TAG_OPEN_BRACKET, TAG_HYPHEN) or text.tag(after) == TAG_COMMA and (
        is_proper_noun(text.tag(after + 1)) or is_among(text.doc, after + 1, "a an who whose ")
    ):
        return False
    if text.opens_sentence(mention.start) or text.tag(before) == TAG_UH or is_greeting(text.doc, before):
        return True
    if text.tags[before] == TAG_COMMA:
        return not (is_noun(text.tag(before - 1)) and text.classes[before - 1] == CLASS_PERSON)
    return text.quotations[before] and (before == 0 or text.quotations[before - 1] != text.quotations[before])
