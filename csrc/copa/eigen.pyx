"""The second eigenpair of a hypergraph's Laplacian.

Both solvers return the projection of one fixed start vector onto the eigenspace. That settles the sign,
and the choice among the vectors of a repeated eigenvalue, which LAPACK leaves to rounding.
"""
from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t, uint64_t
from scipy.linalg.cython_lapack cimport dstevx, dsyev

from ..base.vector cimport vector
from .laplacian cimport apply_laplacian, fill_laplacian, fill_null_vector
from .subgraph cimport Subgraph, require_edges

import numpy as np

cdef enum:
    MAX_DENSE_VERTICES = 46340  # LAPACK indexes the matrix with 32 bits
    STEPS_BETWEEN_CHECKS = 8

cdef double NULL_SHIFT = 2  # lifts eigenvalue 0 above the rest, which are at most 1
cdef double SAME_EIGENVALUE = 1e-9
cdef double CONVERGED_RESIDUAL = 1e-10


def laplacian(Subgraph graph not None):
    require_edges(graph)
    matrix = np.empty((graph.n_vertices, graph.n_vertices))
    cdef double[:, ::1] view = matrix
    with nogil:
        fill_laplacian(graph, &view[0, 0])
    return matrix


def start_vector(int32_t n_vertices):
    return np.array([start_entry(vertex) for vertex in range(n_vertices)])


def second_eigenvalue_exceeds(Subgraph graph not None, double bound):
    """Whether the shifted Laplacian less `bound` has a Cholesky factor: far cheaper than an eigensolve."""
    require_edges(graph)
    cdef vector[double] matrix
    cdef bint exceeds
    with nogil:
        fill_shifted_laplacian(graph, matrix)
        exceeds = has_cholesky_factor(matrix.data(), graph.n_vertices, bound)
    return exceeds


def dense_eigenpair(Subgraph graph not None):
    require_edges(graph)
    if graph.n_vertices > MAX_DENSE_VERTICES:
        raise ValueError("the hypergraph is too large for a dense matrix")
    eigenvector = np.zeros(graph.n_vertices)
    cdef double[::1] view = eigenvector
    cdef double eigenvalue
    with nogil:
        eigenvalue = solve_dense(graph, &view[0])
    return eigenvalue, eigenvector


def lanczos_eigenpair(Subgraph graph not None, int max_steps):
    """If the steps run out, the value is an upper bound and the vector mixes the lowest eigenvectors."""
    require_edges(graph)
    if max_steps < 1:
        raise ValueError("Lanczos needs at least one step")
    eigenvector = np.zeros(graph.n_vertices)
    cdef double[::1] view = eigenvector
    cdef double[:, ::1] basis = np.empty((<Py_ssize_t>max_steps + 1, graph.n_vertices))
    cdef double eigenvalue
    with nogil:
        eigenvalue = solve_lanczos(graph, max_steps, &basis[0, 0], &view[0])
    return eigenvalue, eigenvector


cdef inline double start_entry(uint64_t vertex) noexcept nogil:
    """Pseudo-random in [-0.5, 0.5), so that no symmetry of the hypergraph hides an eigenvector."""
    cdef uint64_t bits = (vertex + 1) * 0x9E3779B97F4A7C15ULL
    bits = (bits ^ (bits >> 31)) * 0xBF58476D1CE4E5B9ULL
    return <double>(bits >> 32) / 4294967296.0 - 0.5


