"""The encoder's third stage: a vector for each candidate, its shortlist, and f for each link on that."""
cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, memset

from ..base.doc cimport Span
from ..base.log_odds cimport ONE, log_sum
from ..linear.features cimport int32_array
from ..neural.lanes cimport FRACTION_ONE, MAX_WIDTH, SHARE_ONE
from ..neural.layers cimport (
    BLOCK, Processor, apply_layer, checked_width, count_of, load_layer, load_values, n_columns_of,
)
from ..neural.neural cimport PANEL
from .pairs cimport N_PAIR_GROUPS, N_PAIR_ROWS, PairRows, Side, pair_rows, side_of
from .shortlists cimport (
    FURTHEST, MAX_SHORTLIST, N_TERMS, TO_SCORE, Best, Keys, prepare_keys, put_nearest_first, shortlist,
)
from .spans cimport TokenHeads
from .states cimport Encoder, States

import numpy as np

from fastcoref._util.arrays import require


cdef enum:
    MAX_ROUNDS = 4
    MOST_RECALLED = 4096  # candidates whose part as the earlier of a pair is kept
    MOST_AVERAGED = 128  # words; more would overflow their sum
    LEAST_PRIOR = -3 * ONE
    ODDS_STEP = ONE // 32
    N_ODDS = 256

USUAL_SHORTLIST = np.array([8, 256], np.int32)  # its length and its window, unless the model has its own
cdef const int16_t[::1] FARNESS = np.rint(np.log2(np.arange(FURTHEST + 1).clip(1)) / 4 * ONE).astype(np.int16)
cdef const int32_t[::1] ODDS = np.rint(np.exp(-np.arange(N_ODDS) * ODDS_STEP / <double>ONE) * 2**16).astype(np.int32)

cdef cppclass Workspace:
    Processor* processor
    int32_t count
    vector[Side] sides
    Aligned[uint8_t] mentions  # [candidate, unit]
    Aligned[int16_t] as_earlier  # [candidate % MOST_RECALLED, unit]
    Aligned[int16_t] far_sides  # of an antecedent that is no longer recalled
    vector[int32_t] bounds
    vector[int32_t] antecedents
    vector[int32_t] coarse
    vector[PairRows] facts
    vector[int32_t] scores
    Aligned[uint8_t] inputs  # these are for one block
    Aligned[int32_t] sums
    Aligned[int16_t] values
    Aligned[int16_t] other_values


@cython.final
cdef class LinkScorer:
    """Read-only once built. A link is shortlisted only if its first score is above `least_score`."""

    def __cinit__(self, arrays, Encoder encoder not None, int32_t least_score):
        cdef int number, n_inputs = 2 * encoder.state_units + 3 * encoder.word_units
        cdef Round* own
        kernels = &encoder.processor.kernels
        self.units = checked_width("a mention", n_columns_of(arrays, "mention"), PANEL)
        self.key_units = checked_width("a key", n_columns_of(arrays, "key") - 1, PANEL)
        self.pair_units = checked_width("a pair", n_columns_of(arrays, "round0.product"), PANEL)
        listing = require({"shortlist": USUAL_SHORTLIST} | dict(arrays), "shortlist", np.int32, (2,))
        self.shortlist = checked_width("a shortlist", listing[0], 1, MAX_SHORTLIST)
        self.window, self.least_score = checked_width("a shortlist's window", listing[1], 1, FURTHEST), least_score
        load_layer(kernels, &self.mention, arrays, "mention", n_inputs, 0, self.units)
        load_layer(kernels, &self.query, arrays, "query", self.units, 0, self.key_units + N_TERMS)
        load_layer(kernels, &self.key, arrays, "key", self.units, 0, self.key_units + 1)
        self.rounds.resize(count_of(arrays, lambda round: f"round{round}.out", MAX_ROUNDS))
        for number in range(<int>self.rounds.size()):
            own, name = &self.rounds[number], f"round{number}"
            if number:
                load_layer(kernels, &own.gate, arrays, f"{name}.gate", 2 * self.units, 0, self.units)
            load_layer(kernels, &own.sides, arrays, f"{name}.sides", self.units, 0, 2 * self.pair_units)
            load_layer(kernels, &own.product, arrays, f"{name}.product", self.units, 0, self.pair_units)
            load_values(own.facts, arrays, f"{name}.facts", (N_PAIR_ROWS, self.pair_units))
            load_values(own.out, arrays, f"{name}.out", (self.pair_units,))
            own.bias = require(arrays, f"{name}.out_bias", np.int16, (1,))[0]

    def score(self, TokenHeads heads not None):
        """The fields of a `Scored`."""
        cdef TokenCandidates candidates = TokenCandidates(heads)
        cdef Scores scores
        with nogil:
            self.fill(candidates, &scores)
        return (
            candidates, int32_array(scores.bounds), int32_array(scores.antecedents), int32_array(scores.of_heads),
            int32_array(scores.of_links),
        )

    cdef int fill(self, TokenCandidates candidates, Scores* scores) except -1 nogil:
        cdef Workspace work
        cdef size_t number
        candidates.describe()
        prepare(self, &work, candidates.heads.states, candidates)
        scores.of_heads.resize(work.count)
        for number in range(work.sides.size()):
            scores.of_heads[number] = candidates.heads.scores[work.sides[number].anchor]
        embed_mentions(self, &work, candidates.heads.states)
        list_antecedents(self, &work, candidates.heads.states, scores.of_heads.data())
        for number in range(self.rounds.size()):
            if number:
                drop_hopeless(&work, self.least_score)
                take_on_antecedents(self, &work, &self.rounds[number])
            score_links(self, &work, &self.rounds[number])
        scores.bounds.swap(work.bounds)
        scores.antecedents.swap(work.antecedents)
        scores.of_links.swap(work.scores)
        return 0


