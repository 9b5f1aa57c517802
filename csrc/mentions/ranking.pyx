"""Chooses among whole clusters, by the summed odds of a mention's links to each."""
from ..base.doc cimport NONE
from ..base.log_odds cimport IMPOSSIBLE, ONE, log_sum


cdef enum:
    HOPELESS_GAP = 5 * ONE  # no correction lifts an option that is so far behind


cdef class Ranking:
    """`offset` favours joining a cluster over starting one.

    A scorer that knows more of whole clusters overrides the first three methods, and serves one document.
    """

    def __init__(self, int32_t offset):
        self.offset = offset

    cdef void note_link(self, Option* option, int32_t antecedent, int32_t anaphor) noexcept nogil:
        pass

    cdef int note_mention(self, int32_t cluster, int32_t mention) except -1 nogil:
        """Clusters are numbered as they are started."""
        return 0

    cdef int correct(self, const Option* option, int32_t anaphor, int32_t* score) except -1 nogil:
        return 0

    cdef int choose(self, const vector[Option]& options, int32_t anaphor, Choice* choice) except -1 nogil:
        cdef const Option* option
        cdef size_t place
        cdef int32_t score, top_mass = -max(self.offset, 0), best = IMPOSSIBLE, rivals = 0
        for place in range(options.size()):
            top_mass = max(top_mass, options[place].mass)
        choice.antecedent = NONE
        for place in range(options.size()):
            option = &options[place]
            if option.mass < top_mass - HOPELESS_GAP:
                continue
            score = option.mass
            self.correct(option, anaphor, &score)
            rivals = log_sum(rivals, min(score, best))
            if score > best:
                best, choice.antecedent = score, option.antecedent
        choice.odds = best - rivals
        if best + self.offset <= 0:
            choice.antecedent = NONE
        return 0
