"""Times the spectral kernels beside NumPy and SciPy: pytest benchmarks/test_spectral.py"""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh
from support.hypergraphs import pack, plain_laplacian, plain_partition, planted, random_edges

from fastcoref._core.copa import eigen, subgraph
from fastcoref._engine.partition import partition


def numpy_laplacian(graph):
    sizes = np.diff(graph.edge_bounds)
    incidence = np.zeros((graph.n_vertices, len(sizes)))
    incidence[graph.members, np.repeat(np.arange(len(sizes)), sizes)] = 1
    factor = incidence * np.sqrt(graph.weights / sizes) / np.sqrt(incidence @ graph.weights)[:, None]
    return np.eye(graph.n_vertices) - factor @ factor.T


def arpack_eigenvalue(graph):
    n = graph.n_vertices
    incidence = sparse.csc_array((np.ones(len(graph.members)), graph.members, graph.edge_bounds))
    factor = (
        sparse.diags((incidence @ graph.weights) ** -0.5)
        @ incidence
        @ sparse.diags(np.sqrt(graph.weights / np.diff(graph.edge_bounds)))
    )
    transposed = factor.T
    operator = LinearOperator((n, n), lambda vector: factor @ (transposed @ vector), dtype=float)
    return 1 - eigsh(operator, k=2, which="LA", v0=np.cos(np.arange(n)), tol=1e-10)[0].min()


LAPLACIANS = {
    "fastcoref": lambda graph: eigen.laplacian(subgraph.from_arrays(*graph)),
    "numpy": numpy_laplacian,
}
EIGENSOLVERS = {
    "dense": lambda graph: eigen.dense_eigenpair(subgraph.from_arrays(*graph))[0],
    "lanczos": lambda graph: eigen.lanczos_eigenpair(subgraph.from_arrays(*graph), 600)[0],
    "numpy": lambda graph: np.linalg.eigh(numpy_laplacian(graph))[0][1],
    "arpack": arpack_eigenvalue,
}


@pytest.mark.parametrize("method", LAPLACIANS)
@pytest.mark.parametrize("n", [10, 48])
def test_laplacian(benchmark, n, method):
    edges = random_edges(np.random.default_rng(n), n)
    benchmark.group = f"Laplacian, {n} vertices"
    matrix = benchmark(LAPLACIANS[method], pack(n, edges))
    np.testing.assert_allclose(matrix, plain_laplacian(n, edges), atol=1e-13)


@pytest.mark.parametrize(
    ("n", "method"),
    [(n, method) for n in (10, 48) for method in ("dense", "lanczos", "numpy")]
    + [(500, method) for method in ("lanczos", "numpy", "arpack")],
)
def test_eigensolve(benchmark, n, method):
    edges = random_edges(np.random.default_rng(n), n)
    benchmark.group = f"second eigenpair, {n} vertices"
    value = benchmark(EIGENSOLVERS[method], pack(n, edges))
    assert value == pytest.approx(np.linalg.eigvalsh(plain_laplacian(n, edges))[1], abs=1e-9)


def test_partition_of_a_document(benchmark):
    rng = np.random.default_rng(0)
    n, edges = 0, []
    for size in [20, 8, 5, 4] + [3] * 4 + [2] * 17:
        edges += [([n + vertex for vertex in members], weight) for members, weight in random_edges(rng, size)]
        n += size
    benchmark.group = "partition, 83 vertices in 25 components"
    assert benchmark(partition, pack(n, edges), 0.1, 0.02).tolist() == plain_partition(n, edges, 0.1, 0.02)


@pytest.mark.parametrize("shape", ["chain", "tree", "hub"])
def test_partition_of_a_novel(benchmark, shape):
    graph, labels = planted(np.random.default_rng(0), 15_000, shape)
    benchmark.group = "partition, one component of 15,000 planted clusters"
    clusters = benchmark.pedantic(partition, (graph, 0.1, 0.02), rounds=1)
    assert clusters.tolist() == labels
