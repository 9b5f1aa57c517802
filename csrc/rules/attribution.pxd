# A linear ranker chooses each speech's speaker among the people around it, and those who spoke before.
from libc.math cimport exp, lround
from libc.stdint cimport int32_t

from ..base.doc cimport NONE, PARAGRAPH_BEFORE
from ..base.log_odds cimport IMPOSSIBLE, ONE, log_sum
from ..base.vector cimport vector
from ..linear.features cimport FeatureRows, Features, Weights, add, bucket
from ..mentions.candidates cimport CERTAINTY, FORM_I, FORM_YOU, NUMBER_PLURAL, Speech, Traits
from ..text.tagged cimport Tagged
from .cues cimport Cues, describe_cues, drop_listener, is_office, read_cues
from .reporters cimport Reporter
from .scene cimport (
    MOST_AFTER, MOST_BEFORE, MOST_CALLED, N_TURNS, NO_CONVERSATION, REPORTS, SEARCHED, SPOKE, STANDS_AFTER,
    STANDS_BEFORE, TOUCHING, WAS_CALLED, Option, Origin, Scene, can_speak, gap_before, place_of, turn_of,
)


cdef inline bint is_bystander(Tagged text, const Scene* scene, int32_t index) noexcept nogil:
    return can_speak(text, &scene.traits[index]) and not (scene.reads_cues and is_office(text, scene, index))


cdef inline void offer(Scene* scene, int32_t candidate, Origin origin, int rank) noexcept nogil:
    scene.options[scene.n_options] = Option(candidate, 0, origin, rank)
    scene.n_options += 1


cdef inline void list_options(Tagged text, Scene* scene, const Speech* speech) noexcept nogil:
    cdef int32_t index, reporter = NONE, head = scene.reporters[speech.quotation].head
    cdef int n_found = 0
    scene.n_options = 0
    for index in range(scene.first - 1, max(scene.first - SEARCHED, 0) - 1, -1):
        if scene.traits[index].head.end - 1 == head:
            reporter = index
        elif n_found < MOST_BEFORE and is_bystander(text, scene, index):
            offer(scene, index, STANDS_BEFORE, n_found)
            n_found += 1
    n_found = 0
    for index in range(scene.end, min(scene.end + SEARCHED, scene.count)):
        if scene.traits[index].head.end - 1 == head:
            reporter = index
        elif n_found < MOST_AFTER and is_bystander(text, scene, index):
            offer(scene, index, STANDS_AFTER, n_found)
            n_found += 1
    if reporter != NONE:
        offer(scene, reporter, REPORTS, scene.reporters[speech.quotation].is_beside)
    if scene.gap == NO_CONVERSATION:
        return
    for n_found in range(N_TURNS):
        if scene.turns[n_found] != NONE:
            offer(scene, scene.turns[n_found], SPOKE, n_found)
    n_found = 0
    for index in range(scene.previous_first, scene.previous_end):
        if scene.calls[index] and n_found < MOST_CALLED:
            offer(scene, index, WAS_CALLED, 0)
            n_found += 1


cdef inline int named_within(const Scene* scene, int32_t first, int32_t end, int32_t entity) noexcept nogil:
    """2 if it is called by name there, and 1 if it is only spoken of."""
    cdef int32_t index
    cdef int found = 0
    for index in range(first, min(end, first + SEARCHED)):
        if scene.entities[index] == entity and scene.traits[index].form > FORM_YOU:
            found = max(found, 1 + scene.calls[index])
    return found


