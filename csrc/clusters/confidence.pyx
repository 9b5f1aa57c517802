"""The calibrated probability that a link is right: both its mentions exactly, and that they corefer."""
cimport cython
from libc.math cimport exp, lround

from ..base.doc cimport NONE
from ..base.log_odds cimport IMPOSSIBLE, ONE, level, log_sum
from ..linear.features cimport FeatureRows, Features, add, bucket, int32_array
from ..mentions.candidates cimport CERTAINTY, KIND_PRONOUN, Candidates, Described, checked, checked_links, string_match
from .reasons cimport NO_CONFIDENCE

import numpy as np


cdef Verdicts read_verdicts(scored, linked, Described described) except *:
    """The caller keeps the arrays alive."""
    cdef Candidates candidates = described.candidates
    cdef size_t count = candidates.count
    if candidates is not scored.candidates:
        raise ValueError("The scores and the appearances must be those of the same candidates.")
    cdef Verdicts verdicts = Verdicts(
        count, candidates.traits.data(), described.appearances.data(), checked_links(scored),
        checked(scored.head_scores, count), checked(linked.clusters, count), checked(linked.antecedents, count),
        checked(linked.reasons, count), checked(linked.odds, count),
    )
    cdef size_t index
    for index in range(count):
        if not NONE <= verdicts.antecedents[index] < <int32_t>count:
            raise ValueError(f"The antecedent of mention {index} is out of range.")
    return verdicts


cdef inline bint is_linked(const Verdicts* verdicts, int32_t anaphor) noexcept nogil:
    return verdicts.antecedents[anaphor] != NONE and verdicts.clusters[anaphor] != NONE


cdef void link_features(const Verdicts* verdicts, int32_t anaphor, Features* features) noexcept nogil:
    cdef int32_t link, antecedent = verdicts.antecedents[anaphor]
    cdef int32_t score = IMPOSSIBLE, own = IMPOSSIBLE, rivals = 0
    cdef const Traits* later = &verdicts.traits[anaphor]
    cdef const Traits* earlier = &verdicts.traits[antecedent]
    cdef Links links = verdicts.links
    cdef bint pronoun = later.kind == KIND_PRONOUN
    for link in range(links.bounds[anaphor], links.bounds[anaphor + 1]):
        if links.antecedents[link] == antecedent:
            score = links.scores[link]
        if verdicts.clusters[links.antecedents[link]] == verdicts.clusters[anaphor]:
            own = log_sum(own, links.scores[link])
        else:
            rivals = log_sum(rivals, links.scores[link])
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
    add(features, "confidence: extent", level(verdicts.appearances[anaphor].margin, 1, 7))
    add(features, "confidence: antecedent's extent", level(verdicts.appearances[antecedent].margin, 1, 7))


@cython.final
cdef class Calibrator:
    """Its methods take a `Scored`, the `Linked` that was decoded from it, and its `Described`."""

    def __cinit__(self, arrays, str name):
        self.weights = Weights(arrays, name, 1)

    def confidences(self, scored, linked, Described described not None):
        cdef Verdicts verdicts = read_verdicts(scored, linked, described)
        cdef vector[int32_t] confidences
        with nogil:
            self.fill(&verdicts, confidences)
        return int32_array(confidences)

    cdef int fill(self, const Verdicts* verdicts, vector[int32_t]& confidences) except -1 nogil:
        cdef Features features
        cdef int32_t anaphor
        confidences.assign(verdicts.count, NO_CONFIDENCE)
        for anaphor in range(verdicts.count):
            if is_linked(verdicts, anaphor):
                self.weights.begin(&features)
                link_features(verdicts, anaphor, &features)
                confidences[anaphor] = lround(CERTAINTY / (1 + exp(-self.weights.total(&features) / <double>ONE)))
        return 0

    def training_rows(self, scored, linked, Described described not None, FeatureRows rows not None):
        """Append a row for each link, and return their anaphors."""
        cdef Verdicts verdicts = read_verdicts(scored, linked, described)
        cdef Features features
        anaphors = [anaphor for anaphor in range(described.candidates.count) if is_linked(&verdicts, anaphor)]
        for anaphor in anaphors:
            self.weights.begin(&features)
            link_features(&verdicts, anaphor, &features)
            rows.append(&features)
        return np.array(anaphors, np.int32)
