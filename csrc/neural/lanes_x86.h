// Vectors of 16-bit lanes with AVX2 and with AVX-512, and for each of them the loops of lanes_wide.h.
#pragma once

#include "lanes.h"

#ifdef FASTCOREF_X86
namespace fastcoref::avx2 {

#define FASTCOREF_WIDE FASTCOREF_AVX2 inline
namespace narrower = fastcoref;
using Vector = __m256i;
constexpr int LANES = 16;

FASTCOREF_WIDE Vector load(const void* from) { return _mm256_loadu_si256(static_cast<const Vector*>(from)); }
FASTCOREF_WIDE Vector load_signed(const int8_t* from) { return _mm256_cvtepi8_epi16(_mm_loadu_si128((__m128i*)from)); }
FASTCOREF_WIDE Vector load_bytes(const uint8_t* from) { return _mm256_cvtepu8_epi16(_mm_loadu_si128((__m128i*)from)); }
FASTCOREF_WIDE void store(void* to, Vector x) { _mm256_storeu_si256(static_cast<Vector*>(to), x); }
FASTCOREF_WIDE Vector all(int x) { return _mm256_set1_epi16(int16_t(x)); }
FASTCOREF_WIDE Vector plus(Vector a, Vector b) { return _mm256_add_epi16(a, b); }
FASTCOREF_WIDE Vector minus(Vector a, Vector b) { return _mm256_sub_epi16(a, b); }
FASTCOREF_WIDE Vector times(Vector a, Vector b) { return _mm256_mullo_epi16(a, b); }
FASTCOREF_WIDE Vector scaled(Vector x, Vector fraction) { return _mm256_mulhrs_epi16(x, fraction); }
FASTCOREF_WIDE Vector halved(Vector x) { return _mm256_srai_epi16(x, 1); }
FASTCOREF_WIDE Vector raised(Vector x) { return _mm256_slli_epi16(x, TANH_STEP_BITS); }
FASTCOREF_WIDE Vector lesser(Vector a, Vector b) { return _mm256_min_epi16(a, b); }
FASTCOREF_WIDE Vector greater(Vector a, Vector b) { return _mm256_max_epi16(a, b); }
FASTCOREF_WIDE Vector size_of(Vector x) { return _mm256_abs_epi16(x); }
FASTCOREF_WIDE Vector signed_as(Vector size, Vector x) { return _mm256_sign_epi16(size, x); }

FASTCOREF_WIDE void store_bytes(uint8_t* to, Vector x) {
    _mm_storeu_si128((__m128i*)to, _mm_packus_epi16(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1)));
}

// These three have 32-bit lanes.
FASTCOREF_WIDE Vector rescaled_at(const int32_t* sums, const int32_t* multipliers) {
    return _mm256_srai_epi32(_mm256_mullo_epi32(load(sums), load(multipliers)), MULTIPLIER_BITS);
}

FASTCOREF_WIDE Vector with_products(Vector totals, Vector a, Vector b) {
    return _mm256_add_epi32(totals, _mm256_madd_epi16(a, b));
}

FASTCOREF_WIDE int32_t total_of(Vector x) {
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1));
    half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0b01'00'11'10));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0b10'11'00'01)));
}

// Packing interleaves the halves of its two vectors, which are then put back in order.
FASTCOREF_WIDE Vector packed(Vector first, Vector second) {
    return _mm256_permute4x64_epi64(_mm256_packs_epi32(first, second), 0b11'01'10'00);
}

#include "lanes_wide.h"
#undef FASTCOREF_WIDE

}  // namespace fastcoref::avx2

namespace fastcoref::avx512 {

#define FASTCOREF_WIDE FASTCOREF_VNNI inline
namespace narrower = avx2;
using Vector = __m512i;
constexpr int LANES = 32;

FASTCOREF_WIDE Vector load(const void* from) { return _mm512_loadu_si512(from); }
FASTCOREF_WIDE Vector load_signed(const int8_t* from) { return _mm512_cvtepi8_epi16(avx2::load(from)); }
FASTCOREF_WIDE Vector load_bytes(const uint8_t* from) { return _mm512_cvtepu8_epi16(avx2::load(from)); }
FASTCOREF_WIDE void store(void* to, Vector x) { _mm512_storeu_si512(to, x); }
FASTCOREF_WIDE void store_bytes(uint8_t* to, Vector x) { avx2::store(to, _mm512_cvtepi16_epi8(x)); }
FASTCOREF_WIDE Vector all(int x) { return _mm512_set1_epi16(int16_t(x)); }
FASTCOREF_WIDE Vector plus(Vector a, Vector b) { return _mm512_add_epi16(a, b); }
FASTCOREF_WIDE Vector minus(Vector a, Vector b) { return _mm512_sub_epi16(a, b); }
FASTCOREF_WIDE Vector times(Vector a, Vector b) { return _mm512_mullo_epi16(a, b); }
FASTCOREF_WIDE Vector scaled(Vector x, Vector fraction) { return _mm512_mulhrs_epi16(x, fraction); }
FASTCOREF_WIDE Vector halved(Vector x) { return _mm512_srai_epi16(x, 1); }
FASTCOREF_WIDE Vector raised(Vector x) { return _mm512_slli_epi16(x, TANH_STEP_BITS); }
FASTCOREF_WIDE Vector lesser(Vector a, Vector b) { return _mm512_min_epi16(a, b); }
FASTCOREF_WIDE Vector greater(Vector a, Vector b) { return _mm512_max_epi16(a, b); }
FASTCOREF_WIDE Vector size_of(Vector x) { return _mm512_abs_epi16(x); }

FASTCOREF_WIDE Vector signed_as(Vector size, Vector x) {
    const Vector kept = _mm512_maskz_mov_epi16(_mm512_test_epi16_mask(x, x), size);
    return _mm512_mask_sub_epi16(kept, _mm512_movepi16_mask(x), all(0), size);
}

FASTCOREF_WIDE Vector rescaled_at(const int32_t* sums, const int32_t* multipliers) {
    return _mm512_srai_epi32(_mm512_mullo_epi32(load(sums), load(multipliers)), MULTIPLIER_BITS);
}

FASTCOREF_WIDE Vector with_products(Vector totals, Vector a, Vector b) { return _mm512_dpwssd_epi32(totals, a, b); }

FASTCOREF_WIDE int32_t total_of(Vector x) {
    return avx2::total_of(_mm256_add_epi32(_mm512_castsi512_si256(x), _mm512_extracti64x4_epi64(x, 1)));
}

FASTCOREF_WIDE Vector packed(Vector first, Vector second) {
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), _mm512_packs_epi32(first, second));
}

#include "lanes_wide.h"
#undef FASTCOREF_WIDE

}  // namespace fastcoref::avx512
#endif
