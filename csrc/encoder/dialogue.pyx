"""Who speaks, and to whom. It runs between the links' scores and the program, and gives that its constraints."""
from libc.stdint cimport int32_t, uint32_t

from ..base.doc cimport NONE, NO_SPEAKER
from ..base.hashing cimport combine
from ..mentions.candidates cimport (
    FIRST_QUOTED_SPEAKER, FORM_HE, FORM_I, FORM_SHE, FORM_THEY, FORM_WE, FORM_YOU, KIND_NAME, NARRATOR, NUMBER_PLURAL,
    Traits, is_participant,
)
from ..text.lexicon cimport CLASS_ORGANISATION
from .acronyms cimport Use
from .attribution cimport LONG_GAP, Scene, attribute
from .binding cimport FORBIDDEN, bind, constrain, points_nowhere
from .names cimport (
    CLEAR_LEAD, LEAST_VOTES, Name, Names, adopt_first_names, complete_names, expand_nicknames, list_names,
    vote_on_sexes,
)
from .parties cimport Cast, is_vocative, member_named, read_cast
from .phrasing cimport introduces, is_idle_you
from .speeches cimport CERTAIN, find_speeches


cdef enum:
    SURE = CERTAIN // 2  # of a speaker, for that to settle "I"
    SHORT_TURN = 30  # tokens. In a longer one, "you" often means anybody.
    CALL_REACH = 2  # sentences in which a vocative still says who "you" is

cdef cppclass Talk:
    Names names
    Cast cast
    vector[int32_t] best_links
    vector[int32_t] entities
    vector[int32_t] calls
    vector[int32_t] speech_of  # each candidate's, or NONE


cdef inline int32_t party_of(int32_t speaker) noexcept nogil:
    return speaker - NO_SPEAKER


cdef int follow_links(Talk* talk, vector[Traits]& traits, Links links) except -1 nogil:
    cdef int32_t index, link, best_score
    talk.best_links.assign(traits.size(), NONE)
    for index in range(<int32_t>traits.size()):
        best_score = 0
        for link in range(links.bounds[index], links.bounds[index + 1]):
            if links.scores[link] > best_score and not is_participant(traits[links.antecedents[link]].form):
                talk.best_links[index], best_score = links.antecedents[link], links.scores[link]
    return 0


cdef int guess_entities(Talk* talk, States states, vector[Traits]& traits) except -1 nogil:
    """The clusters are not known yet. Each entity is numbered by its first candidate."""
    cdef int32_t index, narrator = NONE
    talk.entities.resize(traits.size())
    for index in range(<int32_t>traits.size()):
        talk.entities[index] = index
        if traits[index].form == FORM_I and not states.quotations[traits[index].head.anchor]:
            narrator = talk.entities[index] = index if narrator == NONE else narrator
        elif talk.names.of[index] != NONE and talk.names.names[talk.names.of[index]].first != index:
            talk.entities[index] = talk.entities[talk.names.names[talk.names.of[index]].first]
        elif talk.best_links[index] != NONE and not is_participant(traits[index].form):
            talk.entities[index] = talk.entities[talk.best_links[index]]
    return 0


cdef int find_speakers(
    Talk* talk, TokenCandidates found, Weights weights, FeatureRows rows, vector[int32_t]* listed
) except -1 nogil:
    cdef Scene scene
    cdef int32_t index, anchor, number = 0, n_speeches = found.speeches.size()
    guess_entities(talk, found.heads.states, found.traits)
    scene.traits, scene.count, scene.entities = found.traits.data(), found.count, talk.entities.data()
    scene.calls, scene.reporters = talk.calls.data(), found.reporters.data()
    scene.speeches, scene.n_speeches = found.speeches.data(), n_speeches
    attribute(found.heads.states, &scene, weights, rows, listed)
    for index in range(found.count):
        anchor = found.traits[index].head.anchor
        while number < n_speeches and found.speeches[number].tokens.end <= anchor:
            number += 1
        if number < n_speeches and found.speeches[number].tokens.start <= anchor:
            talk.speech_of[index] = number
    return 0


cdef inline int32_t sure_speaker(TokenCandidates found, int32_t speech) noexcept nogil:
    return found.speeches[speech].speaker if found.speeches[speech].confidence >= SURE else <int32_t>NONE


cdef int32_t neighbour_of(Talk* talk, TokenCandidates found, int32_t speech, int step) noexcept nogil:
    """Whoever speaks the turn before or after this one, in the same conversation."""
    cdef int32_t other, own = sure_speaker(found, speech), number = speech + step, later, gap
    while own != NONE and 0 <= number < <int32_t>found.speeches.size() and (number - speech) * step <= 2:
        later = max(number, number - step)
        gap = found.speeches[later].tokens.start - found.speeches[later - 1].tokens.end
        other = sure_speaker(found, number)
        if other == NONE or gap > LONG_GAP // 4:
            break
        if talk.entities[other] != talk.entities[own]:
            return other
        number += step
    return NONE


