from libc.stdint cimport int32_t, int64_t
cimport cython

from ..base.doc cimport Doc, Step
from ..base.vector cimport vector
from ..clusters.confidence cimport Calibrator
from ..clusters.joining cimport Joined
from ..clusters.notes cimport Notebook
from ..clusters.rows cimport Row
from ..encoder.links cimport LinkScorer, Scores
from ..encoder.spans cimport SpanScorer, TokenHeads
from ..encoder.states cimport Encoder
from ..encoder.traits cimport TokenCandidates
from ..ilp.search cimport Search
from ..marks.gazetteer cimport Gazetteer
from ..mentions.candidates cimport Described, Links
from ..mentions.ranking cimport Ranking
from ..rules.rules cimport Rules, Ruling
from .stages cimport Stages


cdef struct Decoding:
    int64_t head_offset, head_scale, link_offset
    int32_t cluster_offset
    int32_t nodes_per_candidate
    bint singletons


@cython.final
cdef class Driver:
    cdef Step tokenizer, lexicon, splitter
    cdef Gazetteer titles
    cdef Encoder encoder
    cdef SpanScorer spans
    cdef LinkScorer links
    cdef Rules rules
    cdef Decoding decoding
    cdef Ranking ranking
    cdef Calibrator calibrator

    cdef int drive(self, vector[void*]& passes) except -1 nogil


@cython.final
cdef class Pass(Stages):
    cdef readonly Doc doc
    cdef readonly bint is_finished
    cdef bint has_sentences
    cdef Driver driver
    cdef TokenHeads heads
    cdef Ruling ruling
    cdef TokenCandidates candidates
    cdef Scores scores
    cdef Search search
    cdef Joined joined
    cdef Described described
    cdef vector[int32_t] confidences
    cdef vector[Row] rows
    cdef Notebook notebook  # None if only the spans are wanted

    cdef inline Links links(self) noexcept nogil:
        return Links(self.scores.bounds.data(), self.scores.antecedents.data(), self.scores.of_links.data())
