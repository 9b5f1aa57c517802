# The declarations of transformer_loops.h.
from libc.stdint cimport int16_t, int32_t, uint8_t


cdef extern from "neural/transformer_loops.h" namespace "fastcoref" nogil:
    enum:
        STRIP, FINE_ONE, GAIN_ONE, GELU_ZERO, SOFTMAX_REACH

    cdef cppclass TransformerLoops:
        void round_strip(const int32_t* sums, const int32_t* multipliers, int n_rows, int limit, int zero, uint8_t* out,
                         int stride)
        void add_strip(const int32_t* sums, const int32_t* multipliers, int n_rows, int16_t* values, int stride)
        void gelu_strip(const int32_t* sums, const int32_t* multipliers, const int16_t* scales, int n_rows,
                        uint8_t* out, int stride)
        void normalise(int16_t* values, const int16_t* norm, int n_rows, int width, uint8_t* out)
        void best_scores(const int32_t* scores, int n_rows, int n_keys, int32_t* bests)
        void share_out(const int32_t* scores, const int32_t* bests, int32_t multiplier, int n_rows, int n_keys,
                       uint8_t* shares, int32_t* totals)
        void divide_sums(const int32_t* sums, const int32_t* totals, int n_rows, int width, uint8_t* out, int stride)

    TransformerLoops transformer_loops_for(int instruction_set)
