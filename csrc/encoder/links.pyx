"""The encoder's third stage: a vector for each candidate, its shortlist, and f for each link on that."""
cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from ..base.doc cimport Span
from ..base.log_odds cimport ONE, log_sum
from ..base.vector cimport vector
from ..linear.features cimport int32_array
from ..neural.lanes cimport FRACTION_ONE, SHARE_ONE
from ..neural.layers cimport Layer, Processor, apply_layer, load_layer
from ..neural.neural cimport PANEL, Aligned
from .pairs cimport N_PAIR_GROUPS, N_PAIR_ROWS, PairRows, Side, pair_rows, side_of
from .shortlists cimport FURTHEST, N_TERMS, SHORTLIST, TO_SCORE, Best, Keys, prepare_keys, put_nearest_first, shortlist
from .spans cimport TokenHeads
from .states cimport BLOCK, STATE_UNITS, WORD_UNITS, Encoder, States
from .traits cimport TokenCandidates

import numpy as np

from fastcoref._util.arrays import damaged, require


cdef enum:
    MENTION_INPUTS = 2 * STATE_UNITS + 3 * WORD_UNITS
    MAX_UNITS = 256
    MAX_ROUNDS = 4
    MOST_AVERAGED = 128  # words; more would overflow their sum
    LEAST_PRIOR = -3 * ONE
    ODDS_STEP = ONE // 32
    N_ODDS = 256

cdef const int16_t[::1] FARNESS = np.rint(np.log2(np.arange(FURTHEST + 1).clip(1)) / 4 * ONE).astype(np.int16)
cdef const int32_t[::1] ODDS = np.rint(np.exp(-np.arange(N_ODDS) * ODDS_STEP / <double>ONE) * 2**16).astype(np.int32)

cdef cppclass Round:
    Layer gate  # before it, but for the first
    Layer sides  # a mention's part as the later one of a pair, and then as the earlier
    Layer product
    const int16_t* facts  # [N_PAIR_ROWS, width]
    const int16_t* out
    int32_t bias

cdef cppclass Workspace:
    Processor* processor
    int32_t count
    vector[Side] sides
    Aligned[uint8_t] mentions  # [candidate, unit]
    Aligned[uint8_t] revised  # the same for the next round
    Aligned[int16_t] as_earlier  # [candidate, unit]
    vector[int32_t] bounds
    vector[int32_t] antecedents
    vector[int32_t] coarse
    vector[PairRows] facts
    vector[int32_t] scores
    Aligned[uint8_t] inputs  # these are for one block
    Aligned[int32_t] sums
    Aligned[int16_t] values
    Aligned[int16_t] other_values


cdef int width_of(arrays, str name, int extra=0) except -1:
    cdef Py_ssize_t width = len(require(arrays, f"{name}.bias", np.int32, (None,))) - extra
    if not 0 < width <= MAX_UNITS - extra or width % PANEL:
        raise damaged(f"the layer {name!r} has {width} units")
    return width


cdef const int16_t* values_of(list owners, arrays, str name, shape) except NULL:
    cdef const int16_t[::1] values = require(arrays, name, np.int16, shape).ravel()
    owners.append(values)
    return &values[0]


@cython.final
cdef class LinkScorer:
    """Read-only once built. A link is shortlisted only if its first score is above `least_score`."""

    cdef Layer mention, query, key
    cdef vector[Round] rounds
    cdef list owners  # of the rounds' arrays
    cdef int units, key_units, pair_units
    cdef int32_t least_score

    def __cinit__(self, arrays, Encoder encoder not None, int32_t least_score):
        cdef int number, n_rounds = 1
        cdef Round* own
        kernels = &encoder.processor.kernels
        self.units, self.key_units = width_of(arrays, "mention"), width_of(arrays, "key", 1)
        self.pair_units, self.least_score, self.owners = width_of(arrays, "round0.product"), least_score, []
        load_layer(kernels, &self.mention, arrays, "mention", MENTION_INPUTS, 0, self.units)
        load_layer(kernels, &self.query, arrays, "query", self.units, 0, self.key_units + N_TERMS)
        load_layer(kernels, &self.key, arrays, "key", self.units, 0, self.key_units + 1)
        while n_rounds < MAX_ROUNDS and f"round{n_rounds}.out" in arrays:
            n_rounds += 1
        self.rounds.resize(n_rounds)
        for number in range(n_rounds):
            own, name = &self.rounds[number], f"round{number}"
            if number:
                load_layer(kernels, &own.gate, arrays, f"{name}.gate", 2 * self.units, 0, self.units)
            load_layer(kernels, &own.sides, arrays, f"{name}.sides", self.units, 0, 2 * self.pair_units)
            load_layer(kernels, &own.product, arrays, f"{name}.product", self.units, 0, self.pair_units)
            own.facts = values_of(self.owners, arrays, f"{name}.facts", (N_PAIR_ROWS, self.pair_units))
            own.out = values_of(self.owners, arrays, f"{name}.out", (self.pair_units,))
            own.bias = values_of(self.owners, arrays, f"{name}.out_bias", (1,))[0]

    def score(self, group):
        """For each `TokenHeads`, the fields of a `Scored`. The whole group is done without the GIL."""
        cdef list links = [DocumentLinks(heads) for heads in group]
        cdef vector[void*] documents  # owned by the list
        cdef DocumentLinks own
        cdef size_t number
        for own in links:
            documents.push_back(<void*>own)
        with nogil:
            for number in range(documents.size()):
                score_document(self, <DocumentLinks>documents[number])
        return [own.fields() for own in links]


