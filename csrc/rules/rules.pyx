"""The stage between the scorer and the decoder: the order of the rules, and their switches."""
cimport cython
from libc.stdint cimport uint8_t

from ..encoder.traits cimport TokenCandidates
from ..linear.features cimport FeatureRows, int32_array
from ..mentions.candidates cimport checked_links
from ..text.tagged cimport Tagged
from .acronyms cimport expand_acronyms, find_acronyms
from .agreement cimport enforce, match_numbers
from .dialect cimport retag_dialect
from .empty_it cimport unlink_empty_it
from .families cimport join_surnames, name_described, name_spouses, part_relatives, share_titles
from .names cimport (
    adopt_first_names, complete_names, expand_nicknames, join_twins, list_names, unsex_surnames, vote_on_sexes,
)
from .participants cimport doubt_added, takes_part
from .parties cimport read_cast
from .talk cimport Talk, find_speakers, follow_links
from .terms cimport define_terms
from .voices cimport name_narrator, name_speakers, read_addressees, read_introductions, read_voices

from fastcoref._util.arrays import damaged


cdef Switches none_on
RULES = tuple(<dict>none_on)


@cython.final
cdef class Rules:
    """Read-only once built. `speakers` has the ranker's weights, and `switches` a flag for each of RULES."""

    def __cinit__(self, speakers, switches):
        if not isinstance(switches, dict) or set(switches) != set(RULES) or {*map(type, switches.values())} != {bool}:
            raise damaged("it does not have just one switch for each rule")
        self.on, self.speakers = switches, Weights({"speakers": speakers}, "speakers", 1)


@cython.final
cdef class Ruling:
    """The rules at work on one document. Without an encoder's heads, they only find who speaks."""

    def __cinit__(self, Rules rules not None, TokenHeads heads=None):
        self.rules, self.heads = rules, heads

    def nominate(self):
        """Runs the network, and adds the heads that the rules need."""
        if self.heads is None:
            raise ValueError("Only an encoder's heads can be added to.")
        with nogil:
            self.add_candidates()

    cdef int add_candidates(self) except -1 nogil:
        cdef vector[uint8_t] wanted
        cdef Use use
        self.heads.find()
        wanted.resize(self.heads.states.doc.n_tokens)
        self.acronyms.clear()
        retag(self, self.heads.states.text, self.rules.on, wanted)
        for use in self.acronyms:
            wanted[use.token] = wanted[use.head] = True
        return self.heads.add_tokens(wanted)

    def apply(self, scored):
        """The links' new scores. What the rules settle is left in the candidates."""
        cdef Candidates found = scored.candidates if self.heads is None else <TokenCandidates?>scored.candidates
        cdef Links links = checked_links(scored)
        link_scores = scored.link_scores.copy()
        cdef int32_t[::1] view = link_scores
        cdef int32_t* scores = &view[0] if len(view) else NULL
        if found.text is None:
            raise ValueError("The rules need a scorer's own candidates.")
        with nogil:
            self.adjust(found, links, scores)
        return link_scores

    cdef int adjust(self, Candidates found, Links links, int32_t* scores) except -1 nogil:
        """`scores` start as a copy of the links' own."""
        cdef Talk talk
        follow_links(&talk, found.traits, links)
        if self.heads is None:
            list_names(&talk.names, found.text, found.traits)
        else:
            compare_names(&talk, found, self.rules.on)
        find_speakers(&talk, found, self.rules.speakers, self.rules.on.cues, None, NULL)
        return 0 if self.heads is None else settle(self, &talk, found, links, scores, self.rules.on)

    def speaker_rows(self, scored, FeatureRows rows not None):
        """For training: append a row for each possible speaker. Return each row's speech's span and candidate."""
        cdef TokenCandidates found = scored.candidates
        cdef vector[int32_t] options
        cdef Talk talk
        follow_links(&talk, found.traits, checked_links(scored))
        compare_names(&talk, found, self.rules.on)
        find_speakers(&talk, found, self.rules.speakers, self.rules.on.cues, rows, &options)
        return int32_array(options).reshape(-1, 3)


cdef int retag(Ruling ruling, Tagged text, Switches on, vector[uint8_t]& wanted) except -1 nogil:
    cdef int32_t token
    if on.dialect:
        retag_dialect(text)
    if on.acronyms:
        find_acronyms(text.doc, text.tags.data(), text.classes.data(), ruling.acronyms)
    if on.terms:
        define_terms(text, ruling.acronyms)
    if on.participants:
        for token in range(text.doc.n_tokens):
            wanted[token] = takes_part(text, token)
    return 0


cdef int compare_names(Talk* talk, Candidates found, Switches on) except -1 nogil:
    """These come first, since the choice of speakers rests on who is who."""
    list_names(&talk.names, found.text, found.traits)
    if talk.names.names.size() > 1:
        if on.nicknames:
            expand_nicknames(&talk.names, found.text, found.traits)
        if on.first_names:
            adopt_first_names(&talk.names, found.traits)
        list_names(&talk.names, found.text, found.traits)
    if on.titles:
        share_titles(&talk.names, found.text, found.traits)
    if on.sexes:
        unsex_surnames(&talk.names, found.traits)
        vote_on_sexes(&talk.names, found.traits, talk.best_links.data())
    if on.relatives:
        part_relatives(&talk.names, found.traits)
    if on.surnames:
        join_surnames(&talk.names, found.text, found.traits)
    if on.named:
        name_described(&talk.names, found.text, found.traits)
    if on.spouses:
        name_spouses(&talk.names, found.text, found.traits, talk.best_links.data())
    return 0


cdef int settle(Ruling ruling, Talk* talk, Candidates found, Links links, int32_t* scores, Switches on) except -1 nogil:
    doubt_added(ruling.heads, found.traits, links, scores)
    if found.doc.cast is not None:
        read_cast(&talk.cast, found.text, found.doc.cast)
    if on.speakers and found.doc.cast is not None:
        name_speakers(talk, found)
    if on.narrator and talk.is_story:
        name_narrator(talk, found)
    if on.short_names:
        complete_names(found.text, found.traits, talk.best_links.data())
    expand_acronyms(found, ruling.acronyms)
    if on.voices:
        read_voices(talk, found.text, found)
    if on.addressees:
        read_addressees(talk, found)
    if on.introductions:
        read_introductions(talk, found)
    if on.twins:
        join_twins(found.traits)
    enforce(found.traits, links, scores)
    if on.empty_it:
        unlink_empty_it(found.text, found.traits, links, scores)
    if on.numbers:
        match_numbers(found.traits, links, scores)
    return 0
