// A product of 8-bit matrices, and how any processor computes it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __GNUC__
#define FASTCOREF_INLINE inline __attribute__((always_inline))
#define FASTCOREF_UNROLL _Pragma("GCC unroll 32")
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
// Nor can its sums over several groups in turn, if their positive weights stay within this limit together, and so do
// the negative ones. A sum takes the first two rows of each group, or the last two. Two groups save a sixth of the
// work, and four a quarter.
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
    int gentle_groups;  // how many are within GENTLE_LIMIT together: 1, 2 or 4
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
    static void pack_rows(const int8_t* rows, int stride, int depth, int n_columns, void* weights) {
        for (Index first = 0; first < depth; first += PANEL)
            for (Index column = 0; column < n_columns; column++)
                for (Index k = first; k < first + PANEL; k++)
                    static_cast<Weight*>(weights)[column * depth + k] = rows[k * stride + column];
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

// [column / PANEL][row / GROUP][column % PANEL][row % GROUP]: a 32-bit lane holds a group of one column.
struct Interleaved {
    using Weight = int8_t;
    static void pack_column(const int8_t* values, int depth, int column, void* weights) {
        Weight* panel = static_cast<Weight*>(weights) + column / PANEL * PANEL * depth;
        Weight* lane = panel + column % PANEL * GROUP;
        for (Index k = 0; k < depth; k += GROUP) std::memcpy(lane + k * PANEL, values + k, GROUP);
    }
    // The same for a whole matrix, whose rows are `stride` apart.
    static void pack_rows(const int8_t* __restrict rows, int stride, int depth, int n_columns,
                          void* __restrict weights) {
        Weight* out = static_cast<Weight*>(weights);
        for (Index first = 0; first < n_columns; first += PANEL) {
            for (Index k = 0; k < depth; k += GROUP, out += PANEL * GROUP) {
                FASTCOREF_KEEP_LOOP
                for (Index column = 0; column < PANEL; column++)
                    for (Index i = 0; i < GROUP; i++) out[column * GROUP + i] = rows[(k + i) * stride + first + column];
            }
        }
    }
};

}  // namespace fastcoref
