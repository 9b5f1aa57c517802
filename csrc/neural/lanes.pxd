# The declarations of lanes.h and lane_table.h.
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t


cdef extern from "neural/lane_table.h" namespace "fastcoref" nogil:
    enum:
        VALUE_ONE, LARGEST_VALUE, FRACTION_ONE, OUT_ONE, SHARE_ONE, CELL_GROUP, EDGE_GROUP, MAX_WIDTH

    cdef cppclass Lanes:
        void to_values(const int32_t* sums, const int32_t* multipliers, int n, int16_t* values)
        void tanh_bytes(int16_t* values, int n, uint8_t* out)
        void word_values(const int16_t** rows, int n_rows, const int8_t** table_rows, int n_table_rows, int16_t scale,
                         int n, int16_t* values)
        void step_cells(const int32_t* sums, const int32_t* multipliers, int stride, int16_t* cells, uint8_t* state)
        int32_t hidden_score(const int16_t** rows, int n_rows, const int16_t* out, int n)
        void side_scores(const int16_t* query, const int16_t* keys, int stride, const int16_t* offsets,
                         const int16_t* out, int width, int n, int32_t* scores)
        void key_scores(const int16_t* query, const int16_t* keys, int width, int n, int32_t* scores)
        void multiply_bytes(const uint8_t* one, const uint8_t* other, int n, uint8_t* out)
        void add_share(int16_t* totals, const uint8_t* row, int n, int16_t share)
        void mean_bytes(const int16_t* totals, int n, int16_t fraction, uint8_t* out)
        void blend(const int16_t* values, const uint8_t* one, const uint8_t* other, int n, uint8_t* out)

    Lanes lanes_for(int instruction_set)
