# Reads a mention's extent, form, role and modifiers off the tree.
from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..base.doc cimport ALL_CAPS, CAPITALISED, HAS_DIGIT, HAS_LETTER, NONE, SENTENCE_START, fold, is_letter
from ..base.hashing cimport combine
from ..base.symbols cimport (
    DEP_ACL, DEP_ACL_RELCL, DEP_AMOD, DEP_APPOS, DEP_CASE, DEP_CC, DEP_CC_PRECONJ, DEP_COMPOUND, DEP_CONJ, DEP_COP,
    DEP_DET, DEP_DET_PREDET, DEP_FLAT, DEP_IOBJ, DEP_NMOD, DEP_NMOD_DESC, DEP_NMOD_POSS, DEP_NMOD_UNMARKED, DEP_NSUBJ,
    DEP_NSUBJ_PASS, DEP_NUMMOD, DEP_OBJ, DEP_OBL, DEP_OBL_AGENT, DEP_OBL_UNMARKED, DEP_ROOT, DEP_XCOMP, TAG_CD, TAG_DT,
    TAG_JJ, TAG_JJS, TAG_NNS, TAG_POS, TAG_PRP, TAG_PRP_POSSESSIVE, bracket_step, is_noun, is_proper_noun,
    is_punctuation, is_verb,
)
from ..text.analysis cimport Analysis
from ..text.words cimport (
    WORD_A, WORD_COMPANY, WORD_CONTRAST, WORD_I, WORD_OTHER_PRONOUN, WORD_RELATIVE, WORD_THE, WORD_THESE, WORD_THIS,
    WORD_TITLE, classify_word,
)
from .candidates cimport (
    FORM_BARE_PLURAL, FORM_BARE_SINGULAR, FORM_COORDINATION, FORM_DEFINITE, FORM_DEMONSTRATIVE, FORM_I, FORM_INDEFINITE,
    FORM_NAME, FORM_NUMBER, FORM_OTHER, FORM_OTHER_PRONOUN, FORM_POSSESSED, FORM_QUANTIFIED, FORM_VERB, KIND_NAME,
    ROLE_APPOSITION, ROLE_COMPLEMENT, ROLE_FRAGMENT, ROLE_MODIFIER, ROLE_OBJECT, ROLE_OBLIQUE, ROLE_OTHER,
    ROLE_POSSESSOR, ROLE_PREDICATE, ROLE_SUBJECT, qualifier_of, remember, role_by_label,
)
from .mentions cimport Mention


cdef enum:
    MAX_KEY_TOKENS = 16
    MAX_ACRONYM = 8
    MAX_TRIMMED = 160  # marks at either end of a phrase. Only a given tree has more.


cdef inline uint32_t as_key(uint64_t state) noexcept nogil:
    return <uint32_t>(state >> 32) | 1


cdef inline int32_t phrase_root(Analysis analysis, int32_t anchor) noexcept nogil:
    cdef int32_t conjunct = analysis.tokens[anchor].head
    if analysis.tokens[anchor].label == DEP_CC and analysis.tokens[conjunct].label == DEP_CONJ:
        return analysis.tokens[conjunct].head
    return anchor


cdef inline int form_of(Analysis analysis, const Mention* mention) noexcept nogil:
    cdef int32_t root = mention.root, determiner = analysis.nodes[root].determiner
    cdef int tag = analysis.tokens[root].tag, word = analysis.nodes[root].word
    if root != mention.head.anchor:
        return FORM_COORDINATION
    if is_proper_noun(tag):
        return FORM_NAME
    if WORD_I <= word <= WORD_OTHER_PRONOUN and determiner == NONE and tag != TAG_CD:
        return FORM_I + word - WORD_I
    if word == WORD_RELATIVE or tag == TAG_PRP or tag == TAG_PRP_POSSESSIVE:
        return FORM_OTHER_PRONOUN
    if is_verb(tag):
        return FORM_VERB
    if determiner != NONE:
        word = analysis.nodes[determiner].word
        if analysis.tokens[determiner].label == DEP_NMOD_POSS:
            return FORM_POSSESSED
        if word == WORD_THE:
            return FORM_DEFINITE
        if word == WORD_THIS or word == WORD_THESE:
            return FORM_DEMONSTRATIVE
        return FORM_INDEFINITE if word == WORD_A else FORM_QUANTIFIED
    if is_noun(tag):
        return FORM_BARE_PLURAL if tag == TAG_NNS else FORM_BARE_SINGULAR
    if tag == TAG_CD:
        return FORM_NUMBER
    return FORM_QUANTIFIED if tag == TAG_DT else FORM_OTHER


cdef inline int role_of(Analysis analysis, int32_t root) noexcept nogil:
    if analysis.has_child(root, DEP_COP) and analysis.nodes[root].marker == NONE:
        return ROLE_PREDICATE
    return role_by_label(analysis.tokens[root].label)


cdef inline bint belongs_to_phrase(Analysis analysis, const Mention* mention, int32_t child) noexcept nogil:
    cdef int label = analysis.tokens[child].label
    if label == DEP_CASE:
        return analysis.tokens[child].tag == TAG_POS
    if label == DEP_CONJ or label == DEP_CC_PRECONJ:
        return mention.form == FORM_COORDINATION
    return label in (
        DEP_DET, DEP_DET_PREDET, DEP_AMOD, DEP_COMPOUND, DEP_FLAT, DEP_NUMMOD, DEP_NMOD, DEP_NMOD_POSS,
        DEP_NMOD_DESC, DEP_NMOD_UNMARKED, DEP_APPOS, DEP_ACL, DEP_ACL_RELCL,
    )


