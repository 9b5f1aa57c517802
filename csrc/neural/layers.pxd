from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t

from .lanes cimport Lanes
from .neural cimport PANEL, Aligned, Kernels, Product


cdef enum:
    BLOCK = 32  # the rows that go through a layer together, so that their sums stay in the cache

# `sums` hold the inputs times the weights; a column's multiplier takes them to the scale of what follows.
cdef cppclass Layer:
    Aligned[int8_t] weights
    Aligned[int8_t] state_weights  # an LSTM's, for its own last output
    Aligned[int32_t] bias
    Aligned[int32_t] multipliers
    int depth
    int n_columns  # in whole panels
    int gentle_groups

# The loops of one instruction set.
cdef struct Processor:
    int instruction_set
    Kernels kernels
    Lanes lanes


cdef Processor processor_for(instruction_set) except *
cdef int load_layer(
    Kernels* kernels, Layer* layer, arrays, str name, int depth, int state_width, int n_columns
) except -1
cdef int load_values(Aligned[int16_t]& values, arrays, str name, shape) except -1
cdef Py_ssize_t n_columns_of(arrays, str name) except -1
cdef int checked_width(str what, Py_ssize_t width, int multiple, int most=*) except -1
cdef int count_of(arrays, name_of, int most) except -1


cdef inline int whole_panels(int n_columns) noexcept nogil:
    return (n_columns + PANEL - 1) // PANEL * PANEL


cdef inline void sum_columns(
    Kernels* kernels, Layer* layer, const uint8_t* inputs, int stride, int n_rows, int first, int n_columns,
    int32_t* sums,
) noexcept nogil:
    """Some whole panels of the layer."""
    cdef Product product
    product.inputs, product.input_stride, product.n_rows = inputs, stride, n_rows
    product.weights = layer.weights.data() + first * layer.depth * kernels.weight_size
    product.depth, product.n_columns = layer.depth, n_columns
    product.start, product.sums, product.gentle_groups = layer.bias.data() + first, sums, layer.gentle_groups
    kernels.multiply(product)


cdef inline void sum_rows(
    Kernels* kernels, Layer* layer, const uint8_t* inputs, int stride, int n_rows, int32_t* sums
) noexcept nogil:
    sum_columns(kernels, layer, inputs, stride, n_rows, 0, layer.n_columns, sums)


cdef inline void add_state(
    Kernels* kernels, Layer* layer, const uint8_t* state, int width, const int32_t* start, int32_t* sums
) noexcept nogil:
    """One step of an LSTM: `start` holds what its input gave."""
    cdef Product product
    product.inputs, product.input_stride, product.n_rows = state, width, 1
    product.weights, product.depth, product.n_columns = layer.state_weights.data(), width, layer.n_columns
    product.start, product.sums, product.gentle_groups = start, sums, layer.gentle_groups
    kernels.multiply(product)


cdef inline void apply_layer(
    Processor* processor, Layer* layer, const uint8_t* inputs, int n_rows, int32_t* sums, int16_t* values
) noexcept nogil:
    """The inputs' rows follow each other, and so do the values'. `sums` is working memory of the same shape."""
    cdef int row, width = layer.n_columns
    sum_rows(&processor.kernels, layer, inputs, layer.depth, n_rows, sums)
    for row in range(n_rows):
        processor.lanes.to_values(sums + row * width, layer.multipliers.data(), width, values + row * width)
