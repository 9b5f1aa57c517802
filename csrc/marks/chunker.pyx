"""A two-layer greedy BILOU tagger (Ratinov and Roth 2009). Subclasses supply the tokens' features."""
from libc.stdint cimport INT32_MIN

from ..base.doc cimport NONE
from ..linear.features cimport FeatureRows, add

import numpy as np

from fastcoref.errors import InputError


cdef enum:
    AGGREGATION_WINDOW = 1000  # tokens on each side whose first-layer labels the second layer sees
    MAX_VOTES = 6  # on each side, so that a frequent word costs no more than a rare one
    VOTE_LEVELS = 4
    MAX_LABELS = 1 + N_POSITIONS * MAX_TYPES

cdef struct Votes:
    int n_tokens
    int n_phrases  # of those tokens, how many have the same next word too
    int token_labels[MAX_LABELS]
    int phrase_labels[MAX_LABELS]


cdef inline int position_of(int label) noexcept nogil:
    return (label - 1) % N_POSITIONS


cdef inline bint is_open(int label) noexcept nogil:
    return label != OUTSIDE and position_of(label) <= INSIDE


cdef inline int name_position(Analysis analysis, int32_t index) noexcept nogil:
    return (analysis.nodes[index].name_start == index) + 2 * (analysis.nodes[index].name_end == index + 1)


cdef void history_features(Analysis analysis, int32_t index, int previous, Features* features) noexcept nogil:
    add(features, "previous label, tag", previous, analysis.tokens[index].tag)
    add(features, "previous label, place in name", previous, name_position(analysis, index))
    add(features, "previous label, next shape", previous, analysis.tokens[index + 1].shape)


cdef inline void vote(Analysis analysis, int32_t index, int32_t other, int label, Votes* votes) noexcept nogil:
    votes.n_tokens += 1
    votes.token_labels[label] += 1
    if analysis.tokens[other + 1].norm == analysis.tokens[index + 1].norm:
        votes.n_phrases += 1
        votes.phrase_labels[label] += 1


