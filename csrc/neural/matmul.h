// Products of 8-bit matrices, for each instruction set. All of them give the same sums.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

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
#endif

#ifdef __GNUC__
#define FASTCOREF_INLINE inline __attribute__((always_inline))
#define FASTCOREF_UNROLL _Pragma("GCC unroll 16")
#define FASTCOREF_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define FASTCOREF_INLINE __forceinline
#define FASTCOREF_UNROLL
#define FASTCOREF_KEEP_LOOP
#endif

namespace fastcoref {

// Python builds with -fwrapv, under which GCC will not vectorise a loop that adds to an `int` index.
using Index = std::ptrdiff_t;

constexpr int PANEL = 16;  // columns
constexpr int GROUP = 4;   // rows
constexpr int MAX_DEPTH = 2048;
// Within this limit AVX2's 16-bit sums of two products cannot saturate.
constexpr int WEIGHT_LIMIT = 64;
// Nor can its sums of four, if their positive weights stay within this limit together, and so do the negative ones.
// The four are the first two rows of two groups in turn, or the last two. That saves a sixth of the work.
constexpr int GENTLE_LIMIT = 128;

// sums = start + inputs * weights
struct Product {
    const uint8_t* inputs;
    Index input_stride;
    Index n_rows;
    const void* weights;  // as the instruction set's `pack_column` lays them out
    Index depth;      // a multiple of PANEL, up to MAX_DEPTH
    Index n_columns;  // a multiple of PANEL, and the stride of the sums
    const int32_t* start;  // one row, which every row of the sums starts from
    int32_t* sums;
    bool gentle;  // whether the weights are within GENTLE_LIMIT
};

FASTCOREF_INLINE int32_t load_group(const uint8_t* inputs) {
    int32_t group;
    std::memcpy(&group, inputs, sizeof group);
    return group;
}

// Each instruction set computes a tile of ROWS rows and PANELS panels. Its constants fit its registers.
struct Portable {
    static constexpr int TILE_ROWS = 4, TILE_PANELS = 1, ROW_PANELS = 1;

    // 16-bit weights as [column][row] make each sum a dot product of the kind that compilers vectorise best.
    using Weight = int16_t;
    static void pack_column(const int8_t* values, int depth, int column, void* weights) {
        std::copy(values, values + depth, static_cast<Weight*>(weights) + column * depth);
    }

    template <int ROWS, int PANELS>
    static void tile(const Product& p, Index row, Index column) {
        constexpr int TOGETHER = 4;  // columns that share a load of the inputs
        const Index depth = p.depth;
        int16_t inputs[MAX_DEPTH];
        for (Index r = row; r < row + ROWS; r++) {
            for (Index k = 0; k < depth; k++) inputs[k] = p.inputs[r * p.input_stride + k];
            for (Index c = column; c < column + PANELS * PANEL; c += TOGETHER) {
                const Weight* weights = static_cast<const Weight*>(p.weights) + c * depth;
                int32_t sums[TOGETHER] = {};
                for (Index k = 0; k < depth; k++) {
                    FASTCOREF_UNROLL
                    for (Index i = 0; i < TOGETHER; i++) sums[i] += inputs[k] * weights[i * depth + k];
                }
                for (Index i = 0; i < TOGETHER; i++)
                    p.sums[r * p.n_columns + c + i] = p.start[c + i] + sums[i];
            }
        }
    }
};

#ifdef FASTCOREF_X86
// [column / PANEL][row / GROUP][column % PANEL][row % GROUP]: a 32-bit lane holds a group of one column.
struct Interleaved {
    using Weight = int8_t;
    static void pack_column(const int8_t* values, int depth, int column, void* weights) {
        Weight* panel = static_cast<Weight*>(weights) + column / PANEL * PANEL * depth;
        Weight* lane = panel + column % PANEL * GROUP;
        for (Index k = 0; k < depth; k += GROUP) std::memcpy(lane + k * PANEL, values + k, GROUP);
    }
};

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
#endif

// Computes the columns from `column` on, PANELS at a time, and returns the first one left over.
template <class Set, int PANELS>
Index multiply_columns(const Product& p, Index column) {
    for (; column + PANELS * PANEL <= p.n_columns; column += PANELS * PANEL) {
        Index row = 0;
        if constexpr (PANELS <= Set::TILE_PANELS) {
            for (; row + Set::TILE_ROWS <= p.n_rows; row += Set::TILE_ROWS)
                Set::template tile<Set::TILE_ROWS, PANELS>(p, row, column);
            for (; row + 2 <= p.n_rows; row += 2) Set::template tile<2, PANELS>(p, row, column);
        }
        for (; row < p.n_rows; row++) Set::template tile<1, PANELS>(p, row, column);
    }
    return column;
}

template <class Set>
void multiply(const Product& p) {
    Index column = p.n_rows == 1 ? multiply_columns<Set, Set::ROW_PANELS>(p, 0) : 0;
    column = multiply_columns<Set, Set::TILE_PANELS>(p, column);
    multiply_columns<Set, 1>(p, column);
}

enum InstructionSet { PORTABLE, AVX2, AVX512_VNNI };

inline InstructionSet best_instruction_set() {
#if defined(FASTCOREF_X86) && defined(__GNUC__)
    if (!__builtin_cpu_supports("avx2")) return PORTABLE;
    const bool vnni = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512vnni");
    return vnni ? AVX512_VNNI : AVX2;
#elif defined(FASTCOREF_X86)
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
#else
    return PORTABLE;
#endif
}

}  // namespace fastcoref
