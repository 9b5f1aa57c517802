cimport cython
from libc.stdint cimport int32_t

from ..base.vector cimport vector


@cython.final
cdef class Subgraph:
    cdef readonly int32_t n_vertices
    cdef int32_t n_edges
    cdef vector[int32_t] originals  # each vertex's number in the whole hypergraph, ascending
    cdef vector[int32_t] edge_bounds
    cdef vector[int32_t] members
    cdef vector[double] weights
    cdef vector[double] degrees
    cdef double volume


cdef inline int32_t find_root(int32_t* parents, int32_t vertex) noexcept nogil:
    while parents[vertex] != vertex:
        parents[vertex] = parents[parents[vertex]]
        vertex = parents[vertex]
    return vertex


cdef inline int require_edges(Subgraph graph) except -1:
    """The normalised Laplacian and Ncut divide by degrees."""
    if graph.n_vertices < 2:
        raise ValueError("the hypergraph needs two vertices")
    for degree in graph.degrees:
        if degree == 0:
            raise ValueError("every vertex needs an edge")
    return 0
