# Who "I" and "you" are, given each speech's speaker and the labels of a transcript.
from libc.stdint cimport int32_t, uint32_t

from ..base.doc cimport NONE, NO_SPEAKER
from ..base.hashing cimport combine
from ..base.lastseen cimport LastSeen, last_seen, reserve, see
from ..base.symbols cimport TAG_POS
from ..mentions.candidates cimport (
    CERTAINTY, FIRST_QUOTED_SPEAKER, FORM_HE, FORM_I, FORM_SHE, FORM_THEY, FORM_WE, FORM_YOU, NARRATOR,
    NO_TIE, NUMBER_PLURAL, TO_ADDRESSEE, TO_INTRODUCER, TO_SPEAKER, Candidates, Traits, tie,
)
from ..text.lexicon cimport CLASS_ORGANISATION
from ..text.phrasing cimport introduces, is_among, is_idle_you, is_word
from ..text.tagged cimport Tagged
from .names cimport LEAST_VOTES, Name, is_mostly_quoted, is_one_name
from .parties cimport member_named
from .scene cimport LONG_GAP
from .talk cimport Talk


cdef enum:
    SURE = CERTAINTY // 2  # of a speaker, for that to settle "I"
    SHORT_TURN = 30  # tokens. In a longer one, "you" often means anybody.
    CALL_REACH = 2  # sentences in which a vocative still says who "you" is


cdef inline int32_t party_of(int32_t speaker) noexcept nogil:
    return speaker - NO_SPEAKER


cdef inline int32_t sure_speaker(Candidates found, int32_t speech) noexcept nogil:
    return found.speeches[speech].speaker if found.speeches[speech].confidence >= SURE else <int32_t>NONE


cdef inline int32_t neighbour_of(Talk* talk, Candidates found, int32_t speech, int step) noexcept nogil:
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


cdef inline void name_speakers(Talk* talk, Candidates found) noexcept nogil:
    """A speaker's own name is that speaker."""
    cdef int32_t index, member
    for index in range(found.count):
        member = member_named(&talk.cast, &found.traits[index])
        if member != NONE:
            found.traits[index].party = party_of(NARRATOR if member == found.doc.narrator else member)