cdef inline void describe_option(
    Tagged text, const Scene* scene, const Speech* speech, const Option* option, Features* features
) noexcept nogil:
    cdef const Traits* mention = &scene.traits[option.candidate]
    cdef const Reporter* reporter = &scene.reporters[speech.quotation]
    cdef int32_t entity = scene.entities[option.candidate], anchor = mention.head.anchor
    cdef bint follows = anchor >= speech.tokens.end
    cdef int32_t edge = speech.tokens.end - 1 if follows else speech.tokens.start
    cdef int turn = turn_of(scene, entity), origin = option.origin, place = place_of(text, mention)
    cdef int tagged = (reporter.head != NONE) + reporter.is_beside, distance = bucket(max(anchor - edge, edge - anchor))
    cdef int sentences = mention.sentence - text.doc.tokens[edge].sentence
    cdef bint is_beyond = (  # another speech
        speech + 1 < scene.speeches + scene.n_speeches and anchor > (speech + 1).tokens.start if follows
        else speech > scene.speeches and anchor < (speech - 1).tokens.end
    )
    add(features, "speaker: origin", origin, option.rank, tagged)
    add(features, "speaker: turn", turn, scene.gap)
    add(features, "speaker: turn and tag", turn, scene.gap, tagged)
    add(features, "speaker: named within", named_within(scene, scene.first, scene.end, entity))
    add(features, "speaker: named before", named_within(scene, scene.previous_first, scene.previous_end, entity),
        scene.gap == TOUCHING)
    add(features, "speaker: form", mention.form == FORM_I, mention.kind, mention.number == NUMBER_PLURAL)
    if origin == SPOKE or origin == WAS_CALLED:
        add(features, "speaker: conversation", origin, option.rank, scene.gap)
        return
    add(features, "speaker: distance", distance, follows)
    add(features, "speaker: place", place, origin)
    add(features, "speaker: sentences", max(-3, min(sentences, 2)), follows, is_beyond)
    add(features, "speaker: place and sentences", place, max(-2, min(sentences, 2)), follows, is_beyond)
    add(features, "speaker: place and distance", place, min(distance, 6), follows)
    add(features, "speaker: beyond", is_beyond, follows, scene.gap)


cdef inline void choose(Scene* scene, Speech* speech) noexcept nogil:
    """The entity whose options have the most odds together, by its best one."""
    cdef int32_t mass, total = 0, best_mass = IMPOSSIBLE, best_score = IMPOSSIBLE
    cdef int one, other
    cdef const Option* option
    for one in range(scene.n_options):
        option, mass = &scene.options[one], IMPOSSIBLE
        total = log_sum(total, option.score)
        for other in range(scene.n_options):
            if scene.entities[scene.options[other].candidate] == scene.entities[option.candidate]:
                mass = log_sum(mass, scene.options[other].score)
        if mass > best_mass or mass == best_mass and option.score > best_score:
            best_mass, best_score, speech.speaker = mass, option.score, option.candidate
    if speech.speaker != NONE:
        speech.confidence = lround(CERTAINTY * exp(min(best_mass - total, 0) / <double>ONE))


cdef inline void note_turn(Scene* scene, int32_t speaker) noexcept nogil:
    cdef int turn
    if speaker == NONE or scene.turns[0] == NONE or scene.entities[scene.turns[0]] != scene.entities[speaker]:
        for turn in range(N_TURNS - 1, 0, -1):
            scene.turns[turn] = scene.turns[turn - 1]
        scene.turns[0] = speaker


cdef inline int attribute(
    Tagged text, Scene* scene, Weights weights, FeatureRows rows, vector[int32_t]* listed
) except -1 nogil:
    """For training, each option adds its features to `rows`, and its speech's span and its candidate to `listed`."""
    cdef Features features
    cdef Speech* speech
    cdef int32_t number, token
    cdef int place
    cdef Cues cues
    scene.has_paragraphs = False
    for token in range(1, text.doc.n_tokens):
        scene.has_paragraphs |= text.doc.tokens[token].flags & PARAGRAPH_BEFORE != 0
    scene.first = scene.end = 0
    for number in range(scene.n_speeches):
        speech = &scene.speeches[number]
        scene.previous_first, scene.previous_end, scene.first = scene.first, scene.end, scene.end
        while scene.first < scene.count and scene.traits[scene.first].head.anchor < speech.tokens.start:
            scene.first += 1
        scene.end = scene.first
        while scene.end < scene.count and scene.traits[scene.end].head.anchor < speech.tokens.end:
            scene.end += 1
        scene.gap = gap_before(text, speech, scene.has_paragraphs) if number else NO_CONVERSATION
        for place in range(N_TURNS if scene.gap == NO_CONVERSATION else 0):
            scene.turns[place] = NONE
        list_options(text, scene, speech)
        if scene.reads_cues:
            read_cues(text, scene, speech, &cues)
            drop_listener(text, scene, speech, &cues)
        for place in range(scene.n_options):
            weights.begin(&features)
            describe_option(text, scene, speech, &scene.options[place], &features)
            if scene.reads_cues:
                describe_cues(text, scene, speech, &cues, &scene.options[place], &features)
            scene.options[place].score = weights.total(&features)
            if listed != NULL:
                rows.append(&features)
                listed.push_back(speech.tokens.start)
                listed.push_back(speech.tokens.end)
                listed.push_back(scene.options[place].candidate)
        choose(scene, speech)
        note_turn(scene, speech.speaker)
    return 0
