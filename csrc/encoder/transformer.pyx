"""States from BERT's layers, over windows of the document.

Between layers a token is a row of values, and the same row as bytes for the next products.
"""
cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from ..base.doc cimport Span
from ..base.vector cimport vector
from ..neural.layers cimport (
    BLOCK, Layer, checked_width, count_of, load_layer, load_values, n_columns_of, sum_columns, whole_panels,
)
from ..neural.neural cimport ACTIVATION_ONE, ACTIVATION_ZERO, MAX_DEPTH, PANEL, WEIGHT_LIMIT, Aligned, Product
from ..neural.transformer_loops cimport STRIP, TransformerLoops, transformer_loops_for
from .reader cimport Piece, Reader

import numpy as np

from fastcoref._util.arrays import damaged, require


cdef enum:
    BATCH = 4  # the windows that go through a layer while its weights are in the cache
    MAX_LAYERS = 24
    NORM_ROWS = 4
    NO_KEY = -(1 << 28)  # far below any score

# What becomes of a layer's sums.
cdef enum Use:
    AS_INPUTS, AS_WEIGHTS, THROUGH_GELU, ADDED

cdef cppclass Block:
    Layer query, key, value, mix, up, down
    vector[int32_t] sharpness  # for each head, the multiplier of its scores
    Aligned[int16_t] gelu_scales, first_norm, second_norm

cdef cppclass Workspace:
    Aligned[int16_t] values  # these two are [window, token, unit]
    Aligned[uint8_t] inputs
    Aligned[uint8_t] queries, keys, offers  # the rest are for one window. Offers are what BERT calls values.
    Aligned[uint8_t] attended, hidden
    Aligned[int8_t] packed_keys, packed_offers  # one head's
    Aligned[int32_t] key_starts
    Aligned[int32_t] sums  # these are for one block of rows
    Aligned[uint8_t] shares
    int32_t bests[BLOCK]
    int32_t totals[BLOCK]


