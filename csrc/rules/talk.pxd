# What the rules share: first guesses at the entities, and each speech's speaker.
from libc.stdint cimport int32_t

from ..base.doc cimport NONE
from ..base.vector cimport vector
from ..linear.features cimport FeatureRows, Weights
from ..mentions.candidates cimport FORM_I, Candidates, Links, Traits, is_participant
from ..text.tagged cimport Tagged
from .attribution cimport attribute
from .names cimport Names
from .parties cimport Cast, is_vocative
from .reporters cimport Reporter, find_reporters
from .scene cimport Scene
from .speeches cimport find_speeches


cdef cppclass Talk:
    Names names
    Cast cast
    vector[int32_t] best_links
    vector[int32_t] entities
    vector[int32_t] calls
    vector[int32_t] speech_of  # each candidate's, or NONE
    bint is_story


cdef inline int follow_links(Talk* talk, vector[Traits]& traits, Links links) except -1 nogil:
    cdef int32_t index, link, best_score
    talk.best_links.assign(traits.size(), NONE)
    for index in range(<int32_t>traits.size()):
        best_score = 0
        for link in range(links.bounds[index], links.bounds[index + 1]):
            if links.scores[link] > best_score and not is_participant(traits[links.antecedents[link]].form):
                talk.best_links[index], best_score = links.antecedents[link], links.scores[link]
    return 0


cdef inline int guess_entities(Talk* talk, Tagged text, vector[Traits]& traits) except -1 nogil:
    """The clusters are not known yet. Each entity is numbered by its first candidate."""
    cdef int32_t index, narrator = NONE
    talk.entities.resize(traits.size())
    for index in range(<int32_t>traits.size()):
        talk.entities[index] = index
        if traits[index].form == FORM_I and not text.quotations[traits[index].head.anchor]:
            narrator = talk.entities[index] = index if narrator == NONE else narrator
        elif talk.names.of[index] != NONE and talk.names.names[talk.names.of[index]].first != index:
            talk.entities[index] = talk.entities[talk.names.names[talk.names.of[index]].first]
        elif talk.best_links[index] != NONE and not is_participant(traits[index].form):
            talk.entities[index] = talk.entities[talk.best_links[index]]
    return 0


cdef inline int find_speakers(
    Talk* talk, Candidates found, Weights weights, bint reads_cues, FeatureRows rows, vector[int32_t]* listed
) except -1 nogil:
    cdef Scene scene
    cdef vector[Reporter] reporters
    cdef int32_t index, anchor, n_speeches, number = 0
    talk.calls.resize(found.count)
    for index in range(found.count):
        talk.calls[index] = is_vocative(found.text, &found.traits[index])
    talk.speech_of.assign(found.count, NONE)
    talk.is_story = find_reporters(found.text, reporters)
    found.speeches.clear()
    find_speeches(found.text, reporters, found.speeches)
    n_speeches = found.speeches.size()
    if not n_speeches:
        return 0
    guess_entities(talk, found.text, found.traits)
    scene.traits, scene.count, scene.entities = found.traits.data(), found.count, talk.entities.data()
    scene.calls, scene.reporters, scene.reads_cues = talk.calls.data(), reporters.data(), reads_cues
    scene.speeches, scene.n_speeches = found.speeches.data(), n_speeches
    attribute(found.text, &scene, weights, rows, listed)
    for index in range(found.count):
        anchor = found.traits[index].head.anchor
        while number < n_speeches and found.speeches[number].tokens.end <= anchor:
            number += 1
        if number < n_speeches and found.speeches[number].tokens.start <= anchor:
            talk.speech_of[index] = number
    return 0
