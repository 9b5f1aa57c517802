// What a transformer does between its products. Each loop is written once, and compiled for each instruction set.
#pragma once

#include <cmath>
#include <numeric>

#include "lanes.h"
#include "lanes_x86.h"

namespace fastcoref {

// A layer's sums are made and spent STRIP columns at a time, while they are in the nearest cache.
constexpr int STRIP = 64;
constexpr int FINE_BITS = 6, FINE_ONE = 1 << FINE_BITS;  // of sums that are rounded to a byte
constexpr int GAIN_BITS = 12, GAIN_ONE = 1 << GAIN_BITS;
constexpr int GELU_ZERO = 16;  // GELU is never below -0.17, so its bytes leave little room for negative numbers
constexpr int SOFTMAX_REACH = 8;  // a key whose score is this far behind the best has no share

FASTCOREF_INLINE int32_t within(int32_t x, int32_t limit) { return smaller(larger(x, -limit), limit); }
FASTCOREF_INLINE int32_t shifted(int32_t x, int bits) { return (x + (1 << (bits - 1))) >> bits; }

// Each sum as a byte, at most `limit` from `zero`. The rows of `out` are `stride` apart, here and below.
FASTCOREF_INLINE void round_strip(const int32_t* __restrict sums, const int32_t* __restrict multipliers, int n_rows,
                                  int limit, int zero, uint8_t* __restrict out, int stride) {
    for (Index row = 0; row < n_rows; row++, sums += STRIP, out += stride) {
        FASTCOREF_KEEP_LOOP
        for (Index i = 0; i < STRIP; i++)
            out[i] = uint8_t(within(shifted(rescaled(sums[i], multipliers[i]), FINE_BITS), limit) + zero);
    }
}

FASTCOREF_INLINE void add_strip(const int32_t* __restrict sums, const int32_t* __restrict multipliers, int n_rows,
                                int16_t* __restrict values, int stride) {
    for (Index row = 0; row < n_rows; row++, sums += STRIP, values += stride) {
        FASTCOREF_KEEP_LOOP
        for (Index i = 0; i < STRIP; i++)
            values[i] = int16_t(within(values[i] + rescaled(sums[i], multipliers[i]), INT16_MAX));
    }
}

// From a value to a value. For t = 1 - |x| / 4, the normal distribution's tail beyond |x| is a t^4 + b t^6 - c t^8.
constexpr int16_t GELU_A = 6520, GELU_B = 26755, GELU_C = 16593;

FASTCOREF_INLINE int16_t gelu_of(int16_t x) {
    const int16_t size = lesser(greater(x, int16_t(-x)), TANH_FLAT_FROM);
    const int16_t t = int16_t(FRACTION_ONE - size * (1 << TANH_STEP_BITS)), t2 = scaled(t, t);
    const int16_t tail = scaled(scaled(t2, t2), int16_t(GELU_A + scaled(t2, int16_t(GELU_B - scaled(t2, GELU_C)))));
    return int16_t(greater(x, 0) - scaled(size, tail));
}

// A column's scale is the fraction of a byte's step that one step of its values makes.
FASTCOREF_INLINE void gelu_strip(const int32_t* __restrict sums, const int32_t* __restrict multipliers,
                                 const int16_t* __restrict scales, int n_rows, uint8_t* __restrict out, int stride) {
    for (Index row = 0; row < n_rows; row++, sums += STRIP, out += stride) {
        FASTCOREF_KEEP_LOOP
        for (Index i = 0; i < STRIP; i++) {
            const int16_t x = int16_t(within(rescaled(sums[i], multipliers[i]), INT16_MAX));
            const int16_t steps = scaled(gelu_of(x), scales[i]);
            out[i] = uint8_t(lesser(greater(steps, -GELU_ZERO), UINT8_MAX - GELU_ZERO) + GELU_ZERO);
        }
    }
}

// Exact below 2**52, so every processor agrees.
FASTCOREF_INLINE int64_t whole_root(int64_t x) { return int64_t(std::sqrt(double(x))); }

// Layer norm of each row of values, in place and as bytes. `norm` has four rows: the gains and the biases, and then
// for the bytes each unit's centre and scale.
FASTCOREF_INLINE void normalise(int16_t* __restrict values, const int16_t* __restrict norm, int n_rows, int width,
                                uint8_t* __restrict out) {
    constexpr int NORMAL_BITS = 10, FACTOR_BITS = 15;  // no unit is further than the root of MAX_WIDTH from the mean
    constexpr int EPSILON = 3;                         // PyTorch's, in squared steps
    const Index n = width;
    const int16_t *gains = norm, *biases = norm + n, *centres = norm + 2 * n, *scales = norm + 3 * n;
    for (Index row = 0; row < n_rows; row++, values += n, out += n) {
        int32_t total = 0;
        uint64_t squares = 0;
        for (Index i = 0; i < n; i++) total += values[i], squares += uint32_t(values[i] * values[i]);
        const int64_t spread = whole_root(n * int64_t(squares) - int64_t(total) * total + EPSILON * n * n);
        const int32_t mean = total / width, factor = int32_t((int64_t(n) << (NORMAL_BITS + FACTOR_BITS)) / spread);
        for (Index i = 0; i < n; i++) {
            const int32_t normal = shifted((values[i] - mean) * factor, FACTOR_BITS);
            const int32_t gained = shifted(normal * gains[i], NORMAL_BITS + GAIN_BITS - VALUE_BITS);
            const int32_t value = within(gained + biases[i], INT16_MAX);
            values[i] = int16_t(value);
            const int32_t steps = shifted((value - centres[i]) * scales[i], FRACTION_BITS);
            out[i] = uint8_t(within(steps, ACTIVATION_ONE) + ACTIVATION_ZERO);
        }
    }
}

// exp(-SOFTMAX_REACH u) for a fraction u, within 0.001: the eighth power of 1 - a u + b u^2.
constexpr int16_t EXP_A = 32548, EXP_B = 13874;

FASTCOREF_INLINE int16_t decayed(int16_t u) {
    int16_t power = int16_t(FRACTION_ONE - scaled(u, int16_t(EXP_A - scaled(u, EXP_B))));
    for (int step = 0; step < 3; step++) power = scaled(power, power);
    return power;
}

FASTCOREF_INLINE void best_scores(const int32_t* __restrict scores, int n_rows, int n_keys, int32_t* __restrict bests) {
    for (Index row = 0; row < n_rows; row++, scores += n_keys) {
        int32_t best = INT32_MIN;
        for (Index i = 0; i < n_keys; i++) best = larger(best, scores[i]);
        bests[row] = best;
    }
}

// The multiplier, which is positive, takes a difference of scores to a fraction of SOFTMAX_REACH.
FASTCOREF_INLINE int32_t furthest_behind(int32_t multiplier) { return (FRACTION_ONE << MULTIPLIER_BITS) / multiplier; }

// A softmax but for its division: each row's best score gets a share of 255. `n_keys` is a multiple of PANEL.
FASTCOREF_INLINE void share_out(const int32_t* __restrict scores, const int32_t* __restrict bests, int32_t multiplier,
                                int n_rows, int n_keys, uint8_t* __restrict shares, int32_t* __restrict totals) {
    const int32_t furthest = furthest_behind(multiplier);
    for (Index row = 0; row < n_rows; row++, scores += n_keys, shares += n_keys) {
        for (Index i = 0; i < n_keys; i++) {
            const int16_t behind = int16_t(rescaled(smaller(bests[row] - scores[i], furthest), multiplier));
            shares[i] = uint8_t(scaled(decayed(behind), UINT8_MAX));
        }
        totals[row] = std::accumulate(shares, shares + n_keys, 0);
    }
}

#ifdef FASTCOREF_X86
namespace avx2 {

// The same values. GCC works the squares out in 32 bits, at thrice the cost.
FASTCOREF_AVX2 inline void share_out(const int32_t* scores, const int32_t* bests, int32_t multiplier, int n_rows,
                                     int n_keys, uint8_t* shares, int32_t* totals) {
    const Vector furthest = _mm256_set1_epi32(furthest_behind(multiplier)), factor = _mm256_set1_epi32(multiplier);
    for (Index row = 0; row < n_rows; row++) {
        const Vector best = _mm256_set1_epi32(bests[row]);
        Vector total = all(0);
        for (Index key = 0; key < n_keys; key += LANES, scores += LANES, shares += LANES) {
            Vector halves[2];
            for (Index half = 0; half < 2; half++) {
                const Vector own = load(scores + half * LANES / 2);
                const Vector behind = _mm256_min_epi32(_mm256_sub_epi32(best, own), furthest);
                halves[half] = _mm256_srai_epi32(_mm256_mullo_epi32(behind, factor), MULTIPLIER_BITS);
            }
            const Vector u = packed(halves[0], halves[1]);
            Vector power = minus(all(FRACTION_ONE), scaled(u, minus(all(EXP_A), scaled(u, all(EXP_B)))));
            for (int step = 0; step < 3; step++) power = scaled(power, power);
            const Vector bytes = scaled(power, all(UINT8_MAX));
            store_bytes(shares, bytes);
            total = with_products(total, bytes, all(1));
        }
        totals[row] = total_of(total);
    }
}

}  // namespace avx2
#endif

// From the sums of shares times values, which are within WEIGHT_LIMIT, to their means as activations.
FASTCOREF_INLINE void divide_sums(const int32_t* __restrict sums, const int32_t* __restrict totals, int n_rows,
                                  int width, uint8_t* __restrict out, int stride) {
    constexpr int BITS = 23;
    for (Index row = 0; row < n_rows; row++, out += stride) {
        const int32_t factor = (ACTIVATION_ONE << BITS) / WEIGHT_LIMIT / totals[row];
        for (Index first = 0; first < width; first += PANEL, sums += PANEL) {
            int32_t means[PANEL];
            FASTCOREF_KEEP_LOOP
            for (Index i = 0; i < PANEL; i++) means[i] = shifted(sums[i] * factor, BITS) + ACTIVATION_ZERO;
            to_activations(means, PANEL, out + first);
        }
    }
}

struct TransformerLoops {
    void (*round_strip)(const int32_t*, const int32_t*, int, int, int, uint8_t*, int);
    void (*add_strip)(const int32_t*, const int32_t*, int, int16_t*, int);
    void (*gelu_strip)(const int32_t*, const int32_t*, const int16_t*, int, uint8_t*, int);
    void (*normalise)(int16_t*, const int16_t*, int, int, uint8_t*);
    void (*best_scores)(const int32_t*, int, int, int32_t*);
    void (*share_out)(const int32_t*, const int32_t*, int32_t, int, int, uint8_t*, int32_t*);
    void (*divide_sums)(const int32_t*, const int32_t*, int, int, uint8_t*, int);
};

template <class Set>
TransformerLoops transformer_loops_of(decltype(TransformerLoops::share_out) share_out) {
    return {Compiled<Set, round_strip>::run, Compiled<Set, add_strip>::run,   Compiled<Set, gelu_strip>::run,
            Compiled<Set, normalise>::run,   Compiled<Set, best_scores>::run, share_out,
            Compiled<Set, divide_sums>::run};
}

inline TransformerLoops transformer_loops_for(int instruction_set) {
#ifdef FASTCOREF_X86
    if (instruction_set == AVX512_VNNI) return transformer_loops_of<Vnni>(avx2::share_out);
    if (instruction_set == AVX2) return transformer_loops_of<Avx2>(avx2::share_out);
#endif
    return transformer_loops_of<Portable>(Compiled<Portable, share_out>::run);
}

}  // namespace fastcoref
