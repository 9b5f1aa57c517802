"""Seeded joint programs, as (head scores, link bounds, antecedents, link scores)."""

import numpy as np


def pack(head_scores, links):
    """`links` holds a list of (antecedent, score) for each candidate."""
    flat = np.array([link for own in links for link in own], dtype=np.int32).reshape(-1, 2)
    bounds = np.cumsum([0, *map(len, links)], dtype=np.int32)
    return np.array(head_scores, dtype=np.int32), bounds, flat[:, 0].copy(), flat[:, 1].copy()


def banded(seed, size, *, window=30, n_links=10, cost=1.0, scale=2**20):
    """Unstructured scores. Near `cost` 1 a head costs about what its best link earns, which is hardest."""
    random = np.random.default_rng(seed)
    owners = np.repeat(np.arange(size), n_links)
    antecedents = owners - random.integers(1, window + 1, len(owners))
    wanted = (antecedents >= 0) & (random.random(len(owners)) < 0.8)
    owners, antecedents = owners[wanted], antecedents[wanted]
    return (
        (random.normal(-cost, 0.4, size) * scale).astype(np.int32),
        np.searchsorted(owners, np.arange(size + 1)).astype(np.int32),
        antecedents.astype(np.int32),
        (random.uniform(-0.2, 1.2, len(owners)) * scale).astype(np.int32),
    )


def with_entities(seed, size, *, noise=0.5):
    """Like a model's scores: heads are negative, and links are mostly positive within an entity."""
    random = np.random.default_rng(seed)
    entities, links = np.arange(size), []
    for position in range(size):
        if position and random.random() < 0.5:
            entities[position] = entities[max(0, position - random.geometric(0.08))]
        earlier = np.arange(max(0, position - 60), position)
        scores = np.where(entities[earlier] == entities[position], 1.5, -0.6)
        scores += random.normal(0, noise, len(earlier))
        links.append([(earlier[index], scores[index] * 2**20) for index in np.argsort(-scores)[:10]])
    return pack(random.normal(-1, 0.4, size) * 2**20, links)
