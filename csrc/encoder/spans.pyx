"""The encoder's second stage: which tokens head mentions, and where each mention starts and ends."""
cimport cython
from libc.string cimport memcpy
from libcpp.algorithm cimport sort

from ..base.doc cimport NONE, ORNAMENT, SPEAKER_LABEL
from ..base.log_odds cimport IMPOSSIBLE
from ..mentions.candidates cimport FROM_TAGGER, FROM_TITLES, Source
from ..neural.lanes cimport EDGE_GROUP
from ..neural.layers cimport BLOCK, Processor, apply_layer, checked_width, load_layer, n_columns_of
from ..neural.neural cimport Aligned
from .states cimport Encoder

import numpy as np

from fastcoref._util.arrays import require
from fastcoref.errors import InputError


cdef enum:
    NO_HEAD = <int>SPEAKER_LABEL | <int>ORNAMENT
    MOST_KEYS = 256  # the tokens whose keys are kept at once
    MAX_SPAN_HEADS = LEFT_REACH + RIGHT_REACH

cdef cppclass Edges:
    Aligned[int16_t] keys  # of the tokens `kept`
    Span kept
    Aligned[int32_t] sums  # these two are for one block
    Aligned[int16_t] queries
    int32_t left[LEFT_REACH]  # the scores of the places on each side of the head in hand, from the head outward
    int32_t right[RIGHT_REACH]
    int n_left
    int n_right


@cython.final
cdef class SpanScorer:
    """Read-only once built. A token whose g is above `least_head_score` is a candidate."""

    def __cinit__(self, arrays, Encoder encoder not None, int32_t least_head_score):
        cdef int width = encoder.state_units
        self.units = checked_width("an edge", n_columns_of(arrays, "head"), EDGE_GROUP)
        load_layer(&encoder.processor.kernels, &self.head, arrays, "head", width, 0, self.units)
        load_layer(&encoder.processor.kernels, &self.queries, arrays, "edge_query", width, 0, 2 * self.units)
        load_layer(&encoder.processor.kernels, &self.keys, arrays, "edge_key", width, 0, 2 * self.units)
        self.head_out = require(arrays, "head.out", np.int16, (self.units,))
        self.head_bias = require(arrays, "head.out_bias", np.int16, (1,))[0]
        self.offsets = require(arrays, "edge_offsets", np.int16, (LEFT_REACH + RIGHT_REACH, self.units))
        self.side_outs = require(arrays, "edge_outs", np.int16, (2, self.units))
        self.least_head_score = least_head_score


cdef int score_heads(TokenHeads heads, States states, SpanScorer scorer) except -1 nogil:
    cdef Processor* processor = &states.encoder.processor
    cdef Aligned[int32_t] sums
    cdef Aligned[int16_t] hidden
    cdef int32_t token, row, n_tokens = states.doc.n_tokens
    cdef const int16_t* values
    sums.allot(BLOCK * scorer.units)
    hidden.allot(BLOCK * scorer.units)
    heads.scores.resize(n_tokens)
    for token in range(n_tokens):
        row = token % BLOCK
        if row == 0:
            apply_layer(processor, &scorer.head, states.state(token), min(<int>BLOCK, n_tokens - token), sums.data(),
                        hidden.data())
        values = hidden.data() + row * scorer.units
        heads.scores[token] = scorer.head_bias + processor.lanes.hidden_score(
            &values, 1, &scorer.head_out[0], scorer.units
        )
        if heads.scores[token] > scorer.least_head_score and not states.doc.tokens[token].flags & NO_HEAD:
            heads.heads.push_back(Head(token, token + 1, token, 0, Span(0, 0), FROM_TAGGER))
    return 0


cdef int prepare(Edges* edges, TokenHeads heads) except -1 nogil:
    cdef int both_sides = 2 * heads.scorer.units
    edges.keys.allot(min(heads.states.doc.n_tokens, <int>MOST_KEYS) * both_sides)
    edges.sums.allot(BLOCK * both_sides)
    edges.queries.allot(BLOCK * both_sides)
    edges.kept = Span(0, 0)
    return 0