@cython.final
cdef class Transformer(Reader):
    cdef TransformerLoops loops
    cdef int window, core  # the most tokens that a window sees, and the most that it gives states
    cdef int head_units, hidden_units
    cdef Layer widen
    cdef Aligned[int16_t] places, norm
    cdef vector[Block] blocks
    cdef Aligned[int32_t] zeros
    cdef Aligned[uint8_t] blank  # a query of zeros

    def __cinit__(self, arrays, int word_units, instruction_set):
        cdef int number, width = checked_width("a state", n_columns_of(arrays, "widen"), STRIP)
        self.loops, self.batch = transformer_loops_for(self.processor.instruction_set), BATCH
        self.window = checked_width("a window", len(require(arrays, "places", np.int16, (None, width))), PANEL)
        self.state_units, self.core = width, require(arrays, "core", np.int32, (1,))[0]
        if not self.window // 2 <= self.core <= self.window:
            raise damaged(f"a window of {self.window} tokens gives the states of {self.core}")
        n_heads = len(require(arrays, "block0.sharpness", np.int32, (None,)))
        if not n_heads or width % (n_heads * PANEL):
            raise damaged(f"{n_heads} heads share a state of {width} units")
        self.head_units = width // n_heads
        self.hidden_units = checked_width("a hidden layer", n_columns_of(arrays, "block0.up"), STRIP, MAX_DEPTH)
        load_layer(&self.processor.kernels, &self.widen, arrays, "widen", word_units, 0, width)
        load_values(self.places, arrays, "places", (self.window, width))
        load_values(self.norm, arrays, "norm", (NORM_ROWS, width))
        self.blocks.resize(count_of(arrays, lambda block: f"block{block}.sharpness", MAX_LAYERS))
        for number in range(<int>self.blocks.size()):
            load_block(self, &self.blocks[number], arrays, f"block{number}")
        self.zeros.reset(max(self.window, self.head_units))
        self.blank.allot(self.head_units)
        memset(self.blank.data(), ACTIVATION_ZERO, self.head_units)

    cdef Piece piece_from(self, int32_t start, int32_t n_tokens) noexcept nogil:
        """Windows share the tokens evenly. Three quarters of the context beyond their core comes before them."""
        if n_tokens <= self.window:
            return Piece(Span(0, n_tokens), Span(0, n_tokens))
        cdef int64_t n_windows = (n_tokens - 1) // self.core + 1
        cdef int64_t number = (start * n_windows + n_tokens - 1) // n_tokens
        cdef int32_t end = (number + 1) * n_tokens // n_windows, spare = self.window - self.core
        return Piece(Span(start, end), Span(max(0, start - spare + spare // 4), end + min(n_tokens - end, spare // 4)))

    cdef int read(self, const Piece* pieces, int n_pieces, const uint8_t* words, uint8_t* states) except -1 nogil:
        cdef Workspace work
        cdef int number, n, width = self.state_units, most = min(self.window, pieces[n_pieces - 1].seen.end)
        cdef size_t layer
        cdef Span own, seen
        cdef uint8_t* inputs
        cdef int16_t* values
        prepare(self, &work, n_pieces, most)
        for layer in range(self.blocks.size()):
            for number in range(n_pieces):
                values, inputs = work.values.data() + number * most * width, work.inputs.data() + number * most * width
                own, seen = pieces[number].own, pieces[number].seen
                own, n = Span(own.start - seen.start, own.end - seen.start), seen.end - seen.start
                if layer == 0:
                    place_words(self, &work, words + (seen.start - pieces.seen.start) * self.word_units, n, values,
                                inputs)
                if layer + 1 < self.blocks.size():
                    run_block(self, &work, &self.blocks[layer], n, Span(0, n), values, inputs)
                else:
                    run_block(self, &work, &self.blocks[layer], n, own, values, inputs)
                    memcpy(states, inputs + own.start * width, (own.end - own.start) * width)
                    states += (own.end - own.start) * width
        return 0


cdef int load_block(Transformer network, Block* block, arrays, str name) except -1:
    cdef int width = network.state_units, hidden = network.hidden_units
    kernels = &network.processor.kernels
    load_layer(kernels, &block.query, arrays, f"{name}.query", width, 0, width)
    load_layer(kernels, &block.key, arrays, f"{name}.key", width, 0, width)
    load_layer(kernels, &block.value, arrays, f"{name}.value", width, 0, width)
    load_layer(kernels, &block.mix, arrays, f"{name}.mix", width, 0, width)
    load_layer(kernels, &block.up, arrays, f"{name}.up", width, 0, hidden)
    load_layer(kernels, &block.down, arrays, f"{name}.down", hidden, 0, width)
    load_values(block.gelu_scales, arrays, f"{name}.gelu", (hidden,))
    load_values(block.first_norm, arrays, f"{name}.first", (NORM_ROWS, width))
    load_values(block.second_norm, arrays, f"{name}.second", (NORM_ROWS, width))
    for multiplier in require(arrays, f"{name}.sharpness", np.int32, (width // network.head_units,)):
        if multiplier <= 0:
            raise damaged(f"the layer {name!r} has values out of range")
        block.sharpness.push_back(multiplier)
    return 0


cdef int prepare(Transformer network, Workspace* work, int n_windows, int n) except -1 nogil:
    """Keys and offers come in whole panels of tokens. Those past the window get no share, but must be weights."""
    cdef int width = network.state_units, padded = whole_panels(n)
    work.values.allot(n_windows * n * width)
    work.inputs.allot(n_windows * n * width)
    work.queries.allot(n * width)
    work.keys.reset(padded * width)
    work.offers.reset(padded * width)
    work.attended.allot(n * width)
    work.hidden.allot(n * network.hidden_units)
    work.packed_keys.allot(padded * network.head_units * network.processor.kernels.weight_size)
    work.packed_offers.allot(padded * network.head_units * network.processor.kernels.weight_size)
    work.key_starts.allot(padded)
    work.sums.allot(BLOCK * max(<int>STRIP, padded, network.head_units))
    work.shares.allot(BLOCK * padded)
    return 0


cdef void apply(
    Transformer network, Workspace* work, Layer* layer, const uint8_t* inputs, int n_rows, Use use, void* out,
    const int16_t* gelu_scales=NULL,
) noexcept nogil:
    """A strip of columns at a time, so that each weight is fetched once. `out` has values if ADDED, or else bytes."""
    cdef int column = 0, row, size, at, width = layer.n_columns
    cdef int32_t* sums = work.sums.data()
    cdef const int32_t* multipliers
    while column < width:
        row, multipliers = 0, layer.multipliers.data() + column
        while row < n_rows:
            size, at = min(<int>BLOCK, n_rows - row), row * width + column
            sum_columns(&network.processor.kernels, layer, inputs + row * layer.depth, layer.depth, size, column, STRIP,
                        sums)
            if use == AS_INPUTS:
                network.loops.round_strip(sums, multipliers, size, ACTIVATION_ONE, ACTIVATION_ZERO, <uint8_t*>out + at,
                                          width)
            elif use == AS_WEIGHTS:
                network.loops.round_strip(sums, multipliers, size, WEIGHT_LIMIT, 0, <uint8_t*>out + at, width)
            elif use == THROUGH_GELU:
                network.loops.gelu_strip(sums, multipliers, gelu_scales + column, size, <uint8_t*>out + at, width)
            else:
                network.loops.add_strip(sums, multipliers, size, <int16_t*>out + at, width)
            row += size
        column += STRIP


cdef void place_words(
    Transformer network, Workspace* work, const uint8_t* words, int n, int16_t* values, uint8_t* inputs
) noexcept nogil:
    memcpy(values, network.places.data(), n * network.state_units * sizeof(int16_t))
    apply(network, work, &network.widen, words, n, ADDED, values)
    network.loops.normalise(values, network.norm.data(), n, network.state_units, inputs)


cdef void run_block(
    Transformer network, Workspace* work, Block* block, int n, Span wanted, int16_t* values, uint8_t* inputs
) noexcept nogil:
    """All n tokens are attended to, but only the `wanted` rows are brought up to date."""
    cdef int head, width = network.state_units, n_rows = wanted.end - wanted.start
    apply(network, work, &block.key, inputs, n, AS_WEIGHTS, work.keys.data())
    apply(network, work, &block.value, inputs, n, AS_WEIGHTS, work.offers.data())
    values, inputs = values + wanted.start * width, inputs + wanted.start * width
    apply(network, work, &block.query, inputs, n_rows, AS_INPUTS, work.queries.data())
    for head in range(<int>block.sharpness.size()):
        attend(network, work, head * network.head_units, block.sharpness[head], n_rows, n)
    apply(network, work, &block.mix, work.attended.data(), n_rows, ADDED, values)
    network.loops.normalise(values, block.first_norm.data(), n_rows, width, inputs)
    apply(network, work, &block.up, inputs, n_rows, THROUGH_GELU, work.hidden.data(), block.gelu_scales.data())
    apply(network, work, &block.down, work.hidden.data(), n_rows, ADDED, values)
    network.loops.normalise(values, block.second_norm.data(), n_rows, width, inputs)


cdef void attend(
    Transformer network, Workspace* work, int first_unit, int32_t sharpness, int n_queries, int n_keys
) noexcept nogil:
    """One head. Its keys, and then its offers, are the weights of a product."""
    cdef int key, size, row = 0, width = network.state_units, units = network.head_units, padded = whole_panels(n_keys)
    cdef int32_t* starts = work.key_starts.data()
    cdef Product scoring, mixing
    kernels = &network.processor.kernels
    for key in range(padded):
        kernels.pack_column(<int8_t*>work.keys.data() + key * width + first_unit, units, key, work.packed_keys.data())
    kernels.pack_rows(<int8_t*>work.offers.data() + first_unit, width, padded, units, work.packed_offers.data())

    scoring.gentle_groups = mixing.gentle_groups = 1
    scoring.weights, scoring.depth, scoring.n_columns = work.packed_keys.data(), units, padded
    scoring.inputs, scoring.input_stride, scoring.n_rows = network.blank.data(), width, 1
    scoring.start, scoring.sums = network.zeros.data(), starts
    kernels.multiply(scoring)
    for key in range(padded):  # so that a query of zeros scores nothing
        starts[key] = -starts[key] if key < n_keys else NO_KEY
    scoring.start, scoring.sums = starts, work.sums.data()
    mixing.weights, mixing.depth, mixing.n_columns = work.packed_offers.data(), padded, units
    mixing.inputs, mixing.input_stride = work.shares.data(), padded
    mixing.start, mixing.sums = network.zeros.data(), work.sums.data()

    while row < n_queries:
        scoring.n_rows = mixing.n_rows = size = min(<int>BLOCK, n_queries - row)
        scoring.inputs = work.queries.data() + row * width + first_unit
        kernels.multiply(scoring)
        network.loops.best_scores(scoring.sums, size, padded, work.bests)
        network.loops.share_out(scoring.sums, work.bests, sharpness, size, padded, work.shares.data(), work.totals)
        kernels.multiply(mixing)
        network.loops.divide_sums(mixing.sums, work.totals, size, units,
                                  work.attended.data() + row * width + first_unit, width)
        row += size
