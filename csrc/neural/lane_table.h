// The loops of lanes.h for each instruction set, behind one table.
#pragma once

#include "lanes.h"
#include "lanes_x86.h"

namespace fastcoref {

struct Lanes {
    void (*to_values)(const int32_t*, const int32_t*, int, int16_t*);
    void (*tanh_bytes)(int16_t*, int, uint8_t*);
    void (*word_values)(const int16_t* const*, int, const int8_t* const*, int, int16_t, int, int16_t*);
    void (*step_cells)(const int32_t*, const int32_t*, int, int16_t*, uint8_t*);
    int32_t (*hidden_score)(const int16_t* const*, int, const int16_t*, int);
    void (*side_scores)(const int16_t*, const int16_t*, int, const int16_t*, const int16_t*, int, int, int32_t*);
    void (*key_scores)(const int16_t*, const int16_t*, int, int, int32_t*);
    void (*multiply_bytes)(const uint8_t*, const uint8_t*, int, uint8_t*);
    void (*add_share)(int16_t*, const uint8_t*, int, int16_t);
    void (*mean_bytes)(const int16_t*, int, int16_t, uint8_t*);
    void (*blend)(const int16_t*, const uint8_t*, const uint8_t*, int, uint8_t*);
};

template <class Set>
Lanes lanes_of() {
    return {Compiled<Set, to_values>::run,  Compiled<Set, tanh_bytes>::run,     Compiled<Set, word_values>::run,
            Compiled<Set, step_cells>::run, Compiled<Set, hidden_score>::run,   Compiled<Set, side_scores>::run,
            Compiled<Set, key_scores>::run, Compiled<Set, multiply_bytes>::run, Compiled<Set, add_share>::run,
            Compiled<Set, mean_bytes>::run, Compiled<Set, blend>::run};
}

// The other loops are too short for AVX-512.
#define FASTCOREF_WIDE_LANES(wide)                                                                        \
    Lanes{wide::to_values,                 wide::tanh_bytes,     wide::word_values,                       \
          wide::step_cells,                wide::hidden_score,   Compiled<Avx2, side_scores>::run,        \
          Compiled<Avx2, key_scores>::run, wide::multiply_bytes, Compiled<Avx2, add_share>::run,          \
          Compiled<Avx2, mean_bytes>::run, wide::blend}

inline Lanes lanes_for(int instruction_set) {
#ifdef FASTCOREF_X86
    if (instruction_set == AVX512_VNNI) return FASTCOREF_WIDE_LANES(avx512);
    if (instruction_set == AVX2) return FASTCOREF_WIDE_LANES(avx2);
#endif
    return lanes_of<Portable>();
}

}  // namespace fastcoref