cdef void score_sides(
    Edges* edges, States states, SpanScorer scorer, int32_t anchor, const int16_t* query, int32_t most_keys
) noexcept nogil:
    """It works out the keys of `most_keys` tokens whenever it lacks one."""
    cdef Processor* processor = &states.encoder.processor
    cdef const int32_t* sentence = &states.doc.sentence_bounds[states.doc.tokens[anchor].sentence]
    cdef int32_t token, first = max(sentence[0], anchor - LEFT_REACH + 1), end = min(sentence[1], anchor + RIGHT_REACH)
    cdef int units = scorer.units
    if first < edges.kept.start or end > edges.kept.end:
        edges.kept = Span(first, min(max(end, first + most_keys), states.doc.n_tokens))
        token = first
        while token < edges.kept.end:
            apply_layer(processor, &scorer.keys, states.state(token), min(<int>BLOCK, edges.kept.end - token),
                        edges.sums.data(), edges.keys.data() + (token - first) * 2 * units)
            token += BLOCK
    cdef const int16_t* keys = edges.keys.data() + (anchor - edges.kept.start) * 2 * units
    edges.n_left, edges.n_right = anchor - first + 1, end - anchor
    processor.lanes.side_scores(
        query, keys, -2 * units, &scorer.offsets[0, 0], &scorer.side_outs[0, 0], units, edges.n_left, edges.left
    )
    processor.lanes.side_scores(
        query + units, keys + units, 2 * units, &scorer.offsets[<int>LEFT_REACH, 0],
        &scorer.side_outs[1, 0], units, edges.n_right, edges.right,
    )


cdef int best_place(const int32_t* scores, int nearest, int n, int32_t* margin) noexcept nogil:
    """From `nearest` outward. It lowers `margin` to that place's lead over the next best."""
    cdef int place, best = nearest
    cdef int32_t runner_up = IMPOSSIBLE
    if nearest >= n:
        return nearest
    for place in range(nearest + 1, n):
        runner_up = max(runner_up, min(scores[place], scores[best]))
        if scores[place] > scores[best]:
            best = place
    margin[0] = min(margin[0], scores[best] - runner_up)
    return best


cdef int32_t shortfall(const int32_t* scores, int place, int n) noexcept nogil:
    """How far a place is behind the best. One out of reach counts as the furthest."""
    cdef int32_t margin = 0
    return scores[best_place(scores, 0, n, &margin)] - scores[min(place, n - 1)]


cdef int32_t head_of(TokenHeads heads, Edges* edges, Span mention) noexcept nogil:
    """The token that most likely heads a mention with just these boundaries."""
    cdef int16_t* query = edges.queries.data()
    cdef int32_t token, merit, best = mention.start, best_merit = 2 * IMPOSSIBLE
    if mention.end - mention.start == 1:
        return best
    for token in range(mention.start, min(mention.end, mention.start + MAX_SPAN_HEADS)):
        apply_layer(&heads.states.encoder.processor, &heads.scorer.queries, heads.states.state(token), 1,
                    edges.sums.data(), query)
        score_sides(edges, heads.states, heads.scorer, token, query, MAX_SPAN_HEADS)
        merit = min(heads.scores[token], 0) - shortfall(edges.left, token - mention.start, edges.n_left)
        merit -= shortfall(edges.right, mention.end - 1 - token, edges.n_right)
        if merit > best_merit:
            best, best_merit = token, merit
    return best


cdef bint comes_first(const Head& one, const Head& other) noexcept nogil:
    if one.anchor != other.anchor:
        return one.anchor < other.anchor
    if one.extent.end - one.extent.start != other.extent.end - other.extent.start:
        return one.extent.end - one.extent.start < other.extent.end - other.extent.start
    return one.extent.start < other.extent.start