cdef inline double dot(const double* one, const double* other, Py_ssize_t n) noexcept nogil:
    """Sums in a fixed order, whereas that of BLAS depends on the processor and its threads."""
    cdef double even = 0, odd = 0
    cdef Py_ssize_t pair
    for pair in range(n // 2):
        even += one[2 * pair] * other[2 * pair]
        odd += one[2 * pair + 1] * other[2 * pair + 1]
    if n % 2:
        even += one[n - 1] * other[n - 1]
    return even + odd


cdef inline void add_multiple(double* target, double factor, const double* source, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(n):
        target[index] += factor * source[index]


cdef inline double normalise(double* target, Py_ssize_t n) noexcept nogil:
    cdef double length = sqrt(dot(target, target, n))
    cdef double scale = 1 / length if length > 0 else 0
    cdef Py_ssize_t index
    for index in range(n):
        target[index] *= scale
    return length


cdef int fill_shifted_laplacian(Subgraph graph, vector[double]& matrix) except -1 nogil:
    """A matrix whose lowest eigenpair is the Laplacian's second."""
    cdef Py_ssize_t n = graph.n_vertices, row
    cdef vector[double] null
    matrix.resize(n * n)
    fill_laplacian(graph, matrix.data())
    fill_null_vector(graph, null)
    for row in range(n):
        add_multiple(&matrix[row * n], NULL_SHIFT * null[row], null.data(), n)
    return 0


cdef bint has_cholesky_factor(double* matrix, Py_ssize_t n, double less_diagonal) noexcept nogil:
    cdef Py_ssize_t row, column
    cdef double* cells
    cdef double pivot
    for row in range(n):
        cells = matrix + row * n
        for column in range(row):
            cells[column] = (cells[column] - dot(cells, matrix + column * n, column)) / matrix[column * n + column]
        pivot = cells[row] - less_diagonal - dot(cells, cells, row)
        if not pivot > 0:
            return False
        cells[row] = sqrt(pivot)
    return True


cdef double solve_dense(Subgraph graph, double* eigenvector) except? -1 nogil:
    cdef int n = graph.n_vertices, work_size = 3 * n, failure = 0, index
    cdef vector[double] matrix, eigenvalues, work, start
    fill_shifted_laplacian(graph, matrix)
    eigenvalues.resize(n)
    work.resize(work_size)
    dsyev(b"V", b"L", &n, matrix.data(), &n, eigenvalues.data(), work.data(), &work_size, &failure)
    if failure:
        raise ArithmeticError("LAPACK's dsyev did not converge")
    for index in range(n):
        start.push_back(start_entry(index))
    for index in range(n):
        if eigenvalues[index] - eigenvalues[0] <= SAME_EIGENVALUE:
            add_multiple(eigenvector, dot(&matrix[index * n], start.data(), n), &matrix[index * n], n)
    normalise(eigenvector, n)
    return eigenvalues[0]


cdef double solve_tridiagonal(
    const vector[double]& given_diagonal, const vector[double]& given_beside, vector[double]& eigenvector
) except? -1 nogil:
    """The lowest eigenpair. LAPACK may rescale the diagonals, so it gets copies."""
    cdef int n = <int>given_diagonal.size(), lowest = 1, n_found = 0, failure = 0
    cdef double unused = 0, default_tolerance = 0
    cdef vector[double] diagonal, beside, eigenvalues, work
    cdef vector[int] integer_work, unconverged
    diagonal.copy_from(given_diagonal)
    beside.copy_from(given_beside)
    eigenvector.resize(n)
    eigenvalues.resize(n)
    work.resize(5 * n)
    integer_work.resize(5 * n)
    unconverged.resize(n)
    dstevx(
        b"V", b"I", &n, diagonal.data(), beside.data(), &unused, &unused, &lowest, &lowest, &default_tolerance,
        &n_found, eigenvalues.data(), eigenvector.data(), &n, work.data(), integer_work.data(),
        unconverged.data(), &failure,
    )
    if failure:
        raise ArithmeticError("LAPACK's dstevx did not converge")
    return eigenvalues[0]


cdef double solve_lanczos(Subgraph graph, int max_steps, double* basis, double* eigenvector) except? -1 nogil:
    """Orthogonalises against the null vector only: what else is lost does not harm the lowest pair."""
    cdef Py_ssize_t n = graph.n_vertices, vertex, step
    cdef vector[double] null, scales, scratch, diagonal, beside, mixture
    cdef double* current
    cdef double* following
    cdef double eigenvalue = 0, along_null
    fill_null_vector(graph, null)
    scratch.resize(n)
    for vertex in range(n):
        scales.push_back(1 / sqrt(graph.degrees[vertex]))
        basis[vertex] = start_entry(vertex)
    add_multiple(basis, -dot(basis, null.data(), n), null.data(), n)
    normalise(basis, n)
    for step in range(max_steps):
        current = basis + step * n
        following = current + n
        apply_laplacian(graph, scales.data(), current, scratch.data(), following)
        if step:
            add_multiple(following, -beside.back(), current - n, n)
        diagonal.push_back(dot(following, current, n))
        add_multiple(following, -diagonal.back(), current, n)
        along_null = dot(following, null.data(), n)
        add_multiple(following, -along_null, null.data(), n)
        beside.push_back(normalise(following, n))
        if (step + 1) % STEPS_BETWEEN_CHECKS == 0 or step + 1 == max_steps or beside.back() < CONVERGED_RESIDUAL:
            eigenvalue = solve_tridiagonal(diagonal, beside, mixture)
            if fabs(beside.back() * mixture.back()) < CONVERGED_RESIDUAL:
                break
    for step in range(<Py_ssize_t>mixture.size()):
        add_multiple(eigenvector, mixture[step] if mixture[0] > 0 else -mixture[step], basis + step * n, n)
    normalise(eigenvector, n)
    return eigenvalue