cdef inline int name_narrator(Talk* talk, Candidates found) except -1 nogil:
    """A story's narrator is whoever is often called by a name, and then answers."""
    cdef int32_t index, other
    cdef Name* name
    cdef LastSeen own  # the last words of the narrator's names
    for index in range(found.count):
        if talk.calls[index] and talk.speech_of[index] != NONE and talk.names.of[index] != NONE:
            other = neighbour_of(talk, found, talk.speech_of[index], 1)
            name = &talk.names.names[talk.names.of[index]]
            name.n_calls += other != NONE
            name.n_answered += other != NONE and found.traits[other].form == FORM_I
    reserve(&own, talk.names.names.size())
    for index in range(<int32_t>talk.names.names.size()):
        name = &talk.names.names[index]
        if name.n_answered >= max(<int>LEAST_VOTES, name.n_calls // 2) and is_mostly_quoted(name):
            see(&own, found.traits[name.first].lemma, index)
    for index in range(found.count):
        if talk.names.of[index] != NONE and not found.traits[index].party:
            name = &talk.names.names[talk.names.of[index]]
            if name.n_answered >= max(<int>LEAST_VOTES, name.n_calls // 4) and is_mostly_quoted(name):
                if last_seen(&own, found.traits[name.first].lemma) != NONE:  # less will do for a form of a sure name
                    found.traits[index].party = party_of(NARRATOR)
    return 0


cdef inline void read_first_person(Talk* talk, Candidates found, int32_t index) noexcept nogil:
    cdef Traits* mention = &found.traits[index]
    cdef int32_t speaker = NONE if talk.speech_of[index] == NONE else sure_speaker(found, talk.speech_of[index])
    cdef int32_t member = found.doc.narrator if mention.speaker == NARRATOR else mention.speaker
    cdef bint is_many = speaker != NONE and not is_one_name(&found.traits[speaker]) and (
        found.traits[speaker].number == NUMBER_PLURAL or found.traits[speaker].noun_class == CLASS_ORGANISATION
    )
    if speaker != NONE and is_many == (mention.form == FORM_WE):
        tie(mention, speaker, TO_SPEAKER)
    if mention.form == FORM_WE:
        mention.side = party_of(mention.speaker)
    elif mention.speaker <= NARRATOR:
        mention.party = party_of(mention.speaker)
        if 0 <= member < <int32_t>talk.cast.members.size():
            mention.is_named, mention.gender = talk.cast.members[member].is_personal, talk.cast.members[member].gender
            mention.stands_alone = True
        if mention.party:
            tie(mention, NONE, NO_TIE)


cdef inline int32_t called_near(Talk* talk, Tagged text, Candidates found, int32_t index) noexcept nogil:
    """The vocative of the same sentence, or else of one just before it in the same turn."""
    cdef const Traits* you = &found.traits[index]
    cdef const Traits* other
    cdef int32_t number, best = NONE
    for number in range(max(0, index - SHORT_TURN), min(index + SHORT_TURN, found.count)):
        other = &found.traits[number]
        if talk.calls[number] and 0 <= you.sentence - other.sentence <= CALL_REACH and other.speaker == you.speaker:
            if you.speaker != NO_SPEAKER or text.quotations[other.head.anchor] == text.quotations[you.head.anchor]:
                if number < index or best == NONE or found.traits[best].sentence != you.sentence:
                    best = number
    return best


cdef inline bint is_in_short_turn(Candidates found, int32_t anchor) noexcept nogil:
    cdef int32_t start = anchor, end = anchor, speaker = found.doc.tokens[anchor].speaker
    while end - start <= SHORT_TURN and found.doc.tokens[start - 1].speaker == speaker:
        start -= 1
    while end - start <= SHORT_TURN and found.doc.tokens[end].speaker == speaker:
        end += 1
    return end - start <= SHORT_TURN


cdef inline void read_second_person(Talk* talk, Candidates found, int32_t index, int32_t n_speakers) noexcept nogil:
    cdef Traits* mention = &found.traits[index]
    cdef int32_t speech = talk.speech_of[index], other = called_near(talk, found.text, found, index)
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
        tie(mention, other, TO_ADDRESSEE)


cdef inline void part_from_answerer(Talk* talk, Candidates found, int32_t index) noexcept nogil:
    """The "I" of a question with no sure speaker is not whoever answers it at once."""
    cdef int32_t speech = talk.speech_of[index], answerer, end = found.speeches[speech].tokens.end
    if speech + 1 < <int32_t>found.speeches.size() and found.speeches[speech + 1].tokens.start == end:
        answerer = sure_speaker(found, speech + 1)
        if answerer > index and is_among(found.doc, end - 2, "? ") and not found.traits[answerer].apart_from:
            found.traits[answerer].apart_from = index + 1


cdef inline void read_voices(Talk* talk, Tagged text, Candidates found) noexcept nogil:
    cdef int32_t index, speaker, quotation
    cdef Traits* mention
    for index in range(found.count):
        mention, quotation = &found.traits[index], text.quotations[found.traits[index].head.anchor]
        speaker = NONE if talk.speech_of[index] == NONE else sure_speaker(found, talk.speech_of[index])
        if mention.speaker == NO_SPEAKER and (talk.is_story or found.doc.narrator != NONE):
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
        if mention.form == FORM_I and speaker == NONE and talk.speech_of[index] != NONE:
            part_from_answerer(talk, found, index)
        if mention.form == FORM_I or mention.form == FORM_WE:
            read_first_person(talk, found, index)


cdef inline void read_addressees(Talk* talk, Candidates found) noexcept nogil:
    cdef int32_t index
    for index in range(found.count):
        if found.traits[index].form == FORM_YOU:
            read_second_person(talk, found, index, found.doc.n_speakers())


cdef inline bint announces_self(Talk* talk, Candidates found, int32_t name) noexcept nogil:
    """A speaker with no name says "This is Ann", "Hi, it's Ann" or "Ann here", and goes on with no "he" or "she"."""
    cdef const Traits* mention = &found.traits[name]
    cdef int32_t index, start = mention.start, after = mention.head.end
    cdef bint greets
    if not 0 <= mention.speaker < <int32_t>talk.cast.members.size() or talk.cast.members[mention.speaker].is_personal:
        return False
    greets = is_among(found.doc, start - 2, "it ") and is_among(found.doc, start - 4, "hi hello hey everyone all ")
    if is_among(found.doc, start - 1, "is 's ") and (greets or is_among(found.doc, start - 2, "this ")):
        if is_word(found.doc, after) and not is_among(found.doc, after, "from speaking here again with at in and "):
            return False
    elif is_word(found.doc, start - 1) or not is_among(found.doc, after, "here speaking ") or is_word(
        found.doc, after + 1
    ):
        return False
    for index in range(name + 1, min(name + SHORT_TURN, found.count)):
        if found.traits[index].speaker != mention.speaker or found.traits[index].form == FORM_I:
            break
        if found.traits[index].form in (FORM_HE, FORM_SHE, FORM_YOU) or talk.calls[index]:
            return found.traits[index].form == FORM_YOU
    return found.text.tag(after) != TAG_POS and not found.text.quotations[start]


cdef inline void read_introductions(Talk* talk, Candidates found) noexcept nogil:
    """Speakers name themselves only as in "I am Ann" and "This is Ann"."""
    cdef int32_t name, index
    cdef Traits* mention
    for name in range(found.count):
        if talk.names.of[name] != NONE and not found.traits[name].party and announces_self(talk, found, name):
            talk.names.names[talk.names.of[name]].party = party_of(found.traits[name].speaker)
            talk.cast.members[found.traits[name].speaker].is_personal = True
    for name in range(found.count):
        mention = &found.traits[name]
        if talk.names.of[name] != NONE and not mention.party:
            mention.party = talk.names.names[talk.names.of[name]].party
        if talk.names.of[name] == NONE or mention.party:
            continue
        for index in range(max(0, name - 2), name):
            if found.traits[index].form == FORM_I and introduces(found.doc, found.traits[index].start, mention.start):
                tie(mention, index, TO_INTRODUCER)
        if mention.same_as == NONE and 0 <= mention.speaker < NARRATOR:
            mention.shunned = party_of(mention.speaker)
