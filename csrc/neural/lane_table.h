// The loops of lanes.h for each instruction set, behind one table.
#pragma once

#include "lanes.h"
#include "lanes_avx2.h"

namespace fastcoref {

struct Lanes {
    void (*to_values)(const int32_t*, const int32_t*, int, int16_t*);
    void (*tanh_bytes)(int16_t*, int, uint8_t*);
    void (*add_scaled)(int16_t*, const int8_t*, int, int16_t);
    void (*add_values)(int16_t*, const int16_t*, int);
    void (*step_cells)(const int32_t*, const int32_t*, int, int16_t*, uint8_t*);
    int32_t (*hidden_score)(const int16_t*, const int16_t*, int);
    void (*side_scores)(const int16_t*, const int16_t*, int, const int16_t*, const int16_t*, int, int, int32_t*);
    void (*key_scores)(const int16_t*, const int16_t*, int, int, int32_t*);
    void (*multiply_bytes)(const uint8_t*, const uint8_t*, int, uint8_t*);
    void (*add_share)(int16_t*, const uint8_t*, int, int16_t);
    void (*mean_bytes)(const int16_t*, int, int16_t, uint8_t*);
    void (*blend)(const int16_t*, const uint8_t*, const uint8_t*, int, uint8_t*);
};

template <class Set>
Lanes lanes_of() {
    return {Compiled<Set, to_values>::run,    Compiled<Set, tanh_bytes>::run,     Compiled<Set, add_scaled>::run,
            Compiled<Set, add_values>::run,   Compiled<Set, step_cells>::run,     Compiled<Set, hidden_score>::run,
            Compiled<Set, side_scores>::run,  Compiled<Set, key_scores>::run,     Compiled<Set, multiply_bytes>::run,
            Compiled<Set, add_share>::run,    Compiled<Set, mean_bytes>::run,     Compiled<Set, blend>::run};
}

inline Lanes lanes_for(int instruction_set) {
#ifdef FASTCOREF_X86
    if (instruction_set != PORTABLE) {
        Lanes lanes = lanes_of<Avx2>();  // AVX-512 serves the products, but these loops are too short for it
        lanes.to_values = avx2::to_values;
        lanes.tanh_bytes = avx2::tanh_bytes;
        lanes.add_values = avx2::add_values;
        lanes.add_scaled = avx2::add_scaled;
        lanes.step_cells = avx2::step_cells;
        return lanes;
    }
#endif
    return lanes_of<Portable>();
}

}  // namespace fastcoref
