"""The tagger and dependency parser: a small bidirectional LSTM that runs in integers.

Each token's last state gives its tag scores, a query and a key whose product scores an arc, biases for the
arc's length, and its two shares of the hidden layer that labels an arc.
"""
cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from ..base.doc cimport Doc, Token
from ..base.keyindex cimport NOT_FOUND, KeyIndex
from ..base.prefetch cimport prefetch
from ..base.symbols cimport DEP_ROOT, N_LABELS, N_TAGS, TAG_NONE
from ..base.vector cimport vector
from ..neural.layers cimport Layer, load_layer, processor_for, sum_rows, whole_panels
from ..neural.neural cimport (
    ACTIVATION_ONE, ACTIVATION_ZERO, MAX_DEPTH, PANEL, SUM_ONE, WEIGHT_LIMIT, Aligned, Kernels, Product,
)
from .eisner cimport CHART_TABLES, Chart, chart_in, chart_stride, decode

import numpy as np

from fastcoref._core.neural.layers import chosen_instruction_set
from fastcoref._util.arrays import damaged, require


cdef enum:
    MAX_CHUNK = 160  # tokens; decoding takes cubic time, so a longer sentence is parsed in pieces
    EMBEDDING_ONE = 32
    ARC_SHIFT = 4  # from the product of a query and a key to a score
    ARC_WIDTH = 64
    LABEL_WIDTH = 48
    N_BUCKETS = 15  # of the signed distance from a dependent to its head

cdef enum:  # the columns of the output layer
    QUERY = 0
    KEY = QUERY + ARC_WIDTH
    LABEL_DEPENDENT = KEY + ARC_WIDTH
    LABEL_HEAD = LABEL_DEPENDENT + LABEL_WIDTH
    DEPENDENT_DISTANCE = LABEL_HEAD + LABEL_WIDTH
    HEAD_DISTANCE = DEPENDENT_DISTANCE + N_BUCKETS
    TAGS = HEAD_DISTANCE + N_BUCKETS
    N_OUTPUTS = TAGS + <int>N_TAGS

cdef enum Spelling:
    SHAPE, PREFIX, SUFFIX, ENDING

# Training reads the network's layout from here.
MAX_CHUNK_TOKENS = MAX_CHUNK
SPELLING_FIELDS = ("shape", "prefix", "suffix", "ending")
ARC_SCALE = ACTIVATION_ONE * WEIGHT_LIMIT / <double>(SUM_ONE << <int>ARC_SHIFT)
EMBEDDING_SCALE = EMBEDDING_ONE
OUTPUT_COLUMNS = {
    "query": slice(QUERY, KEY), "key": slice(KEY, LABEL_DEPENDENT),
    "label_dependent": slice(LABEL_DEPENDENT, LABEL_HEAD),
    "label_head": slice(LABEL_HEAD, DEPENDENT_DISTANCE),
    "distance": slice(DEPENDENT_DISTANCE, TAGS), "tags": slice(TAGS, N_OUTPUTS),
}

cdef cppclass Workspace:
    Aligned[uint8_t] inputs
    Aligned[uint8_t] states
    Aligned[uint8_t] blank_state
    Aligned[int8_t] keys
    Aligned[int32_t] sums
    Aligned[int32_t] row
    Aligned[int32_t] cells
    Aligned[int32_t] products
    Aligned[int32_t] chart
    int32_t heads[MAX_CHUNK]


cdef inline int distance_bucket(int offset) noexcept nogil:
    cdef int length = offset if offset > 0 else -offset
    cdef int size = min(length, 4) + (length > 5) + (length > 8) + (length > 14)
    return N_BUCKETS // 2 + (size if offset > 0 else -size)


cdef inline uint64_t spelling_key(Spelling kind, uint32_t value) noexcept nogil:
    return <uint64_t>kind << 32 | value


def distance_buckets():
    """The bucket of each arc of a chunk, as [dependent, head]."""
    by_offset = np.array([distance_bucket(offset) for offset in range(-MAX_CHUNK, MAX_CHUNK)], np.uint8)
    positions = np.arange(MAX_CHUNK)
    return by_offset[MAX_CHUNK + positions - positions[:, None]]


def spelling_keys(tokens):
    """The keys of the SPELLING_FIELDS of an array of tokens, a row for each token."""
    return np.column_stack([tokens[field].astype(np.uint64) | np.uint64(spelling_key(kind, 0))
                            for kind, field in enumerate(SPELLING_FIELDS)])


