import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.hypergraphs import (
    adjacency,
    pack,
    plain_laplacian,
    plain_ncut,
    plain_partition,
    plain_sweep,
    planted,
    random_edges,
)
from threadpoolctl import threadpool_limits

from fastcoref._core.copa import eigen, ncut, subgraph
from fastcoref._engine.partition import partition
from fastcoref.errors import InputError, UsageError

SOLVERS = {"dense": eigen.dense_eigenpair, "lanczos": lambda graph: eigen.lanczos_eigenpair(graph, 600)}


@pytest.fixture(params=[2, 3, 4, 7, 12, 30, 48, 49, 90, 200])
def problem(request):
    n = request.param
    edges = random_edges(np.random.default_rng(n), n)
    return n, edges, subgraph.from_arrays(*pack(n, edges))


def ring(n):
    return [([vertex, (vertex + 1) % n], 1.0) for vertex in range(n)]


def star_of_triples(n):
    return [edge for v in range(1, n, 3) for edge in (([v, v + 1, v + 2], 1.0), ([0, v], 0.1))]


def test_laplacian_agrees_with_numpy(problem):
    n, edges, graph = problem
    np.testing.assert_allclose(eigen.laplacian(graph), plain_laplacian(n, edges), atol=1e-13)


@pytest.mark.parametrize("solver", SOLVERS)
def test_eigenpair_and_cut_agree_with_numpy(problem, solver):
    n, edges, graph = problem
    matrix = plain_laplacian(n, edges)
    value, vector = SOLVERS[solver](graph)
    assert value == pytest.approx(np.linalg.eigvalsh(matrix)[1], abs=1e-11)
    assert np.linalg.norm(vector) == pytest.approx(1)
    assert np.linalg.norm(matrix @ vector - value * vector) < 1e-8
    sweep = ncut.Sweep(graph, vector)
    assert sweep.ncut == pytest.approx(plain_sweep(adjacency(n, edges), vector)[0])
    assert sweep.ncut == pytest.approx(plain_ncut(adjacency(n, edges), sweep.groups() == 1))
    assert sweep.ncut >= value - 1e-12


def test_cholesky_test_brackets_the_second_eigenvalue(problem):
    n, edges, graph = problem
    value = np.linalg.eigvalsh(plain_laplacian(n, edges))[1]
    assert eigen.second_eigenvalue_exceeds(graph, value - 1e-8)
    assert not eigen.second_eigenvalue_exceeds(graph, value + 1e-8)


@pytest.mark.parametrize("edges", [ring(31), star_of_triples(31), [(list(range(31)), 0.7)]])
def test_solvers_choose_the_same_vector_for_a_repeated_eigenvalue(edges):
    values = np.linalg.eigvalsh(plain_laplacian(31, edges))
    assert values[1] == pytest.approx(values[2])
    graph = subgraph.from_arrays(*pack(31, edges))
    np.testing.assert_allclose(SOLVERS["dense"](graph)[1], SOLVERS["lanczos"](graph)[1], atol=1e-8)


@pytest.mark.parametrize("seed", range(24))
def test_partition_agrees_with_plain_r2(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(2, 130))
    edges = [edge for edge in random_edges(rng, n) if rng.random() < 0.9]
    alpha, beta = rng.uniform(0.01, 0.5), rng.uniform(0, 0.3)
    assert partition(pack(n, edges), alpha, beta).tolist() == plain_partition(n, edges, alpha, beta)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.lists(st.integers(0, 11), min_size=2, max_size=5, unique=True), st.sampled_from([0.25, 1])
        ),
        max_size=12,
    ),
    st.sampled_from([0, 0.1, 0.5, 1, 3]),
)
def test_partition_agrees_with_plain_r2_among_ties(edges, alpha):
    assert partition(pack(12, edges), alpha, 0.3).tolist() == plain_partition(12, edges, alpha, 0.3)


@pytest.mark.parametrize("shape", ["chain", "tree", "hub"])
@pytest.mark.parametrize("n_clusters", [6, 60, 600])
def test_planted_clusters_are_recovered(shape, n_clusters):
    graph, labels = planted(np.random.default_rng(n_clusters), n_clusters, shape)
    assert partition(graph, 0.1, 0.01).tolist() == labels


def test_peeled_groups_are_cuts_under_the_limit():
    edges = random_edges(np.random.default_rng(0), 400)
    graph = subgraph.from_arrays(*pack(400, edges))
    groups = ncut.Sweep(graph, eigen.lanczos_eigenpair(graph, 10)[1]).groups(peel_below=0.2)
    matrix = adjacency(400, edges)
    assert groups.max() > 3
    assert all(plain_ncut(matrix, groups == group) < 0.2 for group in range(2, groups.max() + 1))


@pytest.mark.parametrize(
    "edges", [ring(40), ring(100), star_of_triples(46), ring(1000), star_of_triples(901)]
)
def test_ties_survive_other_rounding_and_thread_counts(edges):
    n = 1 + max(max(members) for members, _ in edges)
    expected = partition(pack(n, edges), 0.1, 0).tolist()
    assert max(expected) > 0
    rescaled = [(members[::-1], weight * 0.37) for members, weight in reversed(edges)]
    for threads in (1, 2):
        with threadpool_limits(threads):
            assert partition(pack(n, edges), 0.1, 0).tolist() == expected
            assert partition(pack(n, rescaled), 0.1, 0).tolist() == expected


def test_a_giant_edge_is_one_cluster():
    assert not partition(pack(50_000, [(range(50_000), 1.0)]), 0.5, 0).any()


def test_light_and_isolated_vertices_are_singletons():
    clusters = partition(pack(5, [([1, 4], 0.5), ([4, 2], 0.01)]), 0.1, 0.02)
    assert clusters.dtype == np.int32
    assert clusters.tolist() == [0, 1, 2, 3, 1]
    assert partition(pack(0, []), 0.1, 0).tolist() == []


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("n_vertices", -1, "n_vertices"),
        ("n_vertices", 3.0, "n_vertices"),
        ("n_vertices", 2, "holds vertex 2"),
        ("edge_bounds", np.int32([]), "edge_bounds"),
        ("edge_bounds", np.int32([1, 2, 4]), "edge_bounds"),
        ("edge_bounds", np.int32([0, 2, 5]), "edge_bounds"),
        ("edge_bounds", np.int32([0, 9, 4]), "at least two"),
        ("edge_bounds", np.int32([0, 1, 4]), "at least two"),
        ("edge_bounds", [0, 2, 4], "array of int32"),
        ("members", np.int64([0, 1, 1, 2]), "array of int32"),
        ("members", np.int32([[0, 1], [1, 2]]), "one-dimensional"),
        ("members", np.int32([0, -1, 1, 2]), "holds vertex -1"),
        ("members", np.int32([0, 1, 2, 2]), "twice"),
        ("weights", np.float64([1]), "one entry more"),
        *[("weights", np.float64([1, bad]), "needs a weight") for bad in (0, -1, np.nan, np.inf)],
    ],
)
def test_bad_arrays_are_refused(field, value, message):
    graph = pack(3, [([0, 1], 1.0), ([1, 2], 1.0)])
    with pytest.raises(InputError, match=message):
        partition(graph._replace(**{field: value}), 0.1, 0)


@pytest.mark.parametrize(("alpha", "beta"), [(-1, 0), (np.nan, 0), (0.1, np.nan)])
def test_bad_thresholds_are_refused(alpha, beta):
    with pytest.raises(UsageError, match="alpha and beta"):
        partition(pack(2, []), alpha, beta)
