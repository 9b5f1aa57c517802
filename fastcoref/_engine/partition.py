"""COPA's recursive two-way spectral partitioner, R2. Importing it loads LAPACK, which is slow."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcoref._core.copa import eigen, ncut, subgraph
from fastcoref.errors import InputError, UsageError

_MAX_DENSE_VERTICES = 48
# Larger components get a rough eigenvector and lose several pieces to each.
_MAX_EXACT_VERTICES = 500
_EXACT_STEPS = 600
_ROUGH_STEPS = 64
# How many times worse than the best cut a piece peeled with it may be.
_PEELING_SLACK = 2.0
# An Ncut that equals alpha must not fall either side of it by rounding.
_CLEARLY_LOWER = 1 - 1e-9


class Hypergraph(NamedTuple):
    """Edge e has weight weights[e] > 0 and holds members[edge_bounds[e]:edge_bounds[e + 1]].

    An edge's members are distinct, and at least two.
    """

    n_vertices: int
    edge_bounds: NDArray[np.int32]
    members: NDArray[np.int32]
    weights: NDArray[np.float64]


def partition(graph: Hypergraph, alpha: float, beta: float) -> NDArray[np.int32]:
    """Give each vertex a cluster number, counting clusters in the order of their first vertices.

    Vertices whose degree in the whole hypergraph is under beta become singletons. The rest are split
    for as long as the sweep finds a normalised cut under alpha.
    """
    if not (alpha >= 0 and beta >= 0):
        raise UsageError(f"alpha and beta must be zero or more, not {alpha} and {beta}")
    whole = _checked(graph)
    vertices = np.arange(graph.n_vertices, dtype=np.int32)
    first_vertices = vertices.copy()
    pending = [(piece, _PEELING_SLACK) for piece in whole.components(whole.light_vertices_apart(beta))]
    while pending:
        component, slack = pending.pop()
        groups = _split(component, alpha * _CLEARLY_LOWER, slack)
        if groups is None:
            component.mark_cluster(first_vertices)
            continue
        for piece in component.components(groups):
            # Peeling grows bolder while a component fails to shrink, to spare eigensolves.
            stalled = 4 * piece.n_vertices > 3 * component.n_vertices
            pending.append((piece, slack * _PEELING_SLACK if stalled else _PEELING_SLACK))
    numbers = np.cumsum(first_vertices == vertices, dtype=np.int32) - np.int32(1)
    return numbers[first_vertices]


def _checked(graph: Hypergraph) -> subgraph.Subgraph:
    if not isinstance(graph.n_vertices, int | np.integer) or not 0 <= graph.n_vertices < 2**31 - 1:
        raise InputError(f"n_vertices must be a count that fits in 32 bits, not {graph.n_vertices!r}")
    for name, dtype in (("edge_bounds", np.int32), ("members", np.int32), ("weights", np.float64)):
        array = getattr(graph, name)
        if not isinstance(array, np.ndarray) or array.ndim != 1 or array.dtype != dtype:
            raise InputError(f"{name} must be a one-dimensional array of {dtype.__name__}")
    return subgraph.from_arrays(
        graph.n_vertices,
        np.ascontiguousarray(graph.edge_bounds),
        np.ascontiguousarray(graph.members),
        np.ascontiguousarray(graph.weights),
    )


def _split(component: subgraph.Subgraph, alpha: float, slack: float) -> NDArray[np.int32] | None:
    """The groups into which a connected hypergraph falls, or None if it is one cluster."""
    exact = component.n_vertices <= _MAX_EXACT_VERTICES
    if component.n_vertices <= _MAX_DENSE_VERTICES:
        if eigen.second_eigenvalue_exceeds(component, alpha):
            return None
        eigenvalue, eigenvector = eigen.dense_eigenpair(component)
    else:
        eigenvalue, eigenvector = eigen.lanczos_eigenpair(component, _EXACT_STEPS if exact else _ROUGH_STEPS)
    if eigenvalue >= alpha:  # no Ncut is lower than the second eigenvalue
        return None
    sweep = ncut.Sweep(component, eigenvector)
    if sweep.ncut >= alpha:
        return None
    return sweep.groups(peel_below=0 if exact else min(alpha, slack * sweep.ncut))
