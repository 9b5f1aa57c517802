// The products with AVX2, and with AVX-512 VNNI.
#pragma once

#include "product.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define FASTCOREF_X86
#define FASTCOREF_AVX2 __attribute__((target("avx2")))
#define FASTCOREF_VNNI __attribute__((target("avx2,avx512f,avx512bw,avx512vl,avx512vnni")))
#define FASTCOREF_PIN(vector) asm volatile("" : "+x"(vector))  // or GCC reorders a sum, and runs out of registers
#elif defined(_M_X64) && !defined(_M_ARM64EC) && !defined(__clang__)
#define FASTCOREF_X86
#define FASTCOREF_AVX2
#define FASTCOREF_VNNI
#define FASTCOREF_PIN(vector)
#include <intrin.h>
#endif

#ifdef FASTCOREF_X86
#include <immintrin.h>

namespace fastcoref {

struct Avx2 : Interleaved {
    static constexpr int TILE_ROWS = 4, TILE_PANELS = 1, ROW_PANELS = 4;

    template <int ROWS, int PANELS>
    static void tile(const Product& p, Index row, Index column) {
        if (p.gentle_groups == 4 && PANELS == 1) return widening_every<4, ROWS, PANELS>(p, row, column);
        (p.gentle_groups > 1 ? widening_every<2, ROWS, PANELS> : widening_every<1, ROWS, PANELS>)(p, row, column);
    }

    // Sums GROUPS groups in 16 bits before it widens them.
    template <int GROUPS, int ROWS, int PANELS>
    FASTCOREF_AVX2 static void widening_every(const Product& p, Index row, Index column) {
        constexpr int LANES = 8, VECTORS = PANELS * PANEL / LANES, N = ROWS * VECTORS;
        const __m256i ones = _mm256_set1_epi16(1);
        const uint8_t* inputs = p.inputs + row * p.input_stride;
        const Weight* weights = static_cast<const Weight*>(p.weights) + column * p.depth;
        __m256i sums[N];
        FASTCOREF_UNROLL
        for (int i = 0; i < N; i++)
            sums[i] = _mm256_loadu_si256((const __m256i*)(p.start + column) + i % VECTORS);
        for (Index first = 0; first < p.depth; first += GROUPS * GROUP) {
            __m256i narrow[N];
            FASTCOREF_UNROLL
            for (int step = 0; step < GROUPS * N; step++) {
                // The weights of two groups fit the registers, so each sum is finished in turn. Four do not.
                const int i = GROUPS > 2 ? step % N : step / GROUPS, g = GROUPS > 2 ? step / N : step % GROUPS;
                const Index r = i / VECTORS, panel = i % VECTORS / 2, half = i % 2, k = first + g * GROUP;
                const __m256i group = _mm256_set1_epi32(load_group(inputs + r * p.input_stride + k));
                const __m256i* block = (const __m256i*)(weights + (panel * p.depth + k) * PANEL);
                const __m256i pairs = _mm256_maddubs_epi16(group, _mm256_loadu_si256(block + half));
                narrow[i] = g ? _mm256_add_epi16(narrow[i], pairs) : pairs;
                if constexpr (GROUPS > 2) FASTCOREF_PIN(narrow[i]);
                if (g == GROUPS - 1) sums[i] = _mm256_add_epi32(sums[i], _mm256_madd_epi16(narrow[i], ones));
            }
        }
        int32_t* out = p.sums + row * p.n_columns + column;
        const Index stride = p.n_columns;
        FASTCOREF_UNROLL
        for (int i = 0; i < N; i++)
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
