# Eisner's algorithm: the best projective tree with one root.
from libc.stdint cimport int32_t

from ..neural.neural cimport CHART_LANES, Kernels


cdef enum:
    CHART_TABLES = 5

# Each table is [width * stride + start], for the span from token `start` to token `start + width`.
cdef struct Chart:
    int n_tokens
    int stride
    int32_t* roots  # one row: the score of each token as the root
    int32_t* right_arcs  # given the arc's score, from the first token to the last; ends as the span's
    int32_t* left_arcs  # likewise from the last token to the first
    int32_t* right_trees  # the first token with its descendants to the right
    int32_t* left_trees  # the last token with its descendants to the left


cdef inline int chart_stride(int n_tokens) noexcept nogil:
    return (n_tokens // CHART_LANES + 2) * CHART_LANES


cdef inline Chart chart_in(int32_t* memory, int n_tokens) noexcept nogil:
    """Lay a chart over CHART_TABLES * n_tokens * chart_stride(n_tokens) integers."""
    cdef int stride = chart_stride(n_tokens), size = n_tokens * stride
    return Chart(n_tokens=n_tokens, stride=stride, right_arcs=memory, left_arcs=memory + size,
                 right_trees=memory + 2 * size, left_trees=memory + 3 * size, roots=memory + 4 * size)


cdef inline int best_split(const int32_t* first, const int32_t* second, int stride, int n) noexcept nogil:
    """Which of the n splits won, for one start of `Kernels.best_splits`."""
    cdef int split, best = 0
    cdef int32_t score, best_score = first[0] + second[0]
    for split in range(1, n):
        score = first[split * stride] + second[split * (1 - stride)]
        if score > best_score:
            best, best_score = split, score
    return best


cdef inline void trace_arc(const Chart* chart, int start, int width, int32_t* heads) noexcept nogil:
    cdef const int32_t* ends = chart.left_trees + (width - 1) * chart.stride + start + 1
    cdef int split = best_split(chart.right_trees + start, ends, chart.stride, width)
    trace_right(chart, start, split, heads)
    trace_left(chart, start + split + 1, width - split - 1, heads)


cdef inline void trace_right(const Chart* chart, int start, int width, int32_t* heads) noexcept nogil:
    if width == 0:
        return
    cdef int reach = 1 + best_split(chart.right_arcs + chart.stride + start,
                                    chart.right_trees + (width - 1) * chart.stride + start + 1,
                                    chart.stride, width)
    heads[start + reach] = start
    trace_arc(chart, start, reach, heads)
    trace_right(chart, start + reach, width - reach, heads)


cdef inline void trace_left(const Chart* chart, int start, int width, int32_t* heads) noexcept nogil:
    if width == 0:
        return
    cdef int split = best_split(chart.left_trees + start, chart.left_arcs + width * chart.stride + start,
                                chart.stride, width)
    heads[start + split] = start + width
    trace_left(chart, start, split, heads)
    trace_arc(chart, start + split, width - split, heads)


cdef inline void decode(Kernels* kernels, const Chart* chart, int32_t* heads) noexcept nogil:
    """Write each token's head. The root is its own head."""
    cdef int n = chart.n_tokens, stride = chart.stride, width, start, row, root = 0
    cdef int32_t* joined
    for start in range(n):
        chart.right_trees[start] = chart.left_trees[start] = 0
    for width in range(1, n):
        row = width * stride
        joined = chart.right_trees + row  # free until this width's arcs are done
        kernels.best_splits(chart.right_trees, chart.left_trees + row - stride + 1, stride, width, n - width,
                            joined)
        for start in range(n - width):
            chart.right_arcs[row + start] += joined[start]
            chart.left_arcs[row + start] += joined[start]
        kernels.best_splits(chart.right_arcs + stride, chart.right_trees + row - stride + 1, stride, width,
                            n - width, chart.right_trees + row)
        kernels.best_splits(chart.left_trees, chart.left_arcs + row, stride, width, n - width,
                            chart.left_trees + row)
    for start in range(n):
        chart.roots[start] += (chart.left_trees[start * stride]
                               + chart.right_trees[(n - 1 - start) * stride + start])
        if chart.roots[start] > chart.roots[root]:
            root = start
    heads[root] = root
    trace_left(chart, 0, root, heads)
    trace_right(chart, root, n - 1 - root, heads)