cdef inline void read_extent(Analysis analysis, Mention* mention) noexcept nogil:
    cdef int32_t child = analysis.nodes[mention.root].first_child, start = mention.head.start, end = mention.head.end
    cdef int32_t limit, surplus
    start = min(start, mention.root)
    while child != NONE and mention.form != FORM_VERB:
        if belongs_to_phrase(analysis, mention, child):
            start, end = min(start, analysis.nodes[child].first), max(end, analysis.nodes[child].last + 1)
        elif analysis.tokens[child].label == DEP_CONJ:
            break
        child = analysis.nodes[child].next_sibling
    if end - start > 1:
        surplus = analysis.open_brackets[end] - analysis.open_brackets[start]
        limit = min(mention.head.start, start + MAX_TRIMMED)
        while start < limit and is_punctuation(analysis.tokens[start].tag):
            if bracket_step(analysis.tokens[start].tag) > 0 and surplus <= 0:
                break
            surplus -= bracket_step(analysis.tokens[start].tag)
            start += 1
        limit = max(mention.head.end, end - MAX_TRIMMED)
        while end > limit and is_punctuation(analysis.tokens[end - 1].tag):
            if bracket_step(analysis.tokens[end - 1].tag) < 0 and surplus >= 0:
                break
            surplus -= bracket_step(analysis.tokens[end - 1].tag)
            end -= 1
        end += surplus > 0 and bracket_step(analysis.tokens[end].tag) < 0
    mention.start, mention.end = start, end


cdef inline uint32_t words_key(Analysis analysis, int32_t start, int32_t end) noexcept nogil:
    cdef uint64_t state = 0
    cdef int32_t index
    cdef int tag
    for index in range(start, min(end, start + MAX_KEY_TOKENS)):
        tag = analysis.tokens[index].tag
        if not (is_punctuation(tag) or tag == TAG_POS or (tag == TAG_DT and index + 1 < end)):
            state = combine(state, analysis.tokens[index].norm)
    return as_key(state)


cdef inline uint32_t acronym_of(Analysis analysis, const Mention* mention) noexcept nogil:
    cdef uint64_t state = 0
    cdef int32_t index, n_letters = 0
    if analysis.tokens[mention.word].flags & ALL_CAPS and mention.head.end - mention.head.start == 1:
        for index in range(analysis.tokens[mention.word].start, analysis.tokens[mention.word].end):
            if is_letter(analysis.doc.character(index)):
                state = combine(state, fold(analysis.doc.character(index)))
        return as_key(state)
    if mention.kind != KIND_NAME:
        return 0
    for index in range(mention.start, min(mention.end, mention.start + 2 * MAX_ACRONYM)):
        if index >= mention.head.end and is_punctuation(analysis.tokens[index].tag):
            break
        if analysis.tokens[index].flags & CAPITALISED and analysis.tokens[index].tag != TAG_DT:
            state = combine(state, fold(analysis.doc.character(analysis.tokens[index].start)))
            n_letters += 1
    return as_key(state) if n_letters > 1 else 0


cdef inline void read_name(Analysis analysis, Mention* mention) noexcept nogil:
    cdef int32_t index, start = mention.head.start, end = mention.head.end
    if analysis.nodes[start - 1].word == WORD_TITLE and analysis.tokens[start - 1].flags & CAPITALISED:
        start -= analysis.tokens[start - 1].sentence == mention.sentence
    while end - start > 1 and analysis.nodes[end - 1].word == WORD_COMPANY:
        end -= 1
    mention.word = max(end - 1, mention.head.start)
    for index in range(start, end):
        if analysis.nodes[index].word == WORD_TITLE and index + 1 < end and not mention.name_words.count:
            mention.title = <uint32_t>analysis.tokens[index].norm
            mention.courtesy = classify_word(analysis.tokens[index].norm).courtesy
        elif analysis.tokens[index].flags & (HAS_LETTER | HAS_DIGIT) and analysis.tokens[index].label != DEP_NMOD_DESC:
            if not mention.name_words.count and analysis.nodes[index].lexeme.name_frequency and index + 1 < end:
                mention.first_name = analysis.nodes[index].lemma
            remember(&mention.name_words, analysis.nodes[index].lemma)


cdef inline void read_modifiers(Analysis analysis, Mention* mention) noexcept nogil:
    """The content words before the head, then the heads of the phrases after it."""
    cdef int32_t index
    cdef int tag
    for index in range(mention.start, min(mention.end, mention.start + MAX_KEY_TOKENS)):
        tag = analysis.tokens[index].tag
        if mention.head.start <= index < mention.head.end:
            continue
        if analysis.tokens[index].label == DEP_NMOD_POSS and analysis.tokens[index].head == mention.root:
            mention.possessor = analysis.nodes[index].word or analysis.nodes[index].lemma
        elif analysis.nodes[index].word == WORD_CONTRAST:
            mention.contrastive |= index < mention.head.start
        elif tag == TAG_CD:
            if not mention.numeral:
                mention.numeral = analysis.nodes[index].lemma
            remember(&mention.modifiers, analysis.nodes[index].lemma)
        elif is_noun(tag) or TAG_JJ <= tag <= TAG_JJS or (is_verb(tag) and index < mention.head.start):
            remember(&mention.modifiers, analysis.nodes[index].lemma)
            if index < mention.head.start:
                mention.qualifier = analysis.nodes[index].lexeme
                mention.contrast = qualifier_of(analysis.tokens[index].lexeme, mention.qualifier)
            if analysis.tokens[index].flags & (CAPITALISED | SENTENCE_START) == CAPITALISED:
                mention.name_modifier = mention.name_modifier or analysis.nodes[index].lemma
