# Arithmetic on integer log odds, which gives the same result on every processor.
from libc.stdint cimport int32_t, int64_t


cdef enum:
    ONE = 1024  # the integer score of one unit of log odds
    LOG_TWO = 710
    NEGLIGIBLE_GAP = 6 * ONE
    IMPOSSIBLE = -1000 * ONE


cdef inline int32_t log_sum(int32_t one, int32_t other) noexcept nogil:
    """log(exp(one) + exp(other)), to within 0.03."""
    cdef int64_t closeness = max(0, NEGLIGIBLE_GAP - (<int64_t>max(one, other) - min(one, other)))
    closeness = closeness * closeness // NEGLIGIBLE_GAP
    return max(one, other) + <int32_t>(closeness * closeness * LOG_TWO // NEGLIGIBLE_GAP // NEGLIGIBLE_GAP)


cdef inline int level(int32_t score, int steps_per_unit, int n_units) noexcept nogil:
    """A score as one of a few levels, for a feature. Scores beyond `n_units` either way share a level."""
    return (max(-n_units * ONE, min(score, n_units * ONE)) + n_units * ONE) * steps_per_unit // ONE