@cython.final
cdef class TokenHeads:
    """Each head is one token. They start as those that the network finds likely."""

    def __cinit__(self, States states not None, SpanScorer scorer not None):
        self.states, self.scorer = states, scorer

    cdef int find(self) except -1 nogil:
        """Runs the network, if it has not run."""
        self.states.encode()
        if self.scores.empty():
            score_heads(self, self.states, self.scorer)
        return 0

    cdef int add_tokens(self, vector[uint8_t]& wanted) except -1 nogil:
        """Before any span is added, each token that is flagged becomes a head too."""
        cdef int32_t token
        for token in range(<int32_t>self.heads.size()):
            wanted[self.heads[token].anchor] = True
        self.heads.clear()
        for token in range(self.states.doc.n_tokens):
            if wanted[token] and not self.states.doc.tokens[token].flags & NO_HEAD:
                self.heads.push_back(Head(token, token + 1, token, 0, Span(0, 0), FROM_TAGGER))
        return 0

    def anchors_of(self, spans):
        """The token that would head each of these mentions."""
        cdef Edges edges
        cdef Py_ssize_t start, end, n_tokens = self.states.doc.n_tokens
        with nogil:
            self.find()
        prepare(&edges, self)
        anchors = []
        for start, end in spans:
            if not 0 <= start < end <= n_tokens:
                raise InputError(f"The span ({start}, {end}) is empty or outside the {n_tokens} tokens.")
            anchors.append(head_of(self, &edges, Span(start, end)))
        return anchors

    def add_spans(self, spans, Source source):
        """A span that holds no head gets one. The mention of a title holds all of it."""
        cdef vector[int32_t] owners
        cdef int32_t start, end, anchor, token
        spans = list(spans)
        anchors = self.anchors_of(spans)
        owners.resize(self.states.doc.n_tokens, NONE)
        for token in range(<int32_t>self.heads.size()):
            owners[self.heads[token].anchor] = token
        for (start, end), anchor in zip(spans, anchors):
            if self.states.doc.tokens[anchor].flags & NO_HEAD:
                continue
            if source != FROM_TITLES and any([owners[token] != NONE for token in range(start, end)]):
                continue
            if owners[anchor] == NONE:
                owners[anchor] = self.heads.size()
                self.heads.push_back(Head(anchor, anchor + 1, anchor, 0, Span(0, 0), source))
            if source == FROM_TITLES:
                self.heads[owners[anchor]].start, self.heads[owners[anchor]].end = start, end
        sort(self.heads.begin(), self.heads.end(), comes_first)

    def replaced_by(self, spans):
        """The heads of these whole mentions and no others. Several may be one token."""
        cdef TokenHeads given = TokenHeads(self.states, self.scorer)
        cdef int32_t start, end, anchor
        spans = list(spans)
        for (start, end), anchor in zip(spans, self.anchors_of(spans)):
            given.heads.push_back(Head(anchor, anchor + 1, anchor, 0, Span(start, end), 0))
        given.scores.copy_from(self.scores)
        sort(given.heads.begin(), given.heads.end(), comes_first)
        return given

    def with_mentions(self, spans):
        """Each of these spans becomes a whole mention, and takes the place of any candidate on the same head."""
        cdef TokenHeads given = self.replaced_by(spans)
        cdef size_t number
        taken = {given.heads[number].anchor for number in range(given.heads.size())}
        for number in range(self.heads.size()):
            if self.heads[number].anchor not in taken:
                given.heads.push_back(self.heads[number])
        sort(given.heads.begin(), given.heads.end(), comes_first)
        return given

    cdef int widen(self, vector[Extent]& extents) except -1 nogil:
        cdef Edges edges
        cdef Aligned[uint8_t] inputs
        cdef int width = self.states.encoder.state_units
        cdef int32_t number, row, size, anchor, count
        cdef const Head* head
        cdef Extent* extent
        self.find()
        count = self.heads.size()
        prepare(&edges, self)
        inputs.allot(BLOCK * width)
        extents.resize(count)
        for number in range(count):
            if number % BLOCK == 0:
                size = min(<int>BLOCK, count - number)
                for row in range(size):
                    memcpy(inputs.data() + row * width, self.states.state(self.heads[number + row].anchor), width)
                apply_layer(&self.states.encoder.processor, &self.scorer.queries, inputs.data(), size,
                            edges.sums.data(), edges.queries.data())
            head, extent = &self.heads[number], &extents[number]
            extent.tokens, extent.margin, anchor = head.extent, -IMPOSSIBLE, head.anchor
            if not head.extent.end:
                score_sides(&edges, self.states, self.scorer, anchor,
                            edges.queries.data() + number % BLOCK * 2 * self.scorer.units, MOST_KEYS)
                extent.tokens = Span(
                    anchor - best_place(edges.left, anchor - head.start, edges.n_left, &extent.margin),
                    anchor + 1 + best_place(edges.right, head.end - 1 - anchor, edges.n_right, &extent.margin),
                )
        return 0

    def head_scores(self):
        """A copy of each token's g."""
        self.find()
        return np.frombuffer((<char*>self.scores.data())[:self.scores.size() * sizeof(int32_t)], np.int32)
