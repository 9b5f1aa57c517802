"""Sweeps an eigenvector for low normalised cuts.

cut(S) sums w(e) |e in S| |e outside S| / |e|, and Ncut(S) = cut(S) (1/vol(S) + 1/vol(not S)).
"""
cimport cython
from libc.math cimport INFINITY, fabs, floor, isfinite, sqrt
from libc.stdint cimport int32_t
from libcpp.algorithm cimport reverse, sort
from libcpp.utility cimport pair

from ..base.vector cimport vector
from .subgraph cimport Subgraph, find_root, require_edges

import numpy as np

cdef enum:
    NONE = -1
    REMAINDER = 0  # the group of the vertices that no cut has taken
    LEVELS = 1 << 20  # rounding to this many each side of zero hides the eigensolver's noise

cdef double CLEARLY_LOWER = 1 - 1e-9  # of cuts that differ only by rounding, the first wins


cdef struct Region:  # a connected set of swept vertices, named after the last to join it
    double cut
    double volume
    double lowest_ncut  # of it and the regions that it has absorbed
    int32_t absorbed_by
    bint is_lowest


@cython.final
cdef class Sweep:
    """Orders the vertices by Dv^(-1/2) times the eigenvector, and finds the prefix of lowest Ncut."""

    cdef readonly double ncut
    cdef Subgraph graph
    cdef vector[int32_t] order
    cdef vector[int32_t] vertex_bounds  # into `incident`
    cdef vector[int32_t] incident
    cdef int32_t prefix_size

    def __cinit__(self, Subgraph graph not None, const double[::1] eigenvector not None):
        require_edges(graph)
        if eigenvector.shape[0] != graph.n_vertices:
            raise ValueError("the eigenvector needs one entry for each vertex")
        self.graph = graph
        with nogil:
            self.sort_vertices(&eigenvector[0])
            self.index_edges()
            self.find_lowest_prefix()

    def groups(self, double peel_below=0):
        """Group 1 for the smaller side of the best cut, and 0 for the larger.

        Connected regions of the larger whose own Ncut is under `peel_below` get further groups.
        """
        groups = np.zeros(self.graph.n_vertices, np.int32)
        cdef int32_t[::1] view = groups
        cdef int32_t rank, n_groups = 2
        cdef bint prefix_is_smaller = self.prefix_size <= self.graph.n_vertices // 2
        cdef vector[int32_t] order
        with nogil:
            order.copy_from(self.order)
            for rank in range(self.graph.n_vertices):
                view[order[rank]] = (rank < self.prefix_size) == prefix_is_smaller
            if peel_below > 0:
                n_groups = self.peel(order, peel_below, &view[0], n_groups)
                reverse(order.begin(), order.end())
                self.peel(order, peel_below, &view[0], n_groups)
        return groups

    cdef int sort_vertices(self, const double* eigenvector) except -1 nogil:
        cdef vector[pair[double, int32_t]] ranked
        cdef double position, largest = 0
        cdef int32_t vertex
        ranked.resize(self.graph.n_vertices)
        for vertex in range(self.graph.n_vertices):
            position = eigenvector[vertex] / sqrt(self.graph.degrees[vertex])
            if not isfinite(position):
                raise ValueError("the eigenvector must be finite")
            ranked[vertex].first, ranked[vertex].second = position, vertex
            largest = max(largest, fabs(position))
        if largest > 0:
            for vertex in range(self.graph.n_vertices):
                ranked[vertex].first = floor(ranked[vertex].first / largest * <double>LEVELS + 0.5)
        sort(ranked.begin(), ranked.end())
        for vertex in range(self.graph.n_vertices):
            self.order.push_back(ranked[vertex].second)
        return 0

    cdef int index_edges(self) except -1 nogil:
        cdef int32_t vertex, edge, slot
        self.vertex_bounds.resize(self.graph.n_vertices + 1)
        self.incident.resize(self.graph.members.size())
        for vertex in self.graph.members:
            self.vertex_bounds[vertex] += 1
        for vertex in range(self.graph.n_vertices):
            self.vertex_bounds[vertex + 1] += self.vertex_bounds[vertex]
        for edge in range(self.graph.n_edges):
            for slot in range(self.graph.edge_bounds[edge], self.graph.edge_bounds[edge + 1]):
                vertex = self.graph.members[slot]
                self.vertex_bounds[vertex] -= 1
                self.incident[self.vertex_bounds[vertex]] = edge
        return 0

    cdef double move_inside(self, int32_t vertex, int32_t* n_inside) noexcept nogil:
        """Count the vertex as inside each of its edges, and return the change in the cut."""
        cdef int32_t slot, edge
        cdef double size, change = 0
        for slot in range(self.vertex_bounds[vertex], self.vertex_bounds[vertex + 1]):
            edge = self.incident[slot]
            size = self.graph.edge_bounds[edge + 1] - self.graph.edge_bounds[edge]
            change += self.graph.weights[edge] * (size - 2.0 * n_inside[edge] - 1) / size
            n_inside[edge] += 1
        return change

    cdef double normalised(self, double cut, double volume) noexcept nogil:
        cdef double outside = self.graph.volume - volume
        return max(cut, 0.0) * (1 / volume + 1 / outside) if outside > 0 else INFINITY

    cdef int find_lowest_prefix(self) except -1 nogil:
        cdef vector[int32_t] n_inside
        cdef double cut = 0, volume = 0, ncut
        cdef int32_t rank
        n_inside.resize(self.graph.n_edges)
        self.ncut, self.prefix_size = INFINITY, 1
        for rank in range(self.graph.n_vertices - 1):
            cut += self.move_inside(self.order[rank], n_inside.data())
            volume += self.graph.degrees[self.order[rank]]
            ncut = self.normalised(cut, volume)
            if ncut < self.ncut * CLEARLY_LOWER:
                self.ncut, self.prefix_size = ncut, rank + 1
        return 0

    cdef int grow_regions(
        self, vector[int32_t]& order, const int32_t* groups, vector[Region]& regions
    ) except -1 nogil:
        """Sweep the remainder, following each connected part of the prefix separately."""
        cdef vector[int32_t] n_inside, last_inside, parents
        cdef Region* region
        cdef int32_t vertex, slot, edge, other
        cdef double ncut
        n_inside.resize(self.graph.n_edges)
        last_inside.assign(self.graph.n_edges, <int32_t>NONE)
        parents.resize(self.graph.n_vertices)
        regions.resize(self.graph.n_vertices)
        for vertex in order:
            if groups[vertex] != REMAINDER:
                continue
            parents[vertex] = vertex
            region = &regions[vertex]
            region.cut, region.volume = self.move_inside(vertex, n_inside.data()), self.graph.degrees[vertex]
            region.lowest_ncut, region.absorbed_by = INFINITY, NONE
            for slot in range(self.vertex_bounds[vertex], self.vertex_bounds[vertex + 1]):
                edge = self.incident[slot]
                other = vertex if last_inside[edge] == NONE else find_root(parents.data(), last_inside[edge])
                last_inside[edge] = vertex
                if other != vertex:
                    parents[other] = regions[other].absorbed_by = vertex
                    region.cut += regions[other].cut
                    region.volume += regions[other].volume
                    region.lowest_ncut = min(region.lowest_ncut, regions[other].lowest_ncut)
            # A region of most of the volume would only restate the cuts around it.
            if 2 * region.volume < self.graph.volume:
                ncut = self.normalised(region.cut, region.volume)
                if ncut < region.lowest_ncut * CLEARLY_LOWER:
                    region.lowest_ncut, region.is_lowest = ncut, True
        return 0

    cdef int32_t peel(self, vector[int32_t]& order, double limit, int32_t* groups, int32_t n_groups) except -1 nogil:
        """Make a group of each largest region whose Ncut is under the limit and under all those inside it."""
        cdef vector[Region] regions
        cdef Region* region
        cdef int32_t rank, vertex
        self.grow_regions(order, groups, regions)
        for rank in range(self.graph.n_vertices - 1, -1, -1):
            vertex = order[rank]
            if groups[vertex] != REMAINDER:
                continue
            region = &regions[vertex]
            if region.absorbed_by != NONE and groups[region.absorbed_by] != REMAINDER:
                groups[vertex] = groups[region.absorbed_by]
            elif region.is_lowest and region.lowest_ncut < limit:
                groups[vertex] = n_groups
                n_groups += 1
        return n_groups
