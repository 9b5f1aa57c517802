// The busiest loops of lanes.h again, for whole panels. Compilers narrow at thrice the cost. The values are equal.
#pragma once

#include "lanes.h"

#ifdef FASTCOREF_X86
namespace fastcoref::avx2 {

using Vector = __m256i;
constexpr int LANES = 16;

FASTCOREF_AVX2 inline Vector load(const void* from) { return _mm256_loadu_si256(static_cast<const Vector*>(from)); }
FASTCOREF_AVX2 inline void store(void* to, Vector x) { _mm256_storeu_si256(static_cast<Vector*>(to), x); }
FASTCOREF_AVX2 inline Vector all(int x) { return _mm256_set1_epi16(int16_t(x)); }
FASTCOREF_AVX2 inline Vector plus(Vector a, Vector b) { return _mm256_add_epi16(a, b); }
FASTCOREF_AVX2 inline Vector minus(Vector a, Vector b) { return _mm256_sub_epi16(a, b); }
FASTCOREF_AVX2 inline Vector scaled(Vector x, Vector fraction) { return _mm256_mulhrs_epi16(x, fraction); }

FASTCOREF_AVX2 inline Vector within(Vector x, int limit) {
    return _mm256_min_epi16(_mm256_max_epi16(x, all(-limit)), all(limit));
}

// Packing interleaves the halves of its two vectors.
FASTCOREF_AVX2 inline Vector in_order(Vector packed) { return _mm256_permute4x64_epi64(packed, 0b11'01'10'00); }

FASTCOREF_AVX2 inline __m128i narrowed(Vector x) {
    return _mm_packus_epi16(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1));
}

FASTCOREF_AVX2 inline Vector values_at(const int32_t* sums, const int32_t* multipliers, Index i) {
    Vector halves[2];
    for (Index half = 0; half < 2; half++, i += LANES / 2)
        halves[half] = _mm256_srai_epi32(_mm256_mullo_epi32(load(sums + i), load(multipliers + i)), MULTIPLIER_BITS);
    return within(in_order(_mm256_packs_epi32(halves[0], halves[1])), LARGEST_VALUE);
}

FASTCOREF_AVX2 inline Vector tanh_of(Vector x) {
    const Vector near = _mm256_min_epi16(_mm256_abs_epi16(x), all(TANH_FLAT_FROM));
    const Vector t = minus(all(FRACTION_ONE), _mm256_slli_epi16(near, TANH_STEP_BITS));
    const Vector t2 = scaled(t, t), t6 = scaled(scaled(t2, t2), t2);
    const Vector rest = plus(scaled(t2, all(TANH_A)), scaled(t6, minus(all(TANH_B), scaled(t6, all(TANH_C)))));
    return _mm256_sign_epi16(minus(minus(all(FRACTION_ONE), t6), rest), x);
}

FASTCOREF_AVX2 inline Vector gate_of(Vector tanh) {
    return plus(_mm256_srai_epi16(tanh, 1), all((FRACTION_ONE + 1) / 2));
}

FASTCOREF_AVX2 inline void to_values(const int32_t* sums, const int32_t* multipliers, int n, int16_t* values) {
    for (Index i = 0; i < n; i += LANES) store(values + i, values_at(sums, multipliers, i));
}

FASTCOREF_AVX2 inline void tanh_bytes(int16_t* values, int n, uint8_t* out) {
    for (Index i = 0; i < n; i += LANES) {
        const Vector bytes = plus(scaled(tanh_of(load(values + i)), all(ACTIVATION_ONE)), all(ACTIVATION_ZERO));
        _mm_storeu_si128(reinterpret_cast<__m128i*>(out + i), narrowed(bytes));
    }
}

FASTCOREF_AVX2 inline void add_values(int16_t* values, const int16_t* row, int n) {
    for (Index i = 0; i < n; i += LANES) store(values + i, plus(load(values + i), load(row + i)));
}

FASTCOREF_AVX2 inline void add_scaled(int16_t* values, const int8_t* row, int n, int16_t scale) {
    for (Index i = 0; i < n; i += LANES) {
        const Vector wide = _mm256_cvtepi8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(row + i)));
        store(values + i, plus(load(values + i), _mm256_mullo_epi16(wide, all(scale))));
    }
}

FASTCOREF_AVX2 inline void step_cells(const int32_t* sums, const int32_t* multipliers, int stride, int16_t* cells,
                                      uint8_t* state) {
    constexpr Index N = CELL_GROUP / LANES;
    Vector units[4 * N];
    for (Index part = 0; part < 4; part++, sums += stride, multipliers += stride)
        for (Index i = 0; i < N; i++) units[part * N + i] = tanh_of(values_at(sums, multipliers, i * LANES));
    const Vector *admit = units, *keep = units + N, *candidate = units + 2 * N;
    Vector* show = units + 3 * N;
    for (Index i = 0; i < N; i++) {
        const Vector added = scaled(scaled(candidate[i], gate_of(admit[i])), all(VALUE_ONE));
        const Vector cell = within(plus(scaled(load(cells + i * LANES), gate_of(keep[i])), added), LARGEST_CELL);
        store(cells + i * LANES, cell);
        show[i] = plus(scaled(scaled(tanh_of(cell), gate_of(show[i])), all(ACTIVATION_ONE)), all(ACTIVATION_ZERO));
    }
    for (Index i = 0; i < N; i += 2) store(state + i * LANES, in_order(_mm256_packus_epi16(show[i], show[i + 1])));
}

}  // namespace fastcoref::avx2
#endif
