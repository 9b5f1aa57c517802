"""States from a bidirectional LSTM."""
cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t
from libc.string cimport memcpy, memset

from ..base.doc cimport Span
from ..base.vector cimport vector
from ..neural.lanes cimport CELL_GROUP, MAX_WIDTH
from ..neural.layers cimport BLOCK, Layer, add_state, checked_width, count_of, load_layer, n_columns_of, sum_rows
from ..neural.neural cimport ACTIVATION_ZERO, Aligned
from .reader cimport Piece, Reader


cdef enum:
    PIECE = 1024  # a longer document goes through in pieces,
    MARGIN = 48  # each with this many tokens of its neighbours
    MAX_LAYERS = 4
    N_GATES = 4


@cython.final
cdef class Lstm(Reader):
    cdef vector[Layer] directions  # forward, then backward, for each layer
    cdef int units  # of each

    def __cinit__(self, arrays, int word_units, instruction_set):
        cdef int number, n_directions = 2 * count_of(arrays, lambda layer: f"lstm{2 * layer}.bias", MAX_LAYERS)
        self.state_units = checked_width("a state", 2 * n_columns_of(arrays, "lstm0") // N_GATES, 2 * CELL_GROUP)
        self.units, self.batch = self.state_units // 2, 1
        self.directions.resize(n_directions)
        for number in range(n_directions):
            load_layer(&self.processor.kernels, &self.directions[number], arrays, f"lstm{number}",
                       word_units if number < 2 else self.state_units, self.units, N_GATES * self.units)

    cdef Piece piece_from(self, int32_t start, int32_t n_tokens) noexcept nogil:
        cdef int32_t end = start + (n_tokens - start) // ((n_tokens - start - 1) // <int>PIECE + 1)
        return Piece(Span(start, end), Span(max(0, start - MARGIN), end + min(n_tokens - end, <int>MARGIN)))

    cdef int read(self, const Piece* pieces, int n_pieces, const uint8_t* words, uint8_t* states) except -1 nogil:
        cdef Aligned[uint8_t] both  # the outputs of a layer, and then of the next
        cdef Aligned[int32_t] sums
        cdef vector[uint8_t] edges  # whether a piece starts or ends before each token
        cdef Span own = Span(pieces.own.start, pieces[n_pieces - 1].own.end)
        cdef Span seen = Span(pieces.seen.start, pieces[n_pieces - 1].seen.end)
        cdef int number, n = seen.end - seen.start, width = self.state_units
        cdef const uint8_t* inputs = words
        cdef uint8_t* outputs
        both.allot(2 * n * width)
        sums.allot((BLOCK + 1) * N_GATES * self.units)
        edges.resize(n + 1)
        for number in range(n_pieces):
            edges[pieces[number].seen.start - seen.start] = edges[pieces[number].seen.end - seen.start] = True
        for number in range(<int>self.directions.size()):
            outputs = both.data() + number // 2 % 2 * n * width
            run_direction(self, &self.directions[number], number % 2, inputs, edges.data(), n, sums.data(), outputs)
            if number % 2:
                inputs = outputs
        memcpy(states, inputs + (own.start - seen.start) * width, (own.end - own.start) * width)
        return 0


cdef void run_direction(
    Lstm lstm, Layer* layer, bint backward, const uint8_t* inputs, const uint8_t* edges, int n, int32_t* sums,
    uint8_t* outputs,
) noexcept nogil:
    """It fills its own half of each row of the outputs."""
    cdef int16_t cells[MAX_WIDTH]
    cdef uint8_t blank[MAX_WIDTH]
    cdef int32_t* gates = sums + BLOCK * layer.n_columns
    cdef const int32_t* multipliers = layer.multipliers.data()
    cdef uint8_t* state = blank
    cdef int done = 0, units = lstm.units, size, first, step, row, unit
    memset(blank, ACTIVATION_ZERO, units)
    while done < n:
        size = min(<int>BLOCK, n - done)
        first = n - done - size if backward else done
        sum_rows(&lstm.processor.kernels, layer, inputs + first * layer.depth, layer.depth, size, sums)
        for step in range(size):
            row = size - 1 - step if backward else step
            if edges[first + row + backward]:
                state = blank
                memset(cells, 0, units * sizeof(int16_t))
            add_state(&lstm.processor.kernels, layer, state, units, sums + row * layer.n_columns, gates)
            state, unit = outputs + (2 * (first + row) + backward) * units, 0
            while unit < units:
                lstm.processor.lanes.step_cells(gates + unit, multipliers + unit, units, cells + unit, state + unit)
                unit += CELL_GROUP
        done += size