cdef void aggregation_features(
    Analysis analysis, int32_t index, const uint8_t* first, int n_labels, Features* features
) noexcept nogil:
    """How the first layer labelled this token, and the same token and phrase nearby."""
    cdef Votes votes
    cdef int label, own = first[index], n_later = 0
    cdef int32_t other = analysis.nodes[index].previous_same
    add(features, "first label, tag", own, analysis.tokens[index].tag)
    add(features, "first labels", own, first[index + 1] if index + 1 < analysis.n_tokens else <int>OUTSIDE)
    if other == NONE and analysis.nodes[index].next_same == NONE:
        return
    votes.n_tokens = votes.n_phrases = 0
    for label in range(n_labels):
        votes.token_labels[label] = votes.phrase_labels[label] = 0
    while other != NONE and index - other <= AGGREGATION_WINDOW and votes.n_tokens < MAX_VOTES:
        vote(analysis, index, other, first[other], &votes)
        other = analysis.nodes[other].previous_same
    other = analysis.nodes[index].next_same
    while other != NONE and other - index <= AGGREGATION_WINDOW and n_later < MAX_VOTES:
        vote(analysis, index, other, first[other], &votes)
        other = analysis.nodes[other].next_same
        n_later += 1
    for label in range(n_labels):
        if votes.token_labels[label]:
            add(features, "token's share", label, VOTE_LEVELS * votes.token_labels[label] // votes.n_tokens)
        if votes.phrase_labels[label]:
            add(features, "phrase's share", label, 2 * votes.phrase_labels[label] // votes.n_phrases)


cdef inline int best_inside_label(
    const int32_t* scores, int n_labels, int previous, bint may_continue
) noexcept nogil:
    """The best label, other than OUTSIDE, that may follow `previous`."""
    cdef int label, chunk_type, best = OUTSIDE
    cdef int32_t best_score = INT32_MIN
    if is_open(previous):
        label = previous - position_of(previous)
        return label + (INSIDE if may_continue and scores[label + INSIDE] > scores[label + LAST] else LAST)
    for chunk_type in range(n_labels // N_POSITIONS):
        label = 1 + N_POSITIONS * chunk_type
        if scores[label + UNIT] > best_score:
            best, best_score = label + UNIT, scores[label + UNIT]
        if may_continue and scores[label + BEGIN] > best_score:
            best, best_score = label + BEGIN, scores[label + BEGIN]
    return best


cdef class Chunker:
    def __init__(self, arrays, str name, int n_types, groups, int32_t offset=0):
        if not 1 <= n_types <= MAX_TYPES:
            raise ValueError(f"A chunker has 1 to {MAX_TYPES} types, not {n_types}.")
        self.n_labels = 1 + N_POSITIONS * n_types
        self.weights = Weights(arrays, name, N_LAYERS * self.n_labels, groups)
        self.offset = offset

    cdef bint considers(self, Analysis analysis, int32_t index) noexcept nogil:
        """Whether the token may be in a chunk at all."""
        return True

    cdef void token_features(self, Analysis analysis, int32_t index, Features* features) noexcept nogil:
        add(features, "word", analysis.tokens[index].norm)

    cdef int label_tokens(
        self, Analysis analysis, vector[uint8_t]& first, vector[uint8_t]& second, vector[int32_t]& margins
    ) except -1 nogil:
        cdef vector[int32_t] considered, scores
        cdef Features features
        cdef Features in_turn[2]
        cdef int32_t index, margin
        cdef int32_t* own
        cdef uint8_t* labels
        cdef int layer, previous, label, width = self.weights.width
        cdef size_t rank
        cdef bint may_continue
        for index in range(analysis.n_tokens):
            if self.considers(analysis, index):
                considered.push_back(index)
        # One table row serves both layers, so the tokens' own features are hashed and fetched once.
        scores.assign(considered.size() * width, 0)
        for rank in range(considered.size() + 1):  # a token's rows arrive while the next one is hashed
            if rank < considered.size():
                self.weights.begin(&in_turn[rank % 2])
                self.token_features(analysis, considered[rank], &in_turn[rank % 2])
                self.weights.prefetch(&in_turn[rank % 2])
            if rank:
                self.weights.accumulate(&in_turn[(rank - 1) % 2], &scores[(rank - 1) * width])
        first.assign(analysis.n_tokens, OUTSIDE)
        second.assign(analysis.n_tokens, OUTSIDE)
        margins.assign(analysis.n_tokens, 0)
        for layer in range(N_LAYERS):
            labels = second.data() if layer else first.data()
            for rank in range(considered.size()):
                index = considered[rank]
                previous = labels[index - 1] if index else <int>OUTSIDE
                self.weights.begin(&features)
                history_features(analysis, index, previous, &features)
                if layer:
                    aggregation_features(analysis, index, first.data(), self.n_labels, &features)
                own = &scores[rank * width + layer * self.n_labels]
                self.weights.accumulate_part(&features, layer * self.n_labels, self.n_labels, own)
                may_continue = (
                    rank + 1 < considered.size() and considered[rank + 1] == index + 1
                    and analysis.tokens[index + 1].sentence == analysis.tokens[index].sentence
                )
                label = best_inside_label(own, self.n_labels, previous, may_continue)
                margins[index] = margin = own[label] - own[OUTSIDE]
                if is_open(previous) or margin > (-self.offset if layer else 0):
                    labels[index] = label
        return 0

    cdef int find(self, Analysis analysis, vector[Chunk]& chunks) except -1 nogil:
        cdef vector[uint8_t] first, labels
        cdef vector[int32_t] margins
        cdef int32_t index, chunk_type, start = 0
        self.label_tokens(analysis, first, labels, margins)
        for index in range(analysis.n_tokens):
            if not is_open(labels[index]):
                if labels[index] != OUTSIDE:
                    chunk_type = (labels[index] - 1) // N_POSITIONS
                    chunks.push_back(Chunk(start, index + 1, chunk_type, margins[start]))
                start = index + 1
        return 0

    def chunks(self, Analysis analysis not None):
        """The `(start, end, type)` of each chunk."""
        cdef vector[Chunk] chunks
        self.find(analysis, chunks)
        return [(chunk.start, chunk.end, chunk.type) for chunk in chunks]

    def first_layer(self, Analysis analysis not None):
        """The first layer's label for every token."""
        cdef vector[uint8_t] first, second
        cdef vector[int32_t] margins
        self.label_tokens(analysis, first, second, margins)
        return np.array([label for label in first], dtype=np.uint8)

    def training_rows(self, Analysis analysis not None, chunks, FeatureRows rows not None, first_layer=None):
        """Append each token's features given the gold history, and return the gold labels of those rows.

        With `first_layer`'s labels, the rows are the second layer's.
        """
        cdef vector[uint8_t] gold, first, targets
        cdef Features features
        cdef int32_t index
        for label in self._encode(analysis, chunks):
            gold.push_back(<uint8_t>label)
        if first_layer is not None:
            for label in first_layer:
                first.push_back(<uint8_t>label)
            if first.size() != gold.size() or max(first_layer, default=0) >= self.n_labels:
                raise ValueError("first_layer must hold one label for each token.")
        for index in range(analysis.n_tokens):
            if self.considers(analysis, index):
                self.weights.begin(&features)
                self.token_features(analysis, index, &features)
                history_features(analysis, index, gold[index - 1] if index else <int>OUTSIDE, &features)
                if not first.empty():
                    aggregation_features(analysis, index, first.data(), self.n_labels, &features)
                rows.append(&features)
                targets.push_back(gold[index])
        return np.array([label for label in targets], dtype=np.int32)

    def _encode(self, Analysis analysis, chunks):
        labels = [OUTSIDE] * analysis.n_tokens
        for start, end, chunk_type in chunks:
            base = 1 + N_POSITIONS * chunk_type
            if not (0 <= start < end <= analysis.n_tokens and 0 < base < self.n_labels):
                raise InputError(f"The chunk ({start}, {end}) of type {chunk_type} is out of range.")
            middle = [base + INSIDE] * (end - start - 2)
            labels[start:end] = [base + UNIT] if end - start == 1 else [base + BEGIN, *middle, base + LAST]
        return labels
