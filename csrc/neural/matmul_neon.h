// The products with AArch64's dot-product instructions.
#pragma once

#include "product.h"

#if defined(__aarch64__) && defined(__ARM_FEATURE_DOTPROD)
#define FASTCOREF_ARM
#define FASTCOREF_NEON
#elif defined(__aarch64__) && defined(__linux__) && (!defined(__clang__) || __clang_major__ >= 16)
// Before 16, Clang declares the intrinsics only if the whole build may use them.
#define FASTCOREF_ARM
#define FASTCOREF_NEON __attribute__((target("arch=armv8.2-a+dotprod")))
#include <sys/auxv.h>
#endif

#ifdef FASTCOREF_ARM
#include <arm_neon.h>

namespace fastcoref {

// UDOT takes two unsigned bytes. So each weight is raised by RAISE, and RAISE times a row's inputs is taken off.
struct Neon : Interleaved {
    static constexpr int TILE_ROWS = 4, TILE_PANELS = 1, ROW_PANELS = 4;
    static constexpr int LANES = 4, RAISE = WEIGHT_LIMIT;

    static void pack_column(const int8_t* values, int depth, int column, void* weights) {
        int8_t raised[MAX_DEPTH];
        for (Index k = 0; k < depth; k++) raised[k] = int8_t(uint8_t(values[k] + RAISE));
        Interleaved::pack_column(raised, depth, column, weights);
    }
    static void pack_rows(const int8_t* rows, int stride, int depth, int n_columns, void* weights) {
        Interleaved::pack_rows(rows, stride, depth, n_columns, weights);
        for (Index i = 0; i < Index(depth) * n_columns; i++) static_cast<uint8_t*>(weights)[i] += RAISE;
    }

    template <int ROWS, int PANELS>
    FASTCOREF_NEON static void tile(const Product& p, Index row, Index column) {
        constexpr int IN_PANEL = PANEL / LANES, VECTORS = PANELS * IN_PANEL, STEP = PANEL * GROUP;
        const uint8_t* weights = static_cast<const uint8_t*>(p.weights) + column * p.depth;
        uint32x4_t sums[ROWS * VECTORS], surplus[ROWS];
        FASTCOREF_UNROLL
        for (int i = 0; i < ROWS * VECTORS; i++)
            sums[i] = vreinterpretq_u32_s32(vld1q_s32(p.start + column + i % VECTORS * LANES));
        for (int r = 0; r < ROWS; r++) surplus[r] = vdupq_n_u32(0);
        for (Index k = 0; k < p.depth; k += LANES * GROUP) {
            uint8x16_t inputs[ROWS];
            FASTCOREF_UNROLL
            for (int r = 0; r < ROWS; r++) {
                inputs[r] = vld1q_u8(p.inputs + (row + r) * p.input_stride + k);
                surplus[r] = vdotq_u32(surplus[r], inputs[r], vdupq_n_u8(RAISE));
            }
            FASTCOREF_UNROLL
            for (int i = 0; i < ROWS * VECTORS; i++) {
                const int r = i / VECTORS, panel = i % VECTORS / IN_PANEL;
                const uint8_t* block = weights + (panel * p.depth + k) * PANEL + i % IN_PANEL * LANES * GROUP;
                sums[i] = vdotq_laneq_u32(sums[i], vld1q_u8(block), inputs[r], 0);
                sums[i] = vdotq_laneq_u32(sums[i], vld1q_u8(block + STEP), inputs[r], 1);
                sums[i] = vdotq_laneq_u32(sums[i], vld1q_u8(block + 2 * STEP), inputs[r], 2);
                sums[i] = vdotq_laneq_u32(sums[i], vld1q_u8(block + 3 * STEP), inputs[r], 3);
            }
        }
        FASTCOREF_UNROLL
        for (int i = 0; i < ROWS * VECTORS; i++) {
            const uint32x4_t exact = vsubq_u32(sums[i], vdupq_n_u32(vaddvq_u32(surplus[i / VECTORS])));
            int32_t* out = p.sums + (row + i / VECTORS) * p.n_columns + column;
            vst1q_s32(out + i % VECTORS * LANES, vreinterpretq_s32_u32(exact));
        }
    }
};

enum InstructionSet { PORTABLE, NEON_DOT };
constexpr const char* INSTRUCTION_SET_NAMES[] = {"portable", "neon"};

inline InstructionSet best_instruction_set() {
#ifdef __ARM_FEATURE_DOTPROD
    return NEON_DOT;
#else
    return getauxval(AT_HWCAP) & HWCAP_ASIMDDP ? NEON_DOT : PORTABLE;
#endif
}

}  // namespace fastcoref
#endif
