# What the words around a speech tell of its speaker: questions, answers, who is turned to, and who speaks next.
from libc.stdint cimport int32_t

from ..base.doc cimport NONE, PARAGRAPH_BEFORE, Span
from ..base.symbols cimport TAG_COMMA, TAG_RB, TAG_RP, is_verb
from ..linear.features cimport Features, add
from ..mentions.agreement cimport COMMON_FIRST_NAME
from ..mentions.candidates cimport Speech, Traits
from ..text.lexicon cimport CLASS_PERSON, COMMON_WORD, GENDER_FEMALE, GENDER_MALE, GENDER_UNKNOWN
from ..text.phrasing cimport is_among, is_word
from ..text.tagged cimport Tagged
from .names cimport is_person_name
from .scene cimport (
    NO_CONVERSATION, OBLIQUE, POSSESSOR, SEARCHED, SPOKE, TOUCHING, Gap, Option, Scene, can_speak, gap_before, place_of,
    turn_of,
)


cdef enum:
    N_AHEAD = 2  # speeches whose tags are looked at
    OFFICE_REACH = 4  # candidates between a name and its job

cdef enum Ending:
    STATEMENT, QUESTION, BROKEN_OFF

cdef struct Cues:
    Ending ending, previous_ending
    bint answers
    int called, called_before  # the sex of a "sir" or "mamma", in this speech and the one before
    int32_t leader  # the entity that is the subject of the sentence before,
    int32_t listener  # the one that it turns to,
    int32_t follower  # and the subject of the sentence after
    int32_t ahead[N_AHEAD]  # the entities that the next speeches' tags name
    Gap gaps[N_AHEAD]


cdef inline bint is_office(Tagged text, const Scene* scene, int32_t index) noexcept nogil:
    """The job in "Ann Lee, Chief Economist" is no second person."""
    cdef const Traits* mention = &scene.traits[index]
    cdef int32_t number, anchor = mention.head.anchor
    if text.tag(mention.start - 1) != TAG_COMMA or is_verb(text.tag(mention.end)):
        return False
    if text.lexeme(mention.head.start).name_frequency >= COMMON_FIRST_NAME:
        return False
    if text.lexeme(anchor).noun_class != CLASS_PERSON or not text.lexeme(anchor).flags & COMMON_WORD:
        return False
    for number in range(max(0, index - OFFICE_REACH), index):
        if scene.traits[number].head.end == mention.start - 1 and is_person_name(&scene.traits[number]):
            return not text.quotations[mention.start - 1] and not mention.courtesy
    return False


cdef inline Ending ending_of(Tagged text, Span speech) noexcept nogil:
    cdef int32_t last = max(speech.start, speech.end - 2)
    if is_among(text.doc, last, "? "):
        return QUESTION
    return STATEMENT if is_among(text.doc, last, ". ! ") else BROKEN_OFF


cdef inline int sex_called(Tagged text, Span speech) noexcept nogil:
    cdef int32_t token
    cdef int sex
    for token in range(speech.start + 1, min(speech.end - 1, speech.start + SEARCHED)):
        sex = text.lexeme(token).noun_gender
        if sex in (GENDER_MALE, GENDER_FEMALE) and not is_word(text.doc, token + 1) and (
            not is_word(text.doc, token - 1) or is_among(text.doc, token - 1, "dear ")
        ):
            return sex
    return GENDER_UNKNOWN


cdef inline int32_t tagged_entity(const Scene* scene, const Speech* speech) noexcept nogil:
    cdef int32_t index, head = scene.reporters[speech.quotation].head
    if scene.reporters[speech.quotation].is_beside:
        for index in range(scene.end, min(scene.end + SEARCHED, scene.count)):
            if scene.traits[index].head.end - 1 == head:
                return scene.entities[index]
    return NONE


cdef inline bint is_turning(Tagged text, int32_t preposition) noexcept nogil:
    """As in "called out to", and not in "gave the key to"."""
    return is_verb(text.tag(preposition - 1 - (text.tag(preposition - 1) in (TAG_RB, TAG_RP))))


cdef inline void read_narration(Tagged text, const Scene* scene, const Speech* speech, Cues* cues) noexcept nogil:
    cdef int32_t index, before = speech.tokens.start - 1, after = speech.tokens.end
    cdef const Traits* mention
    cues.leader = cues.listener = cues.follower = NONE
    for index in range(scene.first - 1, max(scene.first - SEARCHED, 0) - 1, -1):
        mention = &scene.traits[index]
        if mention.sentence != text.doc.tokens[before].sentence or text.quotations[mention.head.anchor]:
            break
        if can_speak(text, mention) and place_of(text, mention) < POSSESSOR:
            cues.leader = scene.entities[index]
        elif can_speak(text, mention) and place_of(text, mention) == OBLIQUE:
            if is_among(text.doc, mention.start - 1, "to at towards toward ") and is_turning(text, mention.start - 1):
                cues.listener = scene.entities[index]
    for index in range(scene.end, min(scene.end + SEARCHED, scene.count)):
        mention = &scene.traits[index]
        if mention.sentence != text.doc.tokens[after].sentence or text.quotations[mention.head.anchor]:
            break
        if can_speak(text, mention) and place_of(text, mention) < POSSESSOR:
            cues.follower = scene.entities[index]
            break


