"""Weighted hypergraphs, and the connected sub-hypergraphs that groups of their vertices induce."""
cimport cython

import numpy as np

from fastcoref.errors import InputError

cdef enum:
    NONE = -1

# Sums and products of weights in this range neither overflow nor vanish.
cdef double MIN_WEIGHT = 1e-100
cdef double MAX_WEIGHT = 1e100


cdef struct Fragment:  # the members of one edge that fall in one group
    int32_t edge
    int32_t first_member
    int32_t size


@cython.final
cdef class Subgraph:
    """Made by `from_arrays` and `components`, which keep it valid."""

    def __cinit__(self):
        self.edge_bounds.push_back(0)

    def light_vertices_apart(self, double beta):
        """Group 0 for all, except that each vertex of degree under beta has a group of its own."""
        groups = np.zeros(self.n_vertices, np.int32)
        cdef int32_t[::1] view = groups
        cdef int32_t vertex, n_light = 0
        for vertex in range(self.n_vertices):
            if self.degrees[vertex] < beta:
                n_light += 1
                view[vertex] = n_light
        return groups

    def components(self, const int32_t[::1] groups not None):
        """The connected pieces of two vertices or more that remain when edges are cut between groups.

        An edge keeps its weight wherever it keeps two members. Groups run from 0 to n_vertices.
        """
        cdef int32_t vertex
        if groups.shape[0] != self.n_vertices:
            raise ValueError("each vertex needs one group")
        for vertex in range(self.n_vertices):
            if not 0 <= groups[vertex] <= self.n_vertices:
                raise ValueError("a group is out of range")
        if self.n_edges == 0:
            return []
        cdef vector[int32_t] roots
        with nogil:
            connect(self, &groups[0], roots)
        cdef vector[void*] piece_of
        piece_of.resize(self.n_vertices)
        pieces = []
        for vertex in range(self.n_vertices):
            if roots[vertex] != vertex and piece_of[roots[vertex]] == NULL:
                piece = Subgraph()
                pieces.append(piece)
                piece_of[roots[vertex]] = <void*>piece
        with nogil:
            distribute(self, roots.data(), piece_of.data())
        return pieces

    def mark_cluster(self, int32_t[::1] first_vertices not None):
        """Record, for each of these vertices in the whole hypergraph, the first of them."""
        if self.n_vertices and self.originals.back() >= first_vertices.shape[0]:
            raise ValueError("the array is shorter than the whole hypergraph")
        for original in self.originals:
            first_vertices[original] = self.originals[0]


def from_arrays(
    int32_t n_vertices,
    const int32_t[::1] edge_bounds not None,
    const int32_t[::1] members not None,
    const double[::1] weights not None,
):
    """Check and copy a hypergraph whose edge e holds members[edge_bounds[e]:edge_bounds[e + 1]]."""
    cdef Py_ssize_t n_edges = weights.shape[0]
    if n_vertices < 0:
        raise InputError("a hypergraph's n_vertices cannot be negative")
    if edge_bounds.shape[0] != n_edges + 1 or edge_bounds[0] != 0 or edge_bounds[n_edges] != members.shape[0]:
        raise InputError("edge_bounds must run from 0 to len(members), with one entry more than weights")
    cdef Subgraph graph = Subgraph()
    cdef vector[int32_t] last_edge = vector[int32_t](n_vertices, NONE)
    cdef int32_t vertex, edge, slot
    for vertex in range(n_vertices):
        add_vertex(graph, vertex)
    for edge in range(n_edges):
        if not <Py_ssize_t>edge_bounds[edge] + 2 <= edge_bounds[edge + 1] <= members.shape[0]:
            raise InputError(f"edge_bounds must give edge {edge} at least two of the members")
        if not MIN_WEIGHT <= weights[edge] <= MAX_WEIGHT:
            raise InputError(f"edge {edge} needs a weight from {MIN_WEIGHT} to {MAX_WEIGHT}, not {weights[edge]}")
        for slot in range(edge_bounds[edge], edge_bounds[edge + 1]):
            vertex = members[slot]
            if not 0 <= vertex < n_vertices:
                raise InputError(f"edge {edge} holds vertex {vertex}, but there are {n_vertices} vertices")
            if last_edge[vertex] == edge:
                raise InputError(f"edge {edge} holds vertex {vertex} twice; its members must be distinct")
            last_edge[vertex] = edge
            add_member(graph, vertex, weights[edge])
        close_edge(graph, weights[edge])
    return graph


