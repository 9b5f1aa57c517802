"""The head scorer g and the pair scorer f. Inference and training read the same features."""
cimport cython
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from ..base.doc cimport NONE
from ..base.vector cimport vector
from ..linear.features cimport FeatureRows, Features, Weights, int32_array
from ..mentions.antecedents cimport Antecedents
from ..mentions.candidates cimport KIND_PRONOUN
from ..mentions.mentions cimport Mention, Mentions
from .mention_features cimport mention_features
from .pair_features cimport Passed, link_prior, pair_features, pass_over


# A link's score is its own features' sum, plus the antecedent's column for that kind of anaphor, less the
# anaphor's score for starting a new entity. So the dummy antecedent scores 0.
cpdef enum Column:
    AS_HEAD, AS_NEW_ENTITY, BEFORE_PRONOUN, BEFORE_PHRASE, N_COLUMNS


cdef inline Column antecedent_column(const Mention* anaphor) noexcept nogil:
    return BEFORE_PRONOUN if anaphor.kind == KIND_PRONOUN else BEFORE_PHRASE


@cython.final
cdef class FeatureScorer:
    cdef Weights mention_weights
    cdef Weights pair_weights

    def __cinit__(self, arrays, groups):
        self.mention_weights = Weights(arrays, "mentions", N_COLUMNS, groups)
        self.pair_weights = Weights(arrays, "pairs", 1, groups)

    cdef void score_mentions(self, Mentions found, int32_t* own) noexcept nogil:
        """A mention's rows arrive from memory while the next one's features are hashed."""
        cdef Features in_turn[2]
        cdef int32_t index
        for index in range(found.count + 1):
            if index < found.count:
                self.mention_weights.begin(&in_turn[index % 2])
                mention_features(found, &found.mentions[index], &in_turn[index % 2])
                self.mention_weights.prefetch(&in_turn[index % 2])
            if index:
                self.mention_weights.accumulate(&in_turn[(index - 1) % 2], own + (index - 1) * N_COLUMNS)

    cdef void score_links(
        self, Antecedents shortlists, Mentions found, const int32_t* own, int32_t* scores
    ) noexcept nogil:
        cdef Features in_turn[2]
        cdef Passed passed
        cdef const Mention* earlier
        cdef const Mention* later
        cdef int32_t anaphor, antecedent, link, waiting = NONE
        cdef int turn = 0
        for anaphor in range(found.count):
            later = &found.mentions[anaphor]
            memset(&passed, 0, sizeof(Passed))
            for link in range(shortlists.bounds[anaphor], shortlists.bounds[anaphor + 1]):
                antecedent = shortlists.antecedents[link]
                earlier = &found.mentions[antecedent]
                scores[link] = (
                    own[antecedent * N_COLUMNS + antecedent_column(later)] - own[anaphor * N_COLUMNS + AS_NEW_ENTITY]
                    + link_prior(found.analysis, earlier, later, &passed)
                )
                self.pair_weights.begin(&in_turn[turn])
                pair_features(found, earlier, later, &passed, &in_turn[turn])
                self.pair_weights.prefetch(&in_turn[turn])
                pass_over(&passed, earlier, later)
                turn = 1 - turn
                if waiting != NONE:
                    scores[waiting] += self.pair_weights.total(&in_turn[turn])
                waiting = link
        if waiting != NONE:
            scores[waiting] += self.pair_weights.total(&in_turn[1 - turn])

    def scores(self, Antecedents shortlists not None):
        """The score of each candidate as a head, and of each shortlisted link."""
        cdef Mentions found = shortlists.found
        cdef vector[int32_t] own, head_scores, link_scores
        cdef int32_t index
        with nogil:
            own.assign(<size_t>found.count * N_COLUMNS, 0)
            link_scores.resize(shortlists.antecedents.size())
            self.score_mentions(found, own.data())
            self.score_links(shortlists, found, own.data(), link_scores.data())
            for index in range(found.count):
                head_scores.push_back(own[index * N_COLUMNS + AS_HEAD])
        return int32_array(head_scores), int32_array(link_scores)

    def training_rows(
        self, Antecedents shortlists not None, const uint8_t[::1] wanted not None, FeatureRows mentions not None,
        FeatureRows pairs not None,
    ):
        """Append a row for each candidate and each wanted link. Return the column of each one's antecedents."""
        if <size_t>wanted.shape[0] != shortlists.antecedents.size():
            raise ValueError("There must be one flag for each link.")
        cdef Mentions found = shortlists.found
        cdef vector[int32_t] columns
        cdef Features features
        cdef Passed passed
        cdef const Mention* earlier
        cdef const Mention* later
        cdef int32_t anaphor, link
        for anaphor in range(found.count):
            later = &found.mentions[anaphor]
            columns.push_back(antecedent_column(later))
            self.mention_weights.begin(&features)
            mention_features(found, later, &features)
            mentions.append(&features)
            memset(&passed, 0, sizeof(Passed))
            for link in range(shortlists.bounds[anaphor], shortlists.bounds[anaphor + 1]):
                earlier = &found.mentions[shortlists.antecedents[link]]
                self.pair_weights.begin(&features)
                pair_features(found, earlier, later, &passed, &features)
                pass_over(&passed, earlier, later)
                if wanted[link]:
                    pairs.append(&features)
        return int32_array(columns)
