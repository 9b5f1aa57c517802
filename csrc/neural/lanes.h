// The encoder's lane-wise loops, in 16 bits. These are their definitions, for any processor.
#pragma once

#include "neural.h"

namespace fastcoref {

// A "value" has VALUE_ONE for 1.0, and a "fraction" has FRACTION_ONE. Four values can be added without overflow.
constexpr int VALUE_BITS = 9, VALUE_ONE = 1 << VALUE_BITS, LARGEST_VALUE = 16 * VALUE_ONE - 1;
constexpr int FRACTION_BITS = 15, FRACTION_ONE = (1 << FRACTION_BITS) - 1;
constexpr int OUT_BITS = 11, OUT_ONE = 1 << OUT_BITS;  // of the weights that turn a hidden layer into a score
constexpr int SHARE_BITS = 7, SHARE_ONE = 1 << SHARE_BITS;
constexpr int16_t OVER_ONE = (FRACTION_ONE + 1) / ACTIVATION_ONE;
constexpr int LARGEST_CELL = 60 * VALUE_ONE;
constexpr int CELL_GROUP = 64, EDGE_GROUP = 32;  // an LSTM's units, and those of a side, come in whole groups
constexpr int MAX_WIDTH = 1024;                  // of any vector that stands for a word, a token or a mention

// The compiler knows this rounded product as one instruction.
FASTCOREF_INLINE int16_t scaled(int16_t x, int16_t fraction) { return int16_t((((x * fraction) >> 14) + 1) >> 1); }

FASTCOREF_INLINE int16_t lesser(int16_t a, int16_t b) { return a < b ? a : b; }
FASTCOREF_INLINE int16_t greater(int16_t a, int16_t b) { return a > b ? a : b; }

// From a value to a fraction, within 0.003: for t = 1 - |x| / 4, 1 - tanh |x| is a t^2 + (1 + b) t^6 - c t^12.
constexpr int16_t TANH_A = 1835, TANH_B = 7501, TANH_C = 9335, TANH_FLAT_FROM = 4 * VALUE_ONE - 1, TANH_STEP_BITS = 4;

FASTCOREF_INLINE int16_t tanh_of(int16_t x) {
    const int16_t t = int16_t(FRACTION_ONE - lesser(greater(x, int16_t(-x)), TANH_FLAT_FROM) * (1 << TANH_STEP_BITS));
    const int16_t t2 = scaled(t, t), t6 = scaled(scaled(t2, t2), t2);
    const int16_t rest = int16_t(scaled(t2, TANH_A) + scaled(t6, int16_t(TANH_B - scaled(t6, TANH_C))));
    const int16_t size = int16_t(FRACTION_ONE - t6 - rest);
    return x < 0 ? int16_t(-size) : x > 0 ? size : int16_t(0);
}

// The logistic function of 2x, given tanh x.
FASTCOREF_INLINE int16_t gate_of(int16_t tanh) { return int16_t((tanh >> 1) + (FRACTION_ONE + 1) / 2); }

FASTCOREF_INLINE void to_values(const int32_t* __restrict sums, const int32_t* __restrict multipliers, int n,
                                int16_t* __restrict values) {
    for (Index i = 0; i < n; i++)
        values[i] = int16_t(smaller(larger(rescaled(sums[i], multipliers[i]), -LARGEST_VALUE), LARGEST_VALUE));
}

FASTCOREF_INLINE void to_bytes(const int16_t* __restrict fractions, int n, uint8_t* __restrict out) {
    for (Index i = 0; i < n; i++) out[i] = uint8_t(scaled(fractions[i], ACTIVATION_ONE) + ACTIVATION_ZERO);
}

// Overwrites the values.
FASTCOREF_INLINE void tanh_bytes(int16_t* __restrict values, int n, uint8_t* __restrict out) {
    for (Index i = 0; i < n; i++) values[i] = tanh_of(values[i]);
    to_bytes(values, n, out);
}

// The sum of at least one row of values, and of some rows of the word table at their scale.
FASTCOREF_INLINE void word_values(const int16_t* const* rows, int n_rows, const int8_t* const* table_rows,
                                  int n_table_rows, int16_t scale, int n, int16_t* __restrict values) {
    std::memcpy(values, rows[0], n * sizeof(int16_t));
    for (Index row = 1; row < n_rows; row++)
        for (Index i = 0; i < n; i++) values[i] = int16_t(values[i] + rows[row][i]);
    for (Index row = 0; row < n_table_rows; row++)
        for (Index i = 0; i < n; i++) values[i] = int16_t(values[i] + table_rows[row][i] * scale);
}

// One group of cells. The sums of its input gates, forget gates, candidates and output gates are `stride` apart.
// The gates' are halved.
FASTCOREF_INLINE void step_cells(const int32_t* __restrict sums, const int32_t* __restrict multipliers, int stride,
                                 int16_t* __restrict cells, uint8_t* __restrict state) {
    constexpr Index N = CELL_GROUP;
    alignas(CACHE_LINE) int16_t all[4 * N];
    for (Index part = 0; part < 4; part++)
        to_values(sums + part * stride, multipliers + part * stride, N, all + part * N);
    for (Index i = 0; i < 4 * N; i++) all[i] = tanh_of(all[i]);
    const int16_t *admit = all, *keep = all + N, *candidate = all + 2 * N;
    int16_t* show = all + 3 * N;
    for (Index i = 0; i < N; i++) {
        const int16_t added = scaled(scaled(candidate[i], gate_of(admit[i])), VALUE_ONE);
        const int16_t cell = int16_t(scaled(cells[i], gate_of(keep[i])) + added);
        cells[i] = lesser(greater(cell, -LARGEST_CELL), LARGEST_CELL);
        show[i] = scaled(tanh_of(cells[i]), gate_of(show[i]));
    }
    to_bytes(show, N, state);
}

// Of a hidden layer that is the sum of some rows. Scores have SUM_ONE for 1.0.
// Unsigned arithmetic wraps, so whatever a model holds, they are within 2**21.
FASTCOREF_INLINE int32_t hidden_score(const int16_t* const* rows, int n_rows, const int16_t* __restrict out, int n) {
    int16_t values[MAX_WIDTH];
    uint32_t total = 0;
    word_values(rows, n_rows, nullptr, 0, 0, n, values);
    for (Index i = 0; i < n; i++) total += uint32_t(greater(values[i], 0) * out[i]);
    return int32_t(total) >> (VALUE_BITS + OUT_BITS - SUM_BITS);
}

// The score of each of n places where a mention's side could stop. Their keys are `stride` values apart.
FASTCOREF_INLINE void side_scores(const int16_t* __restrict query, const int16_t* __restrict keys, int stride,
                                  const int16_t* __restrict offsets, const int16_t* __restrict out, int width, int n,
                                  int32_t* __restrict scores) {
    for (Index place = 0; place < n; place++) {
        const int16_t *key = keys + place * stride, *offset = offsets + place * width;
        uint32_t total = 0;
        for (Index first = 0; first < width; first += EDGE_GROUP) {
            FASTCOREF_KEEP_LOOP
            for (Index i = first; i < first + EDGE_GROUP; i++)
                total += uint32_t(greater(int16_t(query[i] + key[i] + offset[i]), 0) * out[i]);
        }
        scores[place] = int32_t(total) >> (VALUE_BITS + OUT_BITS - SUM_BITS);
    }
}

// The scores of a query against n keys in a row. `width` is a multiple of PANEL.
FASTCOREF_INLINE void key_scores(const int16_t* __restrict query, const int16_t* __restrict keys, int width, int n,
                                 int32_t* __restrict scores) {
    for (Index key = 0; key < n; key++) {
        uint32_t total = 0;
        for (Index i = 0; i < width; i++) total += uint32_t(query[i] * keys[key * width + i]);
        scores[key] = int32_t(total) >> (2 * VALUE_BITS - SUM_BITS);
    }
}

FASTCOREF_INLINE int16_t signed_byte(uint8_t activation) { return int16_t(activation - ACTIVATION_ZERO); }

FASTCOREF_INLINE void multiply_bytes(const uint8_t* __restrict one, const uint8_t* __restrict other, int n,
                                     uint8_t* __restrict out) {
    for (Index i = 0; i < n; i++)
        out[i] = uint8_t(scaled(int16_t(signed_byte(one[i]) * signed_byte(other[i])), OVER_ONE) + ACTIVATION_ZERO);
}

// Shares that add up to SHARE_ONE give a weighted mean.
FASTCOREF_INLINE void add_share(int16_t* __restrict totals, const uint8_t* __restrict row, int n, int16_t share) {
    for (Index i = 0; i < n; i++) totals[i] = int16_t(totals[i] + signed_byte(row[i]) * share);
}

// Each total times a fraction.
FASTCOREF_INLINE void mean_bytes(const int16_t* __restrict totals, int n, int16_t fraction, uint8_t* __restrict out) {
    for (Index i = 0; i < n; i++) out[i] = uint8_t(scaled(totals[i], fraction) + ACTIVATION_ZERO);
}

// From `one` toward `other`, by the gates of the halved values.
FASTCOREF_INLINE void blend(const int16_t* __restrict values, const uint8_t* __restrict one,
                            const uint8_t* __restrict other, int n, uint8_t* __restrict out) {
    for (Index i = 0; i < n; i++)
        out[i] = uint8_t(one[i] + scaled(int16_t(other[i] - one[i]), gate_of(tanh_of(values[i]))));
}

}  // namespace fastcoref