cdef int prepare(LinkScorer scorer, Workspace* work, States states, TokenCandidates candidates) except -1 nogil:
    cdef int32_t index, count = candidates.count, rows = min(count, <int>BLOCK)
    cdef int widest = max(scorer.units, scorer.query.n_columns, max(scorer.shortlist, 2) * scorer.pair_units)
    work.processor, work.count = &states.encoder.processor, count
    work.sides.resize(count)
    for index in range(count):
        work.sides[index] = side_of(states, candidates.traits[index].head.anchor, candidates.extents[index].tokens)
    work.mentions.allot(<size_t>count * scorer.units)
    work.as_earlier.allot(min(count, <int>MOST_RECALLED) * scorer.pair_units)
    work.far_sides.allot(2 * scorer.pair_units)
    work.bounds.reserve(count + 1)
    work.antecedents.reserve(<size_t>count * scorer.shortlist)  # since growing would hold two copies at once
    work.coarse.reserve(<size_t>count * scorer.shortlist)
    work.facts.reserve(<size_t>count * scorer.shortlist)
    work.inputs.allot(rows * max(scorer.mention.depth, max(scorer.shortlist, 2) * scorer.units))
    work.sums.allot(rows * widest)
    work.values.allot(rows * widest)
    work.other_values.allot(rows * widest)
    return 0