cdef inline void read_cues(Tagged text, const Scene* scene, const Speech* speech, Cues* cues) noexcept nogil:
    cdef int step
    cdef const Speech* later
    cues.ending, cues.called = ending_of(text, speech.tokens), sex_called(text, speech.tokens)
    cues.answers = is_among(text.doc, speech.tokens.start + 1, "yes no oh ah well why very nay aye ay ")
    cues.previous_ending, cues.called_before = STATEMENT, GENDER_UNKNOWN
    if scene.gap != NO_CONVERSATION:
        cues.previous_ending = ending_of(text, (speech - 1).tokens)
        cues.called_before = sex_called(text, (speech - 1).tokens)
    read_narration(text, scene, speech, cues)
    for step in range(N_AHEAD):
        later, cues.ahead[step], cues.gaps[step] = speech + step + 1, NONE, NO_CONVERSATION
        if later < scene.speeches + scene.n_speeches:
            cues.gaps[step] = gap_before(text, later, scene.has_paragraphs)
            if cues.gaps[step] != NO_CONVERSATION:
                cues.ahead[step] = tagged_entity(scene, later)


cdef inline int32_t listener_of(Tagged text, const Speech* speech, const Cues* cues) noexcept nogil:
    """Whoever is turned to just before it in its paragraph, or answers its question at once. Otherwise NONE."""
    if cues.leader != NONE and cues.listener not in (NONE, cues.leader):
        if not text.doc.tokens[speech.tokens.start].flags & PARAGRAPH_BEFORE:
            return cues.listener
    if cues.ending == QUESTION and cues.ahead[0] != NONE and (speech + 1).tokens.start == speech.tokens.end:
        return cues.ahead[0]
    return NONE


cdef inline void drop_listener(Tagged text, Scene* scene, const Speech* speech, const Cues* cues) noexcept nogil:
    """Only a tag may overrule this."""
    cdef int32_t listener = listener_of(text, speech, cues)
    cdef int place, n_kept = 0
    if scene.reporters[speech.quotation].is_beside:
        return
    for place in range(scene.n_options):
        if scene.entities[scene.options[place].candidate] != listener:
            scene.options[n_kept] = scene.options[place]
            n_kept += 1
    scene.n_options = n_kept


cdef inline int fit_of(int called, const Traits* mention) noexcept nogil:
    return 0 if not called or not mention.sure_of_gender else 1 + (called == mention.gender)


cdef inline void describe_cues(
    Tagged text, const Scene* scene, const Speech* speech, const Cues* cues, const Option* option, Features* features
) noexcept nogil:
    cdef const Traits* mention = &scene.traits[option.candidate]
    cdef int32_t entity = scene.entities[option.candidate]
    cdef int turn = turn_of(scene, entity), tagged = scene.reporters[speech.quotation].is_beside
    cdef bint leads = entity == cues.leader, follows = entity == cues.follower
    cdef bint speaks_next = entity == cues.ahead[0], touches = cues.gaps[0] == TOUCHING
    add(features, "cue: after a question", turn, cues.previous_ending, scene.gap, tagged)
    add(features, "cue: answer", turn == 0, cues.answers, tagged)
    add(features, "cue: asks", turn, cues.ending, scene.gap, tagged)
    add(features, "cue: question", follows, speaks_next, cues.ending, tagged)
    add(features, "cue: next tag", speaks_next, cues.gaps[0], tagged)
    add(features, "cue: tag after next", entity == cues.ahead[1], touches, cues.gaps[1] == TOUCHING, tagged)
    add(features, "cue: narration", leads, follows, cues.leader == NONE, tagged)
    add(features, "cue: leader's turn", leads, follows, turn, tagged)
    add(features, "cue: listener", entity == cues.listener, leads and cues.listener != NONE, tagged)
    add(features, "cue: called", fit_of(cues.called, mention))
    add(features, "cue: called before", fit_of(cues.called_before, mention), scene.gap == TOUCHING)
    if option.origin < SPOKE:
        add(features, "cue: role", mention.role, option.origin)
        add(features, "cue: kind", mention.kind, option.origin, option.rank == 0, tagged)
