from libc.stdint cimport int32_t
cimport cython

from ..base.vector cimport vector
from ..encoder.spans cimport TokenHeads
from ..linear.features cimport Weights
from ..mentions.candidates cimport Candidates, Links
from .acronyms cimport Use


cdef struct Switches:
    bint acronyms, participants, nicknames, first_names, sexes, speakers, narrator, short_names, voices
    bint addressees, introductions, twins, empty_it, numbers, dialect, terms, relatives, surnames, titles, spouses
    bint cues, named


@cython.final
cdef class Rules:
    cdef Switches on
    cdef Weights speakers


@cython.final
cdef class Ruling:
    cdef Rules rules
    cdef TokenHeads heads
    cdef vector[Use] acronyms

    cdef int add_candidates(self) except -1 nogil
    cdef int adjust(self, Candidates found, Links links, int32_t* scores) except -1 nogil
