# The declarations of matmul.h and neural.h.
from libc.stdint cimport int8_t, int32_t, uint8_t


cdef extern from "neural/neural.h" namespace "fastcoref" nogil:
    const int PANEL, MAX_DEPTH, WEIGHT_LIMIT, SUM_ONE, MULTIPLIER_ONE, ACTIVATION_ONE, ACTIVATION_ZERO
    const int CHART_LANES, GENTLE_LIMIT, GROUP

    cdef cppclass Product:
        const uint8_t* inputs
        int input_stride
        int n_rows
        const void* weights
        int depth
        int n_columns
        const int32_t* start
        int32_t* sums
        int gentle_groups

    cdef cppclass Kernels:
        int weight_size
        void pack_column(const int8_t* values, int depth, int column, void* weights)
        void pack_rows(const int8_t* rows, int stride, int depth, int n_columns, void* weights)
        void multiply(const Product& product)
        void rescale(int32_t* sums, const int32_t* multipliers, int n)
        void activate(int32_t* sums, int n, int one, int zero, uint8_t* out)
        void lstm_step(int32_t* sums, const int32_t* multipliers, int width, int32_t* cells, uint8_t* state)
        void add_row(int32_t* sums, const int8_t* row, int n, int scale)
        int best_index(const int32_t* scores, int first, int end)
        void best_splits(const int32_t* first, const int32_t* second, int stride, int n_splits, int n,
                         int32_t* out)

    cdef cppclass Aligned[T]:
        void allot(size_t n) except +
        void reset(size_t n) except +
        T* data()

    const char* INSTRUCTION_SET_NAMES[]
    int best_instruction_set()
    Kernels kernels_for(int instruction_set)
    int lowest_bit(unsigned int bits)
