# Each candidate's best earlier ones, by a dot product and their distance.
from libc.stdint cimport int16_t, int32_t

from ..base.doc cimport NONE, Token
from ..base.lastseen cimport LastSeen, reserve, see
from ..base.log_odds cimport ONE
from ..base.vector cimport vector
from ..neural.lanes cimport VALUE_ONE, Lanes
from ..neural.neural cimport Aligned
from .pairs cimport Side


cdef enum:
    MAX_SHORTLIST = 32
    MOST_BEYOND_WINDOW = 12
    FURTHEST = 1024  # longer distances count as this one
    TO_SCORE = ONE // VALUE_ONE
    SAME_HEAD_PRIOR = 2 * ONE

# They follow a query's vector.
cdef enum Term:
    OWN_TERM, IF_SAME, BY_DISTANCE, BY_DISTANCE_IF_SAME, N_TERMS

cdef struct Listed:
    int32_t antecedent
    int32_t score

cdef struct Best:
    int count
    int most
    int32_t least  # the score to beat
    Listed entries[MAX_SHORTLIST]  # the best first

# The candidates so far.
cdef cppclass Keys:
    Aligned[int16_t] vectors  # [candidate, width]
    int width
    vector[int32_t] biases
    vector[int32_t] same_before  # the last candidate with the same head word
    LastSeen words
    int32_t window  # in tokens; a candidate with the same head word may be any distance away
    int32_t window_start
    vector[int32_t] dots  # of the query in hand with the keys in its window
    const int16_t* farness  # a quarter of each distance's binary logarithm, as a score


cdef inline int prepare_keys(Keys* keys, int32_t count, int width, int window, const int16_t* farness) except -1 nogil:
    keys.vectors.reset(<size_t>count * width)
    keys.biases.resize(count)
    keys.same_before.resize(count)
    keys.dots.resize(min(count, window))
    keys.width, keys.window, keys.window_start, keys.farness = width, window, 0, farness
    return reserve(&keys.words, count)


cdef inline void offer(Best* best, int32_t antecedent, int32_t score) noexcept nogil:
    """On a tie, the one that was offered first stays ahead."""
    cdef int place
    if score <= best.least:
        return
    best.count = min(best.count + 1, best.most)
    place = best.count - 1
    while place and best.entries[place - 1].score < score:
        best.entries[place] = best.entries[place - 1]
        place -= 1
    best.entries[place] = Listed(antecedent, score)
    if best.count == best.most:
        best.least = best.entries[best.most - 1].score


cdef inline void shortlist(
    Lanes* lanes, Keys* keys, const Token* tokens, const Side* sides, int32_t anaphor, const int16_t* query,
    int32_t prior, Best* best,
) noexcept nogil:
    """`best` starts empty. The anaphor's own key must be in `keys` before the next call."""
    cdef int32_t* dots = keys.dots.data()
    cdef const int16_t* terms = query + keys.width
    cdef int32_t earlier, far, score, n_beyond = 0, anchor = sides[anaphor].anchor
    cdef int32_t own = prior + terms[<int>OWN_TERM] * TO_SCORE, slope = terms[<int>BY_DISTANCE] * TO_SCORE - ONE
    cdef int32_t own_if_same = own + terms[<int>IF_SAME] * TO_SCORE + SAME_HEAD_PRIOR
    cdef int32_t slope_if_same = slope + terms[<int>BY_DISTANCE_IF_SAME] * TO_SCORE
    cdef int32_t same = see(&keys.words, tokens[anchor].norm, anaphor)
    keys.same_before[anaphor] = same
    # Given mentions may share a head, and so be more than the tokens.
    while anchor - sides[keys.window_start].anchor > keys.window or anaphor - keys.window_start > keys.window:
        keys.window_start += 1
    cdef int32_t first = keys.window_start
    lanes.key_scores(query, keys.vectors.data() + <size_t>first * keys.width, keys.width, anaphor - first, dots)
    for earlier in range(anaphor - 1, first - 1, -1):
        far, score = keys.farness[anchor - sides[earlier].anchor], dots[earlier - first] + keys.biases[earlier]
        if earlier == same:
            offer(best, earlier, score + own_if_same + slope_if_same * far // ONE)
            same = keys.same_before[same]
        else:
            offer(best, earlier, score + own + slope * far // ONE)
    while same != NONE and n_beyond < MOST_BEYOND_WINDOW:
        lanes.key_scores(query, keys.vectors.data() + <size_t>same * keys.width, keys.width, 1, &score)
        far = keys.farness[min(anchor - sides[same].anchor, <int>FURTHEST)]
        offer(best, same, score + keys.biases[same] + own_if_same + slope_if_same * far // ONE)
        same, n_beyond = keys.same_before[same], n_beyond + 1


cdef inline void put_nearest_first(Best* best) noexcept nogil:
    cdef int number, place
    cdef Listed entry
    for number in range(1, best.count):
        entry, place = best.entries[number], number
        while place and best.entries[place - 1].antecedent < entry.antecedent:
            best.entries[place] = best.entries[place - 1]
            place -= 1
        best.entries[place] = entry
