"""Synthetic hypergraphs, and a plain NumPy reading of the spectral partitioner to check it against.

Edges are lists of (members, weight).
"""

import numpy as np
from scipy.sparse.csgraph import connected_components

from fastcoref._core.copa.eigen import start_vector
from fastcoref._engine.partition import Hypergraph


def pack(n, edges):
    return Hypergraph(
        n,
        np.cumsum([0] + [len(members) for members, _ in edges], dtype=np.int32),
        np.array([vertex for members, _ in edges for vertex in members], np.int32),
        np.array([weight for _, weight in edges], np.float64),
    )


def random_edges(rng, n):
    """A connected hypergraph: a random tree and some larger edges."""
    groups = [[int(rng.integers(vertex)), vertex] for vertex in range(1, n)]
    groups += [rng.choice(n, rng.integers(2, min(n, 6) + 1), replace=False).tolist() for _ in range(n // 4)]
    return [(members, rng.uniform(0.02, 1)) for members in groups]


def planted(rng, n_clusters, shape):
    """Tight clusters, weakly tied in a "chain", a "tree" or to a "hub" of a seventh of the vertices."""
    sizes = rng.integers(2, 11, n_clusters)
    if shape == "hub":
        sizes[0] = sizes.sum() // 6
    clusters = np.split(rng.permutation(sizes.sum()), np.cumsum(sizes)[:-1])
    labels = np.empty(sizes.sum(), int)
    edges = []
    for number, cluster in enumerate(clusters):
        labels[cluster] = number
        edges.append((cluster.tolist(), rng.uniform(0.6, 1)))
        edges += [(cluster[at : at + 2].tolist(), rng.uniform(0.1, 0.5)) for at in range(len(cluster) - 1)]
        if number:
            other = clusters[{"chain": number - 1, "tree": rng.integers(number), "hub": 0}[shape]]
            edges.append(([rng.choice(cluster), rng.choice(other)], rng.uniform(0.005, 0.1)))
    return pack(len(labels), edges), by_first_vertex(labels)


def by_first_vertex(labels):
    numbers = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def adjacency(n, edges):
    incidence = np.zeros((n, len(edges)))
    for edge, (members, _) in enumerate(edges):
        incidence[members, edge] = 1
    return incidence * [weight / len(members) for members, weight in edges] @ incidence.T


def plain_laplacian(n, edges):
    graph = adjacency(n, edges)
    degrees = graph.sum(axis=1)
    return np.eye(n) - graph / np.sqrt(np.outer(degrees, degrees))


def plain_ncut(graph, inside):
    return graph[inside][:, ~inside].sum() * (1 / graph[inside].sum() + 1 / graph[~inside].sum())


def plain_sweep(graph, vector):
    positions = vector / np.sqrt(graph.sum(axis=1))
    ranks = np.argsort(np.argsort(np.round(positions / abs(positions).max() * 2**20), kind="stable"))
    ncuts = np.array([plain_ncut(graph, ranks < size) for size in range(1, len(graph))])
    return ncuts.min(), ranks <= np.argmax(ncuts <= ncuts.min() * (1 + 1e-9))


def plain_partition(n, edges, alpha, beta):
    labels = np.arange(n)

    def split(vertices):
        if len(vertices) < 2:
            return
        local = {vertex: index for index, vertex in enumerate(vertices)}
        induced = [([local[v] for v in members if v in local], weight) for members, weight in edges]
        induced = [(members, weight) for members, weight in induced if len(members) > 1]
        graph = adjacency(len(vertices), induced)
        n_components, sides = connected_components(graph > 0)
        if n_components == 1:
            values, vectors = np.linalg.eigh(plain_laplacian(len(vertices), induced))
            space = vectors[:, abs(values - values[1]) < 1e-9]
            ncut, sides = plain_sweep(graph, space @ space.T @ start_vector(len(vertices)))
            if ncut >= alpha - 1e-10:
                labels[vertices] = vertices[0]
                return
        for side in np.unique(sides):
            split(vertices[sides == side])

    split(np.flatnonzero(adjacency(n, edges).sum(axis=1) >= beta))
    return by_first_vertex(labels)