cdef void mean_word(Processor* processor, States states, Span extent, uint8_t* out) noexcept nogil:
    cdef int16_t totals[MAX_WIDTH]
    cdef int32_t token, n_words = min(extent.end - extent.start, <int>MOST_AVERAGED)
    cdef const uint8_t* words = states.words_of(extent.start, extent.start + n_words)
    cdef int width = states.encoder.word_units
    memset(totals, 0, width * sizeof(int16_t))
    for token in range(n_words):
        processor.lanes.add_share(totals, words + token * width, width, 1)
    processor.lanes.mean_bytes(totals, width, FRACTION_ONE // n_words, out)


cdef inline uint8_t* appended(uint8_t* out, const uint8_t* units, int n) noexcept nogil:
    memcpy(out, units, n)
    return out + n


cdef void embed_mentions(LinkScorer scorer, Workspace* work, States states) noexcept nogil:
    cdef int32_t index, size, first = 0
    cdef const Side* side
    cdef uint8_t* out
    while first < work.count:
        size = min(<int>BLOCK, work.count - first)
        for index in range(size):
            side, out = &work.sides[first + index], work.inputs.data() + index * scorer.mention.depth
            out = appended(out, states.state(side.anchor), states.encoder.state_units)
            out = appended(out, states.state(side.extent.end - 1), states.encoder.state_units)
            out = appended(out, states.words_of(side.anchor, side.anchor + 1), states.encoder.word_units)
            out = appended(out, states.words_of(side.extent.start, side.extent.start + 1), states.encoder.word_units)
            mean_word(work.processor, states, side.extent, out)
        apply_layer(work.processor, &scorer.mention, work.inputs.data(), size, work.sums.data(), work.values.data())
        work.processor.lanes.tanh_bytes(work.values.data(), size * scorer.units, vector_of(scorer, work, first))
        first += size


cdef inline uint8_t* vector_of(LinkScorer scorer, Workspace* work, int32_t candidate) noexcept nogil:
    return work.mentions.data() + <size_t>candidate * scorer.units


cdef int list_antecedents(
    LinkScorer scorer, Workspace* work, States states, const int32_t* head_scores
) except -1 nogil:
    cdef Keys keys
    cdef Best best
    cdef int32_t anaphor, row, place, prior, size
    cdef const int16_t* key
    prepare_keys(&keys, work.count, scorer.key_units, scorer.window, &FARNESS[0])
    work.bounds.push_back(0)
    for anaphor in range(work.count):
        row = anaphor % BLOCK
        if row == 0:
            size = min(<int>BLOCK, work.count - anaphor)
            apply_layer(work.processor, &scorer.query, vector_of(scorer, work, anaphor), size, work.sums.data(),
                        work.values.data())
            apply_layer(work.processor, &scorer.key, vector_of(scorer, work, anaphor), size, work.sums.data(),
                        work.other_values.data())
        prior = max(-log_sum(0, -head_scores[anaphor]), <int>LEAST_PRIOR)  # the log of its chance to be a mention
        best.count, best.most, best.least = 0, scorer.shortlist, scorer.least_score
        shortlist(&work.processor.lanes, &keys, states.doc.tokens, work.sides.data(), anaphor,
                  work.values.data() + row * scorer.query.n_columns, prior, &best)
        key = work.other_values.data() + row * scorer.key.n_columns
        memcpy(keys.vectors.data() + <size_t>anaphor * keys.width, key, keys.width * sizeof(int16_t))
        keys.biases[anaphor] = prior + key[keys.width] * TO_SCORE
        put_nearest_first(&best)
        for place in range(best.count):
            work.antecedents.push_back(best.entries[place].antecedent)
            work.coarse.push_back(best.entries[place].score)
            work.facts.push_back(pair_rows(states, &work.sides[best.entries[place].antecedent], &work.sides[anaphor]))
        work.bounds.push_back(work.antecedents.size())
    work.scores.resize(work.antecedents.size())
    return 0


cdef inline const int16_t* earlier_side(
    LinkScorer scorer, Workspace* work, Round* own, int32_t earlier, int32_t later
) noexcept nogil:
    if later - earlier < MOST_RECALLED:
        return work.as_earlier.data() + earlier % MOST_RECALLED * scorer.pair_units
    apply_layer(work.processor, &own.sides, vector_of(scorer, work, earlier), 1, work.sums.data(),
                work.far_sides.data())
    return work.far_sides.data() + scorer.pair_units


cdef void score_links(LinkScorer scorer, Workspace* work, Round* own) noexcept nogil:
    cdef int32_t anaphor, link, first = 0, end, first_link
    cdef int group, width = scorer.pair_units
    cdef int16_t* sides
    cdef const int16_t* parts[N_PAIR_GROUPS + 3]  # of a pair's hidden layer
    lanes = &work.processor.lanes
    while first < work.count:
        end, first_link = min(first + BLOCK, work.count), work.bounds[first]
        apply_layer(work.processor, &own.sides, vector_of(scorer, work, first), end - first, work.sums.data(),
                    work.other_values.data())
        for anaphor in range(first, end):
            for link in range(work.bounds[anaphor], work.bounds[anaphor + 1]):
                lanes.multiply_bytes(vector_of(scorer, work, anaphor), vector_of(scorer, work, work.antecedents[link]),
                                     scorer.units, work.inputs.data() + (link - first_link) * scorer.units)
        apply_layer(work.processor, &own.product, work.inputs.data(), work.bounds[end] - first_link, work.sums.data(),
                    work.values.data())
        for anaphor in range(first, end):
            sides = work.other_values.data() + (anaphor - first) * 2 * width
            memcpy(work.as_earlier.data() + anaphor % MOST_RECALLED * width, sides + width, width * sizeof(int16_t))
            for link in range(work.bounds[anaphor], work.bounds[anaphor + 1]):
                parts[0], parts[1] = work.values.data() + (link - first_link) * width, sides
                parts[2] = earlier_side(scorer, work, own, work.antecedents[link], anaphor)
                for group in range(N_PAIR_GROUPS):
                    parts[3 + group] = own.facts.data() + work.facts[link].rows[group] * width
                work.scores[link] = work.coarse[link] + own.bias + lanes.hidden_score(
                    parts, N_PAIR_GROUPS + 3, own.out.data(), width
                )
        first = end


cdef int drop_hopeless(Workspace* work, int32_t least_score) except -1 nogil:
    """A further round is only for the links that the last one left in doubt, or liked."""
    cdef int32_t anaphor, link = 0, n_kept = 0
    for anaphor in range(work.count):
        while link < work.bounds[anaphor + 1]:
            work.antecedents[n_kept], work.coarse[n_kept] = work.antecedents[link], work.coarse[link]
            work.facts[n_kept], work.scores[n_kept] = work.facts[link], work.scores[link]
            n_kept += work.scores[link] > least_score
            link += 1
        work.bounds[anaphor + 1] = n_kept
    work.antecedents.resize(n_kept)
    work.scores.resize(n_kept)
    return 0


cdef inline int32_t odds_against(int32_t score, int32_t best) noexcept nogil:
    cdef int64_t steps = (<int64_t>best - score + ODDS_STEP // 2) // ODDS_STEP
    return ODDS[steps] if steps < N_ODDS else 0


cdef void expected_antecedent(LinkScorer scorer, Workspace* work, int32_t anaphor, uint8_t* out) noexcept nogil:
    """The mean of its antecedents' vectors by their chances. Having none counts as having itself."""
    cdef int16_t totals[MAX_WIDTH]
    cdef int32_t link, share, best = 0, total, so_far = 0, shared_out = 0
    for link in range(work.bounds[anaphor], work.bounds[anaphor + 1]):
        best = max(best, work.scores[link])
    total = odds_against(0, best)
    for link in range(work.bounds[anaphor], work.bounds[anaphor + 1]):
        total += odds_against(work.scores[link], best)
    memset(totals, 0, scorer.units * sizeof(int16_t))
    for link in range(work.bounds[anaphor], work.bounds[anaphor + 1]):
        so_far += odds_against(work.scores[link], best)
        share = (so_far * SHARE_ONE + total // 2) // total - shared_out  # so that the rounded shares add up
        if share:
            work.processor.lanes.add_share(totals, vector_of(scorer, work, work.antecedents[link]), scorer.units, share)
            shared_out += share
    work.processor.lanes.add_share(totals, vector_of(scorer, work, anaphor), scorer.units, SHARE_ONE - shared_out)
    work.processor.lanes.mean_bytes(totals, scorer.units, (FRACTION_ONE + 1) // SHARE_ONE, out)


cdef void take_on_antecedents(LinkScorer scorer, Workspace* work, Round* own) noexcept nogil:
    """Each mention's vector moves toward those of its likely antecedents. The last go first, so it is in place."""
    cdef int32_t row, size, first = work.count
    cdef int units = scorer.units
    cdef uint8_t* inputs
    while first:
        size = min(<int>BLOCK, first)
        first -= size
        for row in range(size):
            inputs = appended(work.inputs.data() + row * 2 * units, vector_of(scorer, work, first + row), units)
            expected_antecedent(scorer, work, first + row, inputs)
        apply_layer(work.processor, &own.gate, work.inputs.data(), size, work.sums.data(), work.values.data())
        for row in range(size):
            inputs = work.inputs.data() + row * 2 * units
            work.processor.lanes.blend(work.values.data() + row * units, inputs, inputs + units, units,
                                       vector_of(scorer, work, first + row))
