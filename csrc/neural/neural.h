// The parser's lane-wise loops. Each is written once, and compiled for each instruction set.
#pragma once

#include <vector>

#include "matmul.h"

namespace fastcoref {

// The integers that stand for 1.0.
constexpr int SUM_BITS = 10, SUM_ONE = 1 << SUM_BITS;
constexpr int MULTIPLIER_BITS = 12, MULTIPLIER_ONE = 1 << MULTIPLIER_BITS;
constexpr int ACTIVATION_ONE = 127;
constexpr int ACTIVATION_ZERO = 128;  // activations are unsigned bytes
constexpr int INDEX_BITS = 6;         // `best_index` chooses among at most 2**INDEX_BITS scores
constexpr int CHART_LANES = 16;
constexpr int CACHE_LINE = 64;

FASTCOREF_INLINE int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }
FASTCOREF_INLINE int32_t smaller(int32_t a, int32_t b) { return a < b ? a : b; }

// Unsigned arithmetic wraps, so whatever a model holds, the result is defined and within 2**19.
FASTCOREF_INLINE int32_t rescaled(int32_t sum, int32_t multiplier) {
    return int32_t(uint32_t(sum) * uint32_t(multiplier)) >> MULTIPLIER_BITS;
}

// Like tanh: x - x|x|/4 between -2 and 2.
FASTCOREF_INLINE int32_t squash(int32_t x) {
    x = smaller(larger(x, -2 * SUM_ONE), 2 * SUM_ONE);
    return x - (x * (x < 0 ? -x : x) >> (SUM_BITS + 2));
}

FASTCOREF_INLINE int32_t gate(int32_t x) { return (SUM_ONE + squash(x >> 1)) >> 1; }

FASTCOREF_INLINE int32_t times(int32_t a, int32_t b) { return (a * b + SUM_ONE / 2) >> SUM_BITS; }

// GCC sizes a loop's vectors by its narrowest type, so bytes are made in a loop of their own.
FASTCOREF_INLINE void to_activations(const int32_t* __restrict values, int n, uint8_t* __restrict out) {
    for (Index first = 0; first < n; first += PANEL) {
        FASTCOREF_KEEP_LOOP
        for (Index i = 0; i < PANEL; i++) out[first + i] = uint8_t(values[first + i]);
    }
}

FASTCOREF_INLINE void rescale(int32_t* __restrict sums, const int32_t* __restrict multipliers, int n) {
    for (Index i = 0; i < n; i++) sums[i] = rescaled(sums[i], multipliers[i]);
}

// Squashes n sums, a multiple of PANEL, to the range of `one` either side of `zero`. Overwrites the sums.
FASTCOREF_INLINE void activate(int32_t* __restrict sums, int n, int one, int zero, uint8_t* __restrict out) {
    for (Index i = 0; i < n; i++) sums[i] = times(squash(sums[i]), one) + zero;
    to_activations(sums, n, out);
}

// The sums hold `width` input gates, forget gates, output gates and candidates. Overwrites them.
// A cell grows by at most SUM_ONE a step, so it cannot overflow within 2,000 steps.
FASTCOREF_INLINE void lstm_step(int32_t* __restrict sums, const int32_t* __restrict multipliers, int width,
                                int32_t* __restrict cells, uint8_t* __restrict state) {
    const Index n = width;
    for (Index i = 0; i < 3 * n; i++) sums[i] = gate(rescaled(sums[i], multipliers[i]));
    for (Index i = 3 * n; i < 4 * n; i++) sums[i] = squash(rescaled(sums[i], multipliers[i]));
    const int32_t *admit = sums, *keep = sums + n, *candidate = sums + 3 * n;
    int32_t* show = sums + 2 * n;
    for (Index i = 0; i < n; i++)
        cells[i] = (keep[i] * cells[i] + admit[i] * candidate[i] + SUM_ONE / 2) >> SUM_BITS;
    for (Index i = 0; i < n; i++) {
        const int32_t shown = show[i] * squash(cells[i]) * ACTIVATION_ONE;
        show[i] = ((shown + SUM_ONE * SUM_ONE / 2) >> 2 * SUM_BITS) + ACTIVATION_ZERO;
    }
    to_activations(show, width, state);
}

FASTCOREF_INLINE void add_row(int32_t* __restrict sums, const int8_t* __restrict row, int n, int scale) {
    for (Index first = 0; first < n; first += PANEL) {
        FASTCOREF_KEEP_LOOP
        for (Index i = 0; i < PANEL; i++) sums[first + i] += row[first + i] * scale;
    }
}

