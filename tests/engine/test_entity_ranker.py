"""The entity ranker, and the gains that it is trained on."""

import random
from collections import Counter

import numpy as np
import pytest
from support.trees import noun_phrases, scored_with

from fastcoref._core.clusters.joining import form_clusters
from fastcoref._core.linear.features import Weights
from fastcoref._core.mentions.antecedents import Antecedents
from fastcoref._core.mentions.candidates import SCORE_ONE
from fastcoref._core.mentions.ranking import Ranking
from fastcoref._core.sparse.ranker import EntityRanking
from fastcoref.evaluation._metrics import count_document
from fastcoref.training._sparse.gains import Worth


def plain_clusters(bounds, antecedents, scores):
    """Each mention joins the cluster of highest summed odds, if those beat 1. None for a close call."""
    clusters = []
    for anaphor in range(len(bounds) - 1):
        odds = Counter({anaphor: 1.0})
        for link in range(bounds[anaphor], bounds[anaphor + 1]):
            odds[clusters[antecedents[link]]] += np.exp(scores[link] / SCORE_ONE)
        (best, highest), *others = odds.most_common()
        if others and highest < 1.1 * others[0][1]:
            return None
        clusters.append(best)
    return clusters


def blank_entity_ranking(scored):
    return EntityRanking(Weights({"entities": np.zeros((2, 1), np.int16)}, "entities", 1), scored, 0)


@pytest.mark.parametrize("rank", [blank_entity_ranking, lambda scored: Ranking(0)])
def test_a_blank_ranking_sums_the_odds_of_a_clusters_links(resolver, rank):
    front_end = resolver._model.front_end
    shortlists = Antecedents(noun_phrases(front_end.analyse(front_end.read_text("It fell. " * 9))))
    (bounds, antecedents), draw, n_unlike_best_link = shortlists.arrays(), np.random.default_rng(0), 0
    for _ in range(100):
        scores = draw.normal(-SCORE_ONE, SCORE_ONE, len(antecedents)).astype(np.int32)
        if (expected := plain_clusters(bounds, antecedents, scores)) is not None:
            arguments = scored_with(shortlists, scores), np.ones(9, np.uint8), False, True
            found = form_clusters(*arguments, rank(arguments[0]))[0].tolist()
            assert [found.index(cluster) for cluster in found] == expected
            n_unlike_best_link += found != form_clusters(*arguments)[0].tolist()
    assert n_unlike_best_link > 10


@pytest.mark.parametrize("singletons", [False, True])
def test_the_linear_gain_of_a_merge_follows_the_real_score(singletons):
    draw, sizes = random.Random(0), [2, 2, 2, 3, 3, 4, 6, 12] * 4
    key = [[(entity, number) for number in range(size)] for entity, size in enumerate(sizes)]
    worth = Worth(1 - len(sizes) / sum(sizes), sum(sizes) / len(sizes) - 1, singletons)
    parts = [part for cluster in key for part in (cluster[:1], cluster[1:])]

    def value(cluster):
        return worth.of(Counter(entity for entity, _ in cluster), sizes)

    def conll(response):
        return count_document(key, response, singletons=singletons).conll

    linear, real = [], []
    for _ in range(100):
        one = draw.randrange(len(parts))
        other = one ^ 1 if draw.random() < 0.5 else (one + draw.randrange(2, 20)) % len(parts)
        merged = parts[one] + parts[other]
        rest = [part for number, part in enumerate(parts) if number not in (one, other)]
        linear.append(value(merged) - value(parts[one]) - value(parts[other]))
        real.append(conll([*rest, merged]) - conll(parts))
    assert np.corrcoef(linear, real)[0, 1] > 0.8
