from libc.stdint cimport int32_t, uint8_t, uint32_t
cimport cython

from ..base.vector cimport vector
from ..text.analysis cimport Analysis
from ..text.lexicon cimport Lexeme
from .candidates cimport Candidates, Traits, WordSet


# A candidate with what only its tree tells.
cdef cppclass Mention(Traits):
    const Lexeme* lexeme  # of `word`
    const Lexeme* qualifier  # of the adjective or noun just before the head; NULL if there is none
    int32_t word  # the token that says most of what it is: the last of a name
    int32_t governor
    int32_t quotation
    uint32_t acronym  # the initials of a longer phrase, or the letters of a word in capitals
    uint32_t possessor
    uint32_t numeral
    uint32_t name_modifier
    WordSet modifiers
    int32_t previous_same_core  # the nearest mentions with the same core_key
    int32_t next_same_core
    uint8_t tagged_class  # the named-entity tagger's
    bint contrastive  # it has a modifier such as "other"
    bint near_speech_verb


@cython.final
cdef class Mentions(Candidates):
    cdef readonly Analysis analysis
    cdef vector[Mention] mentions  # beside `traits`
    cdef int style  # how much the document says "I" and "you", as a stand-in for its genre