// The index of the best rescaled score in [first, end). The last one wins a tie.
FASTCOREF_INLINE int best_index(const int32_t* scores, int first, int end) {
    int32_t best = INT32_MIN;
    for (int i = first; i < end; i++) best = larger(best, scores[i] * (1 << INDEX_BITS) + i);
    return best & ((1 << INDEX_BITS) - 1);
}

// For each of n starts, the best over k of first[k * stride + start] + second[k * (1 - stride) + start].
// In a chart stored as [width][start], that tries every way to join two adjacent spans.
// It works on whole blocks of CHART_LANES, so the lanes past n get values that mean nothing.
FASTCOREF_INLINE void best_splits(const int32_t* first, const int32_t* second, int stride, int n_splits,
                                  int n, int32_t* out) {
    for (Index start = 0; start < n; start += CHART_LANES) {
        int32_t best[CHART_LANES];
        for (Index i = 0; i < CHART_LANES; i++) best[i] = INT32_MIN;
        for (Index k = 0; k < n_splits; k++) {
            const int32_t *left = first + k * stride + start, *right = second + k * (1 - stride) + start;
            FASTCOREF_KEEP_LOOP
            for (Index i = 0; i < CHART_LANES; i++)
                best[i] = larger(best[i], int32_t(uint32_t(left[i]) + uint32_t(right[i])));
        }
        std::memcpy(out + start, best, sizeof best);
    }
}

struct Kernels {
    int weight_size;  // in bytes, once packed
    void (*pack_column)(const int8_t*, int, int, void*);
    void (*pack_rows)(const int8_t*, int, int, int, void*);
    void (*multiply)(const Product&);
    void (*rescale)(int32_t*, const int32_t*, int);
    void (*activate)(int32_t*, int, int, int, uint8_t*);
    void (*lstm_step)(int32_t*, const int32_t*, int, int32_t*, uint8_t*);
    void (*add_row)(int32_t*, const int8_t*, int, int);
    int (*best_index)(const int32_t*, int, int);
    void (*best_splits)(const int32_t*, const int32_t*, int, int, int, int32_t*);
};

// Compiled<Set, loop>::run is the loop, inlined into a function that may use the set's instructions.
template <class Set, auto loop>
struct Compiled;

#define FASTCOREF_COMPILE_FOR(Set, TARGET)                                       \
    template <class Result, class... Arguments, Result (*loop)(Arguments...)>    \
    struct Compiled<Set, loop> {                                                 \
        TARGET static Result run(Arguments... values) { return loop(values...); } \
    };

FASTCOREF_COMPILE_FOR(Portable, )
#ifdef FASTCOREF_X86
FASTCOREF_COMPILE_FOR(Avx2, FASTCOREF_AVX2)
FASTCOREF_COMPILE_FOR(Vnni, FASTCOREF_VNNI)
#elif defined(FASTCOREF_ARM)
FASTCOREF_COMPILE_FOR(Neon, )  // only the product needs more than AArch64's own vectors
#endif

template <class Set>
Kernels kernels_of() {
    return {sizeof(typename Set::Weight),
            Set::pack_column,
            Set::pack_rows,
            multiply<Set>,
            Compiled<Set, rescale>::run,
            Compiled<Set, activate>::run,
            Compiled<Set, lstm_step>::run,
            Compiled<Set, add_row>::run,
            Compiled<Set, best_index>::run,
            Compiled<Set, best_splits>::run};
}

inline Kernels kernels_for(int instruction_set) {
#ifdef FASTCOREF_X86
    if (instruction_set == AVX512_VNNI) return kernels_of<Vnni>();
    if (instruction_set == AVX2) return kernels_of<Avx2>();
#elif defined(FASTCOREF_ARM)
    if (instruction_set == NEON_DOT) return kernels_of<Neon>();
#endif
    return kernels_of<Portable>();
}

// An array that starts on a cache line, since a vector that straddles two loads at half the speed.
template <class T>
class Aligned {
public:
    // For values that are written before they are read.
    void allot(size_t n) { bytes.resize(n * sizeof(T) + CACHE_LINE); }
    void reset(size_t n) {
        allot(n);
        std::memset(data(), 0, n * sizeof(T));
    }
    T* data() {
        const uintptr_t start = reinterpret_cast<uintptr_t>(bytes.data());
        return reinterpret_cast<T*>(start + (0 - start) % CACHE_LINE);
    }

private:
    struct Byte {
        Byte() {}  // so that `resize` leaves it unset
        unsigned char value;
    };
    std::vector<Byte> bytes;
};

// Some bit must be set.
FASTCOREF_INLINE int lowest_bit(unsigned bits) {
#ifdef __GNUC__
    return __builtin_ctz(bits);
#else
    int place = 0;
    while (!(bits >> place & 1)) place++;
    return place;
#endif
}

}  // namespace fastcoref