cdef void name_parties(Talk* talk, TokenCandidates found) noexcept nogil:
    """The speakers' own names. A story's narrator is also whoever is often called by a name, and then answers."""
    cdef int32_t index, other, member
    cdef Name* name
    for index in range(found.count):
        if talk.calls[index] and talk.speech_of[index] != NONE and talk.names.of[index] != NONE:
            other = neighbour_of(talk, found, talk.speech_of[index], 1)
            name = &talk.names.names[talk.names.of[index]]
            name.n_calls += other != NONE
            name.n_answered += other != NONE and found.traits[other].form == FORM_I
    for index in range(found.count):
        member = NONE if talk.cast.members.empty() else member_named(&talk.cast, &found.traits[index])
        if member != NONE:
            found.traits[index].party = party_of(NARRATOR if member == found.doc.narrator else member)
        elif talk.names.of[index] != NONE and found.is_story:
            name = &talk.names.names[talk.names.of[index]]
            if name.n_answered >= max(<int>LEAST_VOTES, name.n_calls // 2) and (
                name.n_quoted >= CLEAR_LEAD * (name.n_uses - name.n_quoted)
            ):
                found.traits[index].party = party_of(NARRATOR)


cdef void read_first_person(Talk* talk, TokenCandidates found, int32_t index) noexcept nogil:
    cdef Traits* mention = &found.traits[index]
    cdef int32_t speaker = NONE if talk.speech_of[index] == NONE else sure_speaker(found, talk.speech_of[index])
    cdef int32_t member = found.doc.narrator if mention.speaker == NARRATOR else mention.speaker
    cdef bint is_many = speaker != NONE and (
        found.traits[speaker].number == NUMBER_PLURAL or found.traits[speaker].noun_class == CLASS_ORGANISATION
    )
    if speaker != NONE and is_many == (mention.form == FORM_WE):
        mention.reporter = speaker
    if mention.form == FORM_WE:
        mention.side = party_of(mention.speaker)
    elif mention.speaker <= NARRATOR:
        mention.party = party_of(mention.speaker)
        if 0 <= member < <int32_t>talk.cast.members.size():
            mention.is_named, mention.gender = talk.cast.members[member].is_personal, talk.cast.members[member].gender
            mention.stands_alone = True
        if mention.party:
            mention.reporter = NONE


cdef int32_t called_near(Talk* talk, States states, TokenCandidates found, int32_t index) noexcept nogil:
    """The vocative of the same sentence, or else of one just before it in the same turn."""
    cdef const Traits* you = &found.traits[index]
    cdef const Traits* other
    cdef int32_t number, best = NONE
    for number in range(max(0, index - SHORT_TURN), min(index + SHORT_TURN, found.count)):
        other = &found.traits[number]
        if talk.calls[number] and 0 <= you.sentence - other.sentence <= CALL_REACH and other.speaker == you.speaker:
            if you.speaker != NO_SPEAKER or states.quotations[other.head.anchor] == states.quotations[you.head.anchor]:
                if number < index or best == NONE or found.traits[best].sentence != you.sentence:
                    best = number
    return best


cdef bint is_in_short_turn(TokenCandidates found, int32_t anchor) noexcept nogil:
    cdef int32_t start = anchor, end = anchor, speaker = found.doc.tokens[anchor].speaker
    while end - start <= SHORT_TURN and found.doc.tokens[start - 1].speaker == speaker:
        start -= 1
    while end - start <= SHORT_TURN and found.doc.tokens[end].speaker == speaker:
        end += 1
    return end - start <= SHORT_TURN


cdef void read_second_person(Talk* talk, TokenCandidates found, int32_t index, int32_t n_speakers) noexcept nogil:
    cdef Traits* mention = &found.traits[index]
    cdef int32_t speech = talk.speech_of[index], other = called_near(talk, found.heads.states, found, index)
    if is_idle_you(found.doc, mention.head.anchor):
        return
    if other == NONE and speech != NONE:
        other = neighbour_of(talk, found, speech, -1)
        other = neighbour_of(talk, found, speech, 1) if other == NONE else other
        if other != NONE and found.traits[other].number == NUMBER_PLURAL:
            other = NONE
    elif other == NONE and n_speakers == 2 and 0 <= mention.speaker < n_speakers:
        if is_in_short_turn(found, mention.head.anchor):
            mention.party = party_of(1 - mention.speaker)
    if other != NONE and found.traits[other].party:
        mention.party = found.traits[other].party if found.traits[other].party != mention.shunned else 0
    elif other != NONE:
        mention.reporter = other


cdef void read_introduction(TokenCandidates found, int32_t name) noexcept nogil:
    cdef Traits* mention = &found.traits[name]
    cdef int32_t index
    for index in range(max(0, name - 2), name):
        if found.traits[index].form == FORM_I and introduces(found.doc, found.traits[index].start, mention.start):
            mention.reporter = index


