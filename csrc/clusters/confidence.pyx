"""The calibrated probability that a link is right: both its mentions exactly, and that they corefer."""
cimport cython
from libc.math cimport exp, lround
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from ..text.analysis cimport NONE
from ..mentions.antecedents cimport Antecedents
from ..mentions.comparisons cimport string_match
from ..linear.features cimport FeatureRows, Features, Weights, add, bucket, int32_array
from ..base.log_odds cimport IMPOSSIBLE, ONE, level, log_sum
from ..mentions.mentions cimport KIND_PRONOUN, Mention
from .reasons cimport CERTAINTY, NO_CONFIDENCE

import numpy as np


# What the earlier stages said of each mention, and of each shortlisted link.
cdef struct Verdicts:
    const int32_t* head_scores
    const int32_t* link_scores
    const int32_t* clusters
    const int32_t* antecedents
    const int32_t* reasons
    const int32_t* odds
    const int32_t* margins


cdef const int32_t* checked(const int32_t[::1] values, size_t length) except? NULL:
    if values is None or <size_t>values.shape[0] != length:
        raise ValueError("There must be one value for each mention, and one score for each link.")
    return &values[0] if length else NULL


cdef Verdicts read_verdicts(Antecedents shortlists, scored, linked, margins) except *:
    """The caller keeps the arrays alive."""
    cdef size_t count = shortlists.found.count
    cdef Verdicts verdicts = Verdicts(
        checked(scored.head_scores, count), checked(scored.link_scores, shortlists.antecedents.size()),
        checked(linked.clusters, count), checked(linked.antecedents, count), checked(linked.reasons, count),
        checked(linked.odds, count), checked(margins, count),
    )
    cdef size_t index
    for index in range(count):
        if not NONE <= verdicts.antecedents[index] < <int32_t>count:
            raise ValueError(f"The antecedent of mention {index} is out of range.")
    return verdicts


cdef inline bint is_linked(const Verdicts* verdicts, int32_t anaphor) noexcept nogil:
    return verdicts.antecedents[anaphor] != NONE and verdicts.clusters[anaphor] != NONE


cdef void link_features(
    Antecedents shortlists, const Verdicts* verdicts, int32_t anaphor, Features* features
) noexcept nogil:
    cdef int32_t link, antecedent = verdicts.antecedents[anaphor]
    cdef int32_t score = IMPOSSIBLE, own = IMPOSSIBLE, rivals = 0
    cdef const Mention* later = &shortlists.found.mentions[anaphor]
    cdef const Mention* earlier = &shortlists.found.mentions[antecedent]
    cdef bint pronoun = later.kind == KIND_PRONOUN
    for link in range(shortlists.bounds[anaphor], shortlists.bounds[anaphor + 1]):
        if shortlists.antecedents[link] == antecedent:
            score = verdicts.link_scores[link]
        if verdicts.clusters[shortlists.antecedents[link]] == verdicts.clusters[anaphor]:
            own = log_sum(own, verdicts.link_scores[link])
        else:
            rivals = log_sum(rivals, verdicts.link_scores[link])
    add(features, "confidence: reason", verdicts.reasons[anaphor])
    add(features, "confidence: form", later.form)
    add(features, "confidence: antecedent's form", earlier.form, pronoun)
    add(features, "confidence: match", string_match(earlier, later), later.kind, earlier.form == later.form)
    add(features, "confidence: sentence gap", bucket(later.sentence - earlier.sentence), pronoun)
    add(features, "confidence: link", level(score, 1, 6), pronoun)
    add(features, "confidence: cluster", level(own - rivals, 1, 6), pronoun)
    add(features, "confidence: ranker", level(verdicts.odds[anaphor], 1, 6), pronoun)
    add(features, "confidence: ranker, finely", level(verdicts.odds[anaphor], 2, 5))
    add(features, "confidence: head", level(verdicts.head_scores[anaphor], 1, 5))
    add(features, "confidence: antecedent's head", level(verdicts.head_scores[antecedent], 1, 5))
    add(features, "confidence: extent", level(verdicts.margins[anaphor], 1, 7))
    add(features, "confidence: antecedent's extent", level(verdicts.margins[antecedent], 1, 7))


@cython.final
cdef class Calibrator:
    """Its methods take a `Scored`, the `Linked` that was decoded from it, and the margins of the extents."""

    cdef Weights weights

    def __cinit__(self, arrays, str name):
        self.weights = Weights(arrays, name, 1)

    def confidences(self, scored, linked, margins):
        cdef Antecedents shortlists = <Antecedents?>scored.shortlists
        cdef Verdicts verdicts = read_verdicts(shortlists, scored, linked, margins)
        cdef vector[int32_t] confidences = vector[int32_t](shortlists.found.count, NO_CONFIDENCE)
        cdef Features features
        cdef int32_t anaphor
        with nogil:
            for anaphor in range(shortlists.found.count):
                if is_linked(&verdicts, anaphor):
                    self.weights.begin(&features)
                    link_features(shortlists, &verdicts, anaphor, &features)
                    confidences[anaphor] = lround(CERTAINTY / (1 + exp(-self.weights.total(&features) / <double>ONE)))
        return int32_array(confidences)

    def training_rows(self, scored, linked, margins, FeatureRows rows not None):
        """Append a row for each link, and return their anaphors."""
        cdef Antecedents shortlists = <Antecedents?>scored.shortlists
        cdef Verdicts verdicts = read_verdicts(shortlists, scored, linked, margins)
        cdef Features features
        anaphors = [anaphor for anaphor in range(shortlists.found.count) if is_linked(&verdicts, anaphor)]
        for anaphor in anaphors:
            self.weights.begin(&features)
            link_features(shortlists, &verdicts, anaphor, &features)
            rows.append(&features)
        return np.array(anaphors, np.int32)
