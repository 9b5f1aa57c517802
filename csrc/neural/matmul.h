// Products of 8-bit matrices, tile by tile. Every instruction set gives the same sums.
#pragma once

#include "matmul_neon.h"
#include "matmul_x86.h"

namespace fastcoref {

#if !defined(FASTCOREF_X86) && !defined(FASTCOREF_ARM)
enum InstructionSet { PORTABLE };
constexpr const char* INSTRUCTION_SET_NAMES[] = {"portable"};
inline InstructionSet best_instruction_set() { return PORTABLE; }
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
    if constexpr (Set::TILE_PANELS > 2) column = multiply_columns<Set, 2>(p, column);
    multiply_columns<Set, 1>(p, column);
}

}  // namespace fastcoref