cdef void read_voices(Talk* talk, States states, TokenCandidates found) noexcept nogil:
    cdef int32_t index, speaker, quotation
    cdef Traits* mention
    for index in range(found.count):
        mention, quotation = &found.traits[index], states.quotations[found.traits[index].head.anchor]
        speaker = NONE if talk.speech_of[index] == NONE else sure_speaker(found, talk.speech_of[index])
        mention.speaker = found.doc.tokens[mention.head.anchor].speaker
        if mention.speaker == NO_SPEAKER and (found.is_story or found.doc.narrator != NONE):
            mention.speaker = NARRATOR
        if speaker != NONE and (found.traits[speaker].form != FORM_I or mention.speaker == NO_SPEAKER):
            mention.speaker = FIRST_QUOTED_SPEAKER + talk.entities[speaker] % FIRST_QUOTED_SPEAKER
        elif quotation and speaker == NONE:
            mention.speaker = NO_SPEAKER
        if mention.form <= FORM_SHE or mention.form == FORM_THEY:
            mention.utterance = <uint32_t>(combine(combine(1, mention.sentence), quotation) >> 32) | 1
        if mention.form in (FORM_YOU, FORM_HE, FORM_SHE) and mention.speaker <= NARRATOR:
            mention.shunned = party_of(mention.speaker)
        if mention.form in (FORM_HE, FORM_SHE) and speaker != NONE:  # nobody calls themselves "he"
            if speaker < index and not mention.apart_from:
                mention.apart_from = speaker + 1
            elif speaker > index and not found.traits[speaker].apart_from:
                found.traits[speaker].apart_from = index + 1
        if mention.form == FORM_I or mention.form == FORM_WE:
            read_first_person(talk, found, index)
    for index in range(found.count):
        mention = &found.traits[index]
        if mention.form == FORM_YOU:
            read_second_person(talk, found, index, found.doc.n_speakers())
        elif talk.names.of[index] != NONE and not mention.party:
            read_introduction(found, index)
            if mention.reporter == NONE and 0 <= mention.speaker < NARRATOR:  # few name themselves
                mention.shunned = party_of(mention.speaker)


cdef int32_t candidate_at(TokenCandidates found, int32_t token) noexcept nogil:
    cdef int32_t middle, low = 0, high = found.count
    while low < high:
        middle = (low + high) // 2
        if found.traits[middle].head.anchor < token:
            low = middle + 1
        else:
            high = middle
    return low if low < found.count and found.traits[low].head.anchor == token else <int32_t>NONE


cdef void expand_acronyms(States states, TokenCandidates found) noexcept nogil:
    cdef Use use
    cdef int32_t short, full
    for use in states.acronyms:
        short, full = candidate_at(found, use.token), candidate_at(found, use.head)
        if short != NONE and full != NONE and found.traits[short].kind == KIND_NAME:
            found.traits[short].reporter = full


cdef void join_twins(vector[Traits]& traits) noexcept nogil:
    """Two words of a name may each head all of it. Only one is reported, so both must have the same links."""
    cdef int32_t index
    for index in range(1, <int32_t>traits.size()):
        if traits[index].start == traits[index - 1].start and traits[index].end == traits[index - 1].end:
            if traits[index].kind == KIND_NAME and traits[index].reporter == NONE:
                traits[index].reporter = index - 1


cdef int read_dialogue(
    States states, TokenCandidates found, Links links, int32_t* scores, Weights weights, FeatureRows rows,
    vector[int32_t]* listed,
) except -1 nogil:
    cdef Talk talk
    cdef vector[int32_t] subjects = vector[int32_t](found.count, NONE)
    cdef int32_t index, first, link
    follow_links(&talk, found.traits, links)
    list_names(&talk.names, states, found.traits)
    if talk.names.names.size() > 1:
        expand_nicknames(&talk.names, states, found.traits)
        adopt_first_names(&talk.names, found.traits)
        list_names(&talk.names, states, found.traits)
    vote_on_sexes(&talk.names, found.traits, talk.best_links.data())
    talk.calls.resize(found.count)
    for index in range(found.count):
        talk.calls[index] = is_vocative(states, &found.traits[index])
    talk.speech_of.assign(found.count, NONE)
    find_speeches(states, found.reporters, found.speeches)
    if not found.speeches.empty():
        find_speakers(&talk, found, weights, rows, listed)
    if found.doc.cast is not None:
        read_cast(&talk.cast, states, found.doc.cast)
    bind(states, found.traits, talk.best_links.data(), subjects)
    name_parties(&talk, found)
    complete_names(states, found.traits, talk.best_links.data())
    expand_acronyms(states, found)
    read_voices(&talk, states, found)
    join_twins(found.traits)
    for index in range(found.count):
        first = links.bounds[index]
        for link in range(first, links.bounds[index + 1] if points_nowhere(states, found.traits, index) else first):
            if found.traits[links.antecedents[link]].name_key != found.traits[index].name_key:
                scores[link] = FORBIDDEN
        constrain(
            found.traits.data(), index, subjects[index], links.antecedents + first, scores + first,
            links.bounds[index + 1] - first,
        )
    return 0
