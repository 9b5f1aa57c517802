"""The normalised Laplacian L = I - Dv^(-1/2) H W De^(-1) H^T Dv^(-1/2), as a matrix and as an operator."""
from libc.math cimport sqrt
from libc.stdint cimport int32_t

from ..base.vector cimport vector
from .subgraph cimport Subgraph


cdef inline int fill_laplacian(Subgraph graph, double* matrix) except -1 nogil:
    cdef Py_ssize_t n = graph.n_vertices, row, column
    cdef int32_t edge, start, end, one, other
    cdef double share
    cdef double* cells
    cdef vector[double] scales
    for row in range(n):
        scales.push_back(1 / sqrt(graph.degrees[row]))
    for row in range(n * n):
        matrix[row] = 0
    for edge in range(graph.n_edges):
        start, end = graph.edge_bounds[edge], graph.edge_bounds[edge + 1]
        share = graph.weights[edge] / (end - start)
        for one in range(start, end):
            cells = matrix + graph.members[one] * n
            for other in range(start, end):
                cells[graph.members[other]] -= share
    for row in range(n):
        for column in range(n):
            matrix[row * n + column] *= scales[row] * scales[column]
        matrix[row * n + row] += 1
    return 0


cdef inline int fill_null_vector(Subgraph graph, vector[double]& null) except -1 nogil:
    """The unit eigenvector of eigenvalue 0."""
    cdef int32_t vertex
    null.resize(graph.n_vertices)
    for vertex in range(graph.n_vertices):
        null[vertex] = sqrt(graph.degrees[vertex] / graph.volume)
    return 0


cdef inline void apply_laplacian(
    Subgraph graph, const double* scales, const double* operand, double* scratch, double* product
) noexcept nogil:
    """Multiply through H, in time linear in the memberships. `scales` holds Dv^(-1/2)."""
    cdef const int32_t* members = graph.members.data()
    cdef int32_t vertex, edge, start, end, slot
    cdef double total
    for vertex in range(graph.n_vertices):
        scratch[vertex] = operand[vertex] * scales[vertex]
        product[vertex] = 0
    for edge in range(graph.n_edges):
        start, end = graph.edge_bounds[edge], graph.edge_bounds[edge + 1]
        if end - start == 2:  # most edges, and worth sparing the loops and the division
            total = (scratch[members[start]] + scratch[members[start + 1]]) * graph.weights[edge] * 0.5
            product[members[start]] += total
            product[members[start + 1]] += total
            continue
        total = 0
        for slot in range(start, end):
            total += scratch[members[slot]]
        total *= graph.weights[edge] / (end - start)
        for slot in range(start, end):
            product[members[slot]] += total
    for vertex in range(graph.n_vertices):
        product[vertex] = operand[vertex] - product[vertex] * scales[vertex]