def best_tree(scores, instruction_set=None):
    """The heads of the best projective tree, given int16 scores[dependent, head]. A root heads itself."""
    cdef const int16_t[:, :] arcs = scores
    cdef int n = arcs.shape[0], start, end
    if not 0 < arcs.shape[0] == arcs.shape[1] <= MAX_CHUNK:
        raise ValueError(f"The scores must be a square matrix of 1 to {MAX_CHUNK} tokens.")
    cdef Kernels kernels = processor_for(instruction_set).kernels
    cdef vector[int32_t] memory = vector[int32_t](CHART_TABLES * n * chart_stride(n))
    cdef vector[int32_t] heads = vector[int32_t](n)
    cdef Chart chart = chart_in(memory.data(), n)
    for start in range(n):
        chart.roots[start] = arcs[start, start]
        for end in range(start + 1, n):
            chart.right_arcs[(end - start) * chart.stride + start] = arcs[end, start]
            chart.left_arcs[(end - start) * chart.stride + start] = arcs[start, end]
    decode(&kernels, &chart, heads.data())
    return [head for head in heads]


@cython.final
cdef class Parser:
    """Read-only once built, so threads can share it. Every instruction set gives the same results."""

    cdef readonly str instruction_set
    cdef Kernels kernels
    cdef KeyIndex index  # of words, by their norm, and of spelling features
    cdef const int8_t[:, ::1] embeddings
    cdef const int16_t[:, ::1] label_distance
    cdef int embedding_width, state_width
    cdef vector[Layer] lstms  # forward, then backward, for each layer
    cdef Layer output, labeller

    def __cinit__(self, arrays, instruction_set=None):
        cdef int n_layers = 1, layer, backward
        self.instruction_set = chosen_instruction_set(instruction_set)
        self.kernels = processor_for(self.instruction_set).kernels
        keys = require(arrays, "keys", np.uint64, (None,))
        embeddings = require(arrays, "embeddings", np.int8, (len(keys), None))
        state_width = len(require(arrays, "output.weights", np.int8, (None, N_OUTPUTS))) // 2
        for width in (embeddings.shape[1], state_width):
            if not 0 < 2 * width <= MAX_DEPTH or width % PANEL:
                raise damaged(f"the parser has a layer of {width} units")
        self.index, self.embeddings = KeyIndex(keys), embeddings
        self.embedding_width, self.state_width = embeddings.shape[1], state_width
        while any([name.startswith((f"forward{n_layers}.", f"backward{n_layers}.")) for name in arrays]):
            n_layers += 1
        self.lstms.resize(2 * n_layers)
        for layer in range(n_layers):
            for backward, direction in enumerate(("forward", "backward")):
                load_layer(&self.kernels, &self.lstms[2 * layer + backward], arrays, f"{direction}{layer}",
                           2 * state_width if layer else self.embedding_width, state_width, 4 * state_width)
        load_layer(&self.kernels, &self.output, arrays, "output", 2 * state_width, 0, N_OUTPUTS)
        load_layer(&self.kernels, &self.labeller, arrays, "label", LABEL_WIDTH, 0, N_LABELS)
        self.label_distance = require(arrays, "label.distance", np.int16, (N_BUCKETS, LABEL_WIDTH))

    def parse(self, *docs):
        """Give every token a tag, a head and a label. Several documents are done without the GIL at once."""
        cdef vector[void*] group  # owned by the tuple
        cdef size_t number
        for doc in docs:
            if not isinstance(doc, Doc):
                raise TypeError(f"The parser takes a Doc, not {type(doc).__name__}.")
            group.push_back(<void*>doc)
        with nogil:
            for number in range(group.size()):
                self.parse_one(<Doc>group[number])

    cdef int parse_one(self, Doc doc) except -1 nogil:
        cdef Workspace work
        cdef int32_t sentence, start, end, length, n_chunks, longest = 0
        for sentence in range(doc.n_sentences):
            longest = max(longest, doc.sentence_bounds[sentence + 1] - doc.sentence_bounds[sentence])
        self.reserve(&work, min(longest, <int32_t>MAX_CHUNK))
        for sentence in range(doc.n_sentences):
            start, end = doc.sentence_bounds[sentence], doc.sentence_bounds[sentence + 1]
            while start < end:
                n_chunks = (end - start - 1) // <int>MAX_CHUNK + 1
                length = (end - start) // n_chunks
                self.parse_chunk(&work, doc.tokens + start, start, length)
                start += length
        doc.is_parsed = True
        return 0

    cdef int reserve(self, Workspace* work, int n) except -1 nogil:
        cdef int widest_input = max(self.embedding_width, 2 * self.state_width, <int>ARC_WIDTH)
        cdef int widest_sum = max(self.embedding_width, 4 * self.state_width, self.output.n_columns)
        work.inputs.reset(n * widest_input)
        work.states.reset(n * widest_input)
        work.blank_state.reset(self.state_width)
        memset(work.blank_state.data(), ACTIVATION_ZERO, self.state_width)
        work.keys.reset(whole_panels(n) * ARC_WIDTH * self.kernels.weight_size)
        work.sums.reset(n * widest_sum)
        work.row.reset(max(widest_sum, whole_panels(n)))
        work.cells.reset(self.state_width)
        work.products.reset(n * max(whole_panels(n), self.labeller.n_columns))
        work.chart.reset(CHART_TABLES * n * chart_stride(n))
        return 0

    cdef void parse_chunk(self, Workspace* work, Token* tokens, int32_t offset, int n) noexcept nogil:
        cdef uint8_t* inputs = work.inputs.data()
        cdef uint8_t* states = work.states.data()
        cdef int32_t* outputs
        cdef int layer, index
        cdef Chart chart = chart_in(work.chart.data(), n)
        self.embed(work, tokens, n, inputs)
        for layer in range(0, <int>self.lstms.size(), 2):
            self.run_lstm(work, &self.lstms[layer], inputs, n, False, states)
            self.run_lstm(work, &self.lstms[layer + 1], inputs, n, True, states + self.state_width)
            inputs, states = states, inputs
        self.apply(&self.output, inputs, n, work.sums.data())
        for index in range(n):
            outputs = self.outputs_of(work, index)
            self.kernels.rescale(outputs, self.output.multipliers.data(), self.output.n_columns)
            tokens[index].tag = self.kernels.best_index(outputs + <int>TAGS, <int>TAG_NONE + 1, N_TAGS)
        self.multiply_queries_by_keys(work, n)
        self.score_arcs(work, &chart)
        decode(&self.kernels, &chart, work.heads)
        self.label_arcs(work, tokens, n)
        for index in range(n):
            tokens[index].head = offset + work.heads[index]

    cdef inline int32_t* outputs_of(self, Workspace* work, int token) noexcept nogil:
        return work.sums.data() + token * self.output.n_columns

    cdef void apply(self, Layer* layer, const uint8_t* inputs, int n, int32_t* sums) noexcept nogil:
        sum_rows(&self.kernels, layer, inputs, layer.depth, n, sums)

    cdef inline void add_embedding(self, int32_t* sums, int32_t row) noexcept nogil:
        if row != NOT_FOUND:
            self.kernels.add_row(sums, &self.embeddings[row, 0], self.embedding_width,
                                 SUM_ONE // <int>EMBEDDING_ONE)

    cdef void embed(self, Workspace* work, const Token* tokens, int n, uint8_t* inputs) noexcept nogil:
        cdef int32_t words[MAX_CHUNK]
        cdef int32_t* sums = work.row.data()
        cdef int index, width = self.embedding_width
        for index in range(n):
            words[index] = self.index.find(tokens[index].norm)
            if words[index] != NOT_FOUND:
                prefetch(&self.embeddings[words[index], 0])
                prefetch(&self.embeddings[words[index], width // 2])
                prefetch(&self.embeddings[words[index], width - 1])
        for index in range(n):
            memset(sums, 0, width * sizeof(int32_t))
            self.add_embedding(sums, self.index.find(spelling_key(SHAPE, tokens[index].shape)))
            self.add_embedding(sums, words[index])
            if words[index] == NOT_FOUND:  # a known word's row includes its affixes
                self.add_embedding(sums, self.index.find(spelling_key(PREFIX, tokens[index].prefix)))
                self.add_embedding(sums, self.index.find(spelling_key(SUFFIX, tokens[index].suffix)))
                self.add_embedding(sums, self.index.find(spelling_key(ENDING, tokens[index].ending)))
            self.kernels.activate(sums, width, ACTIVATION_ONE, ACTIVATION_ZERO, inputs + index * width)

    cdef void run_lstm(self, Workspace* work, Layer* layer, const uint8_t* inputs, int n, bint backward,
                       uint8_t* states) noexcept nogil:
        cdef int step, token, width = self.state_width
        cdef uint8_t* state
        cdef Product product
        self.apply(layer, inputs, n, work.sums.data())
        memset(work.cells.data(), 0, width * sizeof(int32_t))
        product.inputs, product.input_stride, product.n_rows = work.blank_state.data(), width, 1
        product.weights, product.depth, product.n_columns = layer.state_weights.data(), width, layer.n_columns
        product.sums, product.gentle_groups = work.row.data(), layer.gentle_groups
        for step in range(n):
            token = n - 1 - step if backward else step
            state = states + token * 2 * width
            product.start = work.sums.data() + token * layer.n_columns
            self.kernels.multiply(product)
            self.kernels.lstm_step(product.sums, layer.multipliers.data(), width, work.cells.data(), state)
            product.inputs = state

    cdef void multiply_queries_by_keys(self, Workspace* work, int n) noexcept nogil:
        """Fill work.products[dependent][head]. The keys serve as the weights of the product."""
        cdef int8_t key[ARC_WIDTH]
        cdef int32_t* outputs
        cdef int32_t* start = work.row.data()
        cdef int index, unit, total
        cdef Product product
        memset(start, 0, whole_panels(n) * sizeof(int32_t))
        for index in range(n):
            outputs = self.outputs_of(work, index)
            self.kernels.activate(outputs + <int>QUERY, ARC_WIDTH, ACTIVATION_ONE, ACTIVATION_ZERO,
                                  work.inputs.data() + index * ARC_WIDTH)
            self.kernels.activate(outputs + <int>KEY, ARC_WIDTH, WEIGHT_LIMIT, 0, <uint8_t*>key)
            self.kernels.pack_column(key, ARC_WIDTH, index, work.keys.data())
            total = 0
            for unit in range(<int>ARC_WIDTH):
                total += key[unit]
            start[index] = -ACTIVATION_ZERO * total
        product.inputs, product.input_stride, product.n_rows = work.inputs.data(), ARC_WIDTH, n
        product.weights, product.depth, product.n_columns = work.keys.data(), ARC_WIDTH, whole_panels(n)
        product.start, product.sums, product.gentle_groups = start, work.products.data(), 1
        self.kernels.multiply(product)

    cdef void score_arcs(self, Workspace* work, const Chart* chart) noexcept nogil:
        cdef int n = chart.n_tokens, width
        self.score_offset(work, n, 0, chart.roots)
        for width in range(1, n):
            self.score_offset(work, n, -width, chart.right_arcs + width * chart.stride)
            self.score_offset(work, n, width, chart.left_arcs + width * chart.stride)

    cdef inline void score_offset(self, Workspace* work, int n, int offset, int32_t* scores) noexcept nogil:
        """Score, from left to right, the arcs whose head is `offset` tokens after the dependent."""
        cdef int dependent = max(0, -offset), head = max(0, offset), bucket = distance_bucket(offset)
        cdef int stride = whole_panels(n), output_stride = self.output.n_columns, index
        cdef const int32_t* products = work.products.data() + dependent * stride + head
        cdef const int32_t* dependent_bias = self.outputs_of(work, dependent) + (DEPENDENT_DISTANCE + bucket)
        cdef const int32_t* head_bias = self.outputs_of(work, head) + (HEAD_DISTANCE + bucket)
        for index in range(n - dependent - head):
            scores[index] = ((products[index * (stride + 1)] >> <int>ARC_SHIFT)
                             + dependent_bias[index * output_stride] + head_bias[index * output_stride])

    cdef void label_arcs(self, Workspace* work, Token* tokens, int n) noexcept nogil:
        cdef int32_t hidden[LABEL_WIDTH]
        cdef const int32_t* dependent
        cdef const int32_t* head
        cdef const int16_t* distance
        cdef int32_t* scores
        cdef int index, unit
        for index in range(n):
            dependent = self.outputs_of(work, index) + <int>LABEL_DEPENDENT
            head = self.outputs_of(work, work.heads[index]) + <int>LABEL_HEAD
            distance = &self.label_distance[distance_bucket(work.heads[index] - index), 0]
            for unit in range(<int>LABEL_WIDTH):
                hidden[unit] = dependent[unit] + head[unit] + distance[unit]
            self.kernels.activate(hidden, LABEL_WIDTH, ACTIVATION_ONE, ACTIVATION_ZERO,
                                  work.inputs.data() + index * LABEL_WIDTH)
        self.apply(&self.labeller, work.inputs.data(), n, work.products.data())
        for index in range(n):
            if work.heads[index] == index:
                tokens[index].label = DEP_ROOT
            else:
                scores = work.products.data() + index * self.labeller.n_columns
                self.kernels.rescale(scores, self.labeller.multipliers.data(), self.labeller.n_columns)
                tokens[index].label = self.kernels.best_index(scores, <int>DEP_ROOT + 1, N_LABELS)
