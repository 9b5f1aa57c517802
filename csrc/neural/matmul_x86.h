// The products with AVX2, and with AVX-512 VNNI.
#pragma once

#include "product.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define FASTCOREF_X86
#define FASTCOREF_AVX2 __attribute__((target("avx2")))
#define FASTCOREF_VNNI __attribute__((target("avx2,avx512f,avx512bw,avx512vl,avx512vnni")))
#elif defined(_M_X64) && !defined(_M_ARM64EC) && !defined(__clang__)
#define FASTCOREF_X86
#define FASTCOREF_AVX2
#define FASTCOREF_VNNI
#include <intrin.h>
#endif

#ifdef FASTCOREF_X86
#include <immintrin.h>

namespace fastcoref {

struct Avx2 : Interleaved {
    static constexpr int TILE_ROWS = 4, TILE_PANELS = 1, ROW_PANELS = 4;

    template <int ROWS, int PANELS>
    static void tile(const Product& p, Index row, Index column) {
        (p.gentle ? widening_every<2, ROWS, PANELS> : widening_every<1, ROWS, PANELS>)(p, row, column);
    }

    // Sums GROUPS groups in 16 bits before it widens them.
    template <int GROUPS, int ROWS, int PANELS>
    FASTCOREF_AVX2 static void widening_every(const Product& p, Index row, Index column) {
        constexpr int LANES = 8, VECTORS = PANELS * PANEL / LANES;
        const __m256i ones = _mm256_set1_epi16(1);
        const uint8_t* inputs = p.inputs + row * p.input_stride;
        const Weight* weights = static_cast<const Weight*>(p.weights) + column * p.depth;
        __m256i sums[ROWS * VECTORS];
        FASTCOREF_UNROLL
        for (int i = 0; i < ROWS * VECTORS; i++)
            sums[i] = _mm256_loadu_si256((const __m256i*)(p.start + column) + i % VECTORS);
        for (Index first = 0; first < p.depth; first += GROUPS * GROUP) {
            FASTCOREF_UNROLL
            for (int i = 0; i < ROWS * VECTORS; i++) {
                const int r = i / VECTORS, panel = i % VECTORS / 2, half = i % 2;
                __m256i narrow = _mm256_setzero_si256();
                FASTCOREF_UNROLL
                for (int g = 0; g < GROUPS; g++) {
                    const Index k = first + g * GROUP;
                    const __m256i group = _mm256_set1_epi32(load_group(inputs + r * p.input_stride + k));
                    const __m256i* block = (const __m256i*)(weights + (panel * p.depth + k) * PANEL);
                    narrow = _mm256_add_epi16(narrow, _mm256_maddubs_epi16(group, _mm256_loadu_si256(block + half)));
                }
                sums[i] = _mm256_add_epi32(sums[i], _mm256_madd_epi16(narrow, ones));
            }
        }
        int32_t* out = p.sums + row * p.n_columns + column;
        const Index stride = p.n_columns;
        FASTCOREF_UNROLL
        for (int i = 0; i < ROWS * VECTORS; i++)
            _mm256_storeu_si256((__m256i*)(out + i / VECTORS * stride) + i % VECTORS, sums[i]);
    }
};

struct Vnni : Interleaved {
    static constexpr int TILE_ROWS = 4, TILE_PANELS = 4, ROW_PANELS = 8;

    template <int ROWS, int PANELS>
    FASTCOREF_VNNI static void tile(const Product& p, Index row, Index column) {
        const uint8_t* inputs = p.inputs + row * p.input_stride;
        const Weight* weights = static_cast<const Weight*>(p.weights) + column * p.depth;
        __m512i sums[ROWS * PANELS];
        FASTCOREF_UNROLL
        for (int i = 0; i < ROWS * PANELS; i++)
            sums[i] = _mm512_loadu_si512(p.start + column + i % PANELS * PANEL);
        for (Index k = 0; k < p.depth; k += GROUP) {
            FASTCOREF_UNROLL
            for (int i = 0; i < ROWS * PANELS; i++) {
                const int r = i / PANELS, panel = i % PANELS;
                const __m512i group = _mm512_set1_epi32(load_group(inputs + r * p.input_stride + k));
                const __m512i block = _mm512_loadu_si512(weights + (panel * p.depth + k) * PANEL);
                sums[i] = _mm512_dpbusd_epi32(sums[i], group, block);
            }
        }
        int32_t* out = p.sums + row * p.n_columns + column;
        const Index stride = p.n_columns;
        FASTCOREF_UNROLL
        for (int i = 0; i < ROWS * PANELS; i++)
            _mm512_storeu_si512(out + i / PANELS * stride + i % PANELS * PANEL, sums[i]);
    }
};

enum InstructionSet { PORTABLE, AVX2, AVX512_VNNI };
constexpr const char* INSTRUCTION_SET_NAMES[] = {"portable", "avx2", "avx512-vnni"};

inline InstructionSet best_instruction_set() {
#ifdef __GNUC__
    if (!__builtin_cpu_supports("avx2")) return PORTABLE;
    const bool vnni = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512vnni");
    return vnni ? AVX512_VNNI : AVX2;
#else
    enum { EAX, EBX, ECX, EDX };
    constexpr unsigned OSXSAVE = 1u << 27, HAS_AVX2 = 1u << 5, HAS_VNNI = 1u << 11;
    constexpr unsigned HAS_AVX512_F_BW_VL = 1u << 16 | 1u << 30 | 1u << 31;
    constexpr unsigned YMM_STATE = 0x06, ZMM_STATE = 0xE6;
    int registers[4];
    __cpuid(registers, 0);
    if (registers[EAX] < 7) return PORTABLE;
    __cpuid(registers, 1);
    const unsigned saved = registers[ECX] & OSXSAVE ? unsigned(_xgetbv(0)) : 0;
    __cpuidex(registers, 7, 0);
    if ((saved & YMM_STATE) != YMM_STATE || !(registers[EBX] & HAS_AVX2)) return PORTABLE;
    const bool vnni = (saved & ZMM_STATE) == ZMM_STATE && (registers[ECX] & HAS_VNNI) &&
                      (registers[EBX] & HAS_AVX512_F_BW_VL) == HAS_AVX512_F_BW_VL;
    return vnni ? AVX512_VNNI : AVX2;
#endif
}

}  // namespace fastcoref
#endif