@cython.final
cdef class DocumentLinks:
    cdef TokenCandidates candidates
    cdef vector[int32_t] bounds, antecedents, head_scores, link_scores

    def __cinit__(self, TokenHeads heads not None):
        self.candidates = TokenCandidates(heads)

    cdef tuple fields(self):
        return (
            self.candidates, int32_array(self.bounds), int32_array(self.antecedents), int32_array(self.head_scores),
            int32_array(self.link_scores),
        )


cdef int score_document(LinkScorer scorer, DocumentLinks links) except -1 nogil:
    cdef Workspace work
    cdef size_t number
    links.candidates.describe()
    prepare(scorer, &work, links.candidates.heads.states, links.candidates)
    for number in range(work.sides.size()):
        links.head_scores.push_back(links.candidates.heads.scores[work.sides[number].anchor])
    embed_mentions(scorer, &work, links.candidates.heads.states)
    list_antecedents(scorer, &work, links.candidates.heads.states, links.head_scores.data())
    for number in range(scorer.rounds.size()):
        if number:
            drop_hopeless(&work, scorer.least_score)
            take_on_antecedents(scorer, &work, &scorer.rounds[number])
        score_links(scorer, &work, &scorer.rounds[number])
    links.bounds.swap(work.bounds)
    links.antecedents.swap(work.antecedents)
    links.link_scores.swap(work.scores)
    return 0


cdef int prepare(LinkScorer scorer, Workspace* work, States states, TokenCandidates candidates) except -1 nogil:
    cdef int32_t index, count = candidates.count, rows = min(count, <int>BLOCK)
    cdef int widest = max(scorer.units, scorer.query.n_columns, <int>SHORTLIST * scorer.pair_units)
    work.processor, work.count = &states.encoder.processor, count
    work.sides.resize(count)
    for index in range(count):
        work.sides[index] = side_of(states, candidates.traits[index].head.anchor, candidates.extents[index].tokens)
    work.mentions.allot(<size_t>count * scorer.units)
    work.as_earlier.allot(<size_t>count * scorer.pair_units)
    work.inputs.allot(rows * max(<int>MENTION_INPUTS, <int>SHORTLIST * scorer.units))
    work.sums.allot(rows * widest)
    work.values.allot(rows * widest)
    work.other_values.allot(rows * widest)
    return 0


cdef void mean_word(Processor* processor, States states, Span extent, uint8_t* out) noexcept nogil:
    cdef int16_t totals[WORD_UNITS]
    cdef int32_t token, n_words = min(extent.end - extent.start, <int>MOST_AVERAGED)
    memset(totals, 0, sizeof(totals))
    for token in range(extent.start, extent.start + n_words):
        processor.lanes.add_share(totals, states.word(token), WORD_UNITS, 1)
    processor.lanes.mean_bytes(totals, WORD_UNITS, FRACTION_ONE // n_words, out)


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
            side, out = &work.sides[first + index], work.inputs.data() + index * MENTION_INPUTS
            out = appended(out, states.state(side.anchor), STATE_UNITS)
            out = appended(out, states.state(side.extent.end - 1), STATE_UNITS)
            out = appended(out, states.word(side.anchor), WORD_UNITS)
            out = appended(out, states.word(side.extent.start), WORD_UNITS)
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
    prepare_keys(&keys, work.count, scorer.key_units, &FARNESS[0])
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
        best.count, best.least = 0, scorer.least_score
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


cdef void score_links(LinkScorer scorer, Workspace* work, Round* own) noexcept nogil:
    cdef int32_t anaphor, link, first = 0, end, first_link
    cdef int group, width = scorer.pair_units
    cdef int16_t* sides
    cdef int16_t* hidden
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
            memcpy(work.as_earlier.data() + <size_t>anaphor * width, sides + width, width * sizeof(int16_t))
            for link in range(work.bounds[anaphor], work.bounds[anaphor + 1]):
                hidden = work.values.data() + (link - first_link) * width
                lanes.add_values(hidden, sides, width)
                lanes.add_values(hidden, work.as_earlier.data() + <size_t>work.antecedents[link] * width, width)
                for group in range(N_PAIR_GROUPS):
                    lanes.add_values(hidden, own.facts + work.facts[link].rows[group] * width, width)
                work.scores[link] = work.coarse[link] + own.bias + lanes.hidden_score(hidden, own.out, width)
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
    cdef int16_t totals[MAX_UNITS]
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


cdef int take_on_antecedents(LinkScorer scorer, Workspace* work, Round* own) except -1 nogil:
    """Each mention's vector moves toward those of its likely antecedents."""
    cdef int32_t row, size, first = 0
    cdef int units = scorer.units
    cdef uint8_t* inputs
    work.revised.allot(<size_t>work.count * units)
    while first < work.count:
        size = min(<int>BLOCK, work.count - first)
        for row in range(size):
            inputs = appended(work.inputs.data() + row * 2 * units, vector_of(scorer, work, first + row), units)
            expected_antecedent(scorer, work, first + row, inputs)
        apply_layer(work.processor, &own.gate, work.inputs.data(), size, work.sums.data(), work.values.data())
        for row in range(size):
            inputs = work.inputs.data() + row * 2 * units
            work.processor.lanes.blend(work.values.data() + row * units, inputs, inputs + units, units,
                                       work.revised.data() + <size_t>(first + row) * units)
        first += size
    memcpy(work.mentions.data(), work.revised.data(), <size_t>work.count * units)
    return 0