cdef inline int32_t add_vertex(Subgraph graph, int32_t original) except -1 nogil:
    graph.originals.push_back(original)
    graph.degrees.push_back(0)
    graph.n_vertices += 1
    return graph.n_vertices - 1


cdef inline int add_member(Subgraph graph, int32_t vertex, double weight) except -1 nogil:
    graph.members.push_back(vertex)
    graph.degrees[vertex] += weight
    graph.volume += weight
    return 0


cdef inline int close_edge(Subgraph graph, double weight) except -1 nogil:
    graph.edge_bounds.push_back(<int32_t>graph.members.size())
    graph.weights.push_back(weight)
    graph.n_edges += 1
    return 0


cdef int connect(Subgraph graph, const int32_t* groups, vector[int32_t]& roots) except -1 nogil:
    """Give each vertex the first vertex that it can reach without leaving its group."""
    cdef vector[Fragment] fragments
    cdef Fragment* fragment
    cdef int32_t vertex, edge, slot, one, other
    fragments.assign(<size_t>graph.n_vertices + 1, Fragment(edge=NONE, first_member=NONE, size=0))
    for vertex in range(graph.n_vertices):
        roots.push_back(vertex)
    for edge in range(graph.n_edges):
        for slot in range(graph.edge_bounds[edge], graph.edge_bounds[edge + 1]):
            vertex = graph.members[slot]
            fragment = &fragments[groups[vertex]]
            if fragment.edge != edge:
                fragment.edge, fragment.first_member = edge, vertex
            else:
                one, other = find_root(roots.data(), vertex), find_root(roots.data(), fragment.first_member)
                roots[max(one, other)] = min(one, other)
    for vertex in range(graph.n_vertices):
        roots[vertex] = roots[roots[vertex]]
    return 0


cdef int distribute(Subgraph graph, const int32_t* roots, void** piece_of) except -1 nogil:
    """Copy vertices and fragments of edges into the piece of their root, if it has one."""
    cdef vector[int32_t] renumbered
    cdef vector[Fragment] fragments
    cdef Fragment* fragment
    cdef int32_t vertex, edge, slot
    renumbered.resize(graph.n_vertices)
    fragments.assign(graph.n_vertices, Fragment(edge=NONE, first_member=NONE, size=0))
    for vertex in range(graph.n_vertices):
        if piece_of[roots[vertex]] != NULL:
            renumbered[vertex] = add_vertex(<Subgraph>piece_of[roots[vertex]], graph.originals[vertex])
    for edge in range(graph.n_edges):
        for slot in range(graph.edge_bounds[edge], graph.edge_bounds[edge + 1]):
            vertex = graph.members[slot]
            fragment = &fragments[roots[vertex]]
            if fragment.edge != edge:
                fragment[0] = Fragment(edge=edge, first_member=vertex, size=0)
            fragment.size += 1
        for slot in range(graph.edge_bounds[edge], graph.edge_bounds[edge + 1]):
            vertex = graph.members[slot]
            if fragments[roots[vertex]].size > 1:
                add_member(<Subgraph>piece_of[roots[vertex]], renumbered[vertex], graph.weights[edge])
        for slot in range(graph.edge_bounds[edge], graph.edge_bounds[edge + 1]):
            vertex = graph.members[slot]
            fragment = &fragments[roots[vertex]]
            if fragment.size > 1 and fragment.first_member == vertex:
                close_edge(<Subgraph>piece_of[roots[vertex]], graph.weights[edge])
    return 0
