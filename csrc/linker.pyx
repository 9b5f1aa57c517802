"""The head scorer g and the pair scorer f. Inference and training read the same features."""
cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset
from libcpp.vector cimport vector

from .antecedents cimport Antecedents
from .features cimport FeatureRows, Features, Weights, int32_array
from .mention_features cimport mention_features
from .mentions cimport KIND_PRONOUN, Mention, Mentions
from .pair_features cimport Passed, pair_features, pass_over


# A link's score is its own features' sum, plus the antecedent's column for that kind of anaphor, less the
# anaphor's score for starting a new entity. So the dummy antecedent scores 0.
cpdef enum Column:
    AS_HEAD, AS_NEW_ENTITY, BEFORE_PRONOUN, BEFORE_PHRASE, N_COLUMNS

SCORE_ONE = 1024  # the integer score of one unit of log odds


cdef inline Column antecedent_column(const Mention* anaphor) noexcept nogil:
    return BEFORE_PRONOUN if anaphor.kind == KIND_PRONOUN else BEFORE_PHRASE


@cython.final
cdef class Linker:
    cdef Weights mention_weights
    cdef Weights pair_weights

    def __cinit__(self, arrays, groups):
        self.mention_weights = Weights(arrays, "mentions", N_COLUMNS, groups)
        self.pair_weights = Weights(arrays, "pairs", 1, groups)

    def scores(self, Antecedents shortlists not None):
        """The score of each candidate as a head, and of each shortlisted link."""
        cdef Mentions found = shortlists.found
        cdef vector[int32_t] own, head_scores, link_scores
        cdef Features features
        cdef Passed passed
        cdef const Mention* later
        cdef int32_t anaphor, antecedent, link
        with nogil:
            own.assign(<size_t>found.count * N_COLUMNS, 0)
            head_scores.resize(found.count)
            link_scores.resize(shortlists.antecedents.size())
            for anaphor in range(found.count):
                later = &found.mentions[anaphor]
                self.mention_weights.begin(&features)
                mention_features(found, later, &features)
                self.mention_weights.accumulate(&features, &own[anaphor * N_COLUMNS])
                head_scores[anaphor] = own[anaphor * N_COLUMNS + AS_HEAD]
                memset(&passed, 0, sizeof(Passed))
                for link in range(shortlists.bounds[anaphor], shortlists.bounds[anaphor + 1]):
                    antecedent = shortlists.antecedents[link]
                    self.pair_weights.begin(&features)
                    pair_features(found, &found.mentions[antecedent], later, &passed, &features)
                    pass_over(&passed, &found.mentions[antecedent], later)
                    link_scores[link] = (
                        self.pair_weights.total(&features)
                        + own[antecedent * N_COLUMNS + antecedent_column(later)]
                        - own[anaphor * N_COLUMNS + AS_NEW_ENTITY]
                    )
        return int32_array(head_scores), int32_array(link_scores)

    def training_rows(self, Antecedents shortlists not None, FeatureRows mentions not None, FeatureRows pairs not None):
        """Append a row for each candidate and each link. Return the column that scores each one's antecedents."""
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
                pairs.append(&features)
        return int32_array(columns)
