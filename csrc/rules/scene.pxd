# What the ranker of speakers knows as it comes to a speech.
from libc.stdint cimport int32_t

from ..base.doc cimport NONE, PARAGRAPH_BEFORE
from ..base.symbols cimport TAG_IN, TAG_MD, TAG_POS, TAG_PRP_POSSESSIVE, TAG_RB, TAG_TO, is_verb
from ..mentions.candidates cimport FORM_YOU, Speech, Traits
from ..text.lexicon cimport CLASS_ANIMAL, CLASS_PERSON, SPEECH_VERB
from ..text.tagged cimport Tagged
from .reporters cimport Reporter


cdef enum:
    MOST_BEFORE = 10  # people outside quotations
    MOST_AFTER = 4
    SEARCHED = 150  # candidates on each side
    N_TURNS = 3  # that are remembered
    MOST_CALLED = 2
    MOST_OPTIONS = MOST_BEFORE + MOST_AFTER + N_TURNS + MOST_CALLED + 1
    LONG_GAP = 120  # tokens of narration, after which a conversation is over

cdef enum Origin:
    REPORTS, STANDS_BEFORE, STANDS_AFTER, SPOKE, WAS_CALLED

cdef enum Gap:
    TOUCHING, SAME_SENTENCE, ONE_TAG, SHORT_NARRATION, NARRATION, NO_CONVERSATION

cdef enum Place:
    SUBJECT_OF_SAYING, SUBJECT, AFTER_SAYING, POSSESSOR, OBLIQUE, OTHER_PLACE

cdef struct Option:
    int32_t candidate
    int32_t score
    Origin origin
    int rank

cdef cppclass Scene:
    const Traits* traits
    int32_t count
    const int32_t* entities  # of each candidate, by its best links
    const int32_t* calls  # whether it is a vocative
    const Reporter* reporters
    Speech* speeches
    int32_t n_speeches
    int32_t turns[N_TURNS]  # the candidates that spoke last, the latest first; no two neighbours are one entity
    int32_t first, end  # the candidates within the speech in hand,
    int32_t previous_first, previous_end  # and within the one before it
    Gap gap
    bint has_paragraphs
    bint reads_cues  # whether the weights know the templates of cues.pxd
    Option options[MOST_OPTIONS]
    int n_options


cdef inline bint in_one_paragraph(Tagged text, int32_t first, int32_t last) noexcept nogil:
    cdef int32_t token
    for token in range(first + 1, min(last, first + LONG_GAP) + 1):
        if text.doc.tokens[token].flags & PARAGRAPH_BEFORE:
            return False
    return last - first <= LONG_GAP


cdef inline Gap gap_before(Tagged text, const Speech* speech, bint has_paragraphs) noexcept nogil:
    """Paragraphs tell more than sentences: a speaker has one to each turn."""
    cdef int32_t last = (speech - 1).tokens.end - 1, first = speech.tokens.start, length = first - last - 1
    cdef int32_t n_sentences = text.doc.tokens[first].sentence - text.doc.tokens[last].sentence
    if length > LONG_GAP:
        return NO_CONVERSATION
    if has_paragraphs and length and in_one_paragraph(text, last, first):
        return SAME_SENTENCE
    if not length or text.doc.tokens[first].flags & PARAGRAPH_BEFORE and in_one_paragraph(text, last, first - 1):
        return TOUCHING
    if n_sentences == 0:
        return SAME_SENTENCE
    if n_sentences == 1 and not text.opens_sentence(last + 1):
        return ONE_TAG
    return SHORT_NARRATION if n_sentences <= 2 else NARRATION


cdef inline Place place_of(Tagged text, const Traits* mention) noexcept nogil:
    cdef int32_t after = mention.end + (text.tag(mention.end) == TAG_RB), before = mention.start - 1
    if text.tags[mention.end - 1] in (TAG_POS, TAG_PRP_POSSESSIVE):
        return POSSESSOR
    if is_verb(text.tag(before)) and text.quotations[max(before - 1, 0)]:
        return AFTER_SAYING
    if is_verb(text.tag(after)) or text.tag(after) == TAG_MD:
        return SUBJECT_OF_SAYING if text.lexeme(after).flags & SPEECH_VERB else SUBJECT
    return OBLIQUE if text.tag(before) in (TAG_IN, TAG_TO) else OTHER_PLACE


cdef inline bint can_speak(Tagged text, const Traits* mention) noexcept nogil:
    if text.quotations[mention.head.anchor] or mention.form == FORM_YOU:
        return False
    return mention.noun_class in (CLASS_PERSON, CLASS_ANIMAL)


cdef inline int turn_of(const Scene* scene, int32_t entity) noexcept nogil:
    """How many turns ago it spoke, or N_TURNS."""
    cdef int turn = 0
    while turn < N_TURNS and (scene.turns[turn] == NONE or scene.entities[scene.turns[turn]] != entity):
        turn += 1
    return turn
