"""The subgradient steps over one document beside plain Python: pytest benchmarks/test_subgradient.py"""

import math
from array import array
from itertools import pairwise

import numpy as np
import pytest

from fastcoref.training._sparse.links import (
    AS_HEAD,
    AS_NEW_ENTITY,
    INVALID,
    N_COLUMNS,
    PAIR_BITS,
    Prepared,
    Scorers,
    collect_links,
)
from fastcoref.training._sparse.objectives import NEGLIGIBLE, OBJECTIVES

N_PAIR_WEIGHTS = 1 << PAIR_BITS


def flat(scorers, field):
    return np.concatenate([getattr(table, field).ravel() for table in (scorers.pairs, scorers.mentions)])


class PlainLearner:
    """AdaGrad on one flat vector, in which a feature is an index. It rounds to 32 bits as the kernels do."""

    def __init__(self, links, learning):
        scorers = Scorers.empty(learning)
        self.weights, self.squares = (
            array("f", flat(scorers, name).tobytes()) for name in ("weights", "squares")
        )
        self.learning, self.entities = learning, links.entities.tolist()
        pairs = [slots.tolist() for slots in np.split(links.pairs.slots, links.pairs.bounds[1:-1])]
        self.own = [
            [(N_PAIR_WEIGHTS + slots * N_COLUMNS + column).tolist() for column in range(N_COLUMNS)]
            for slots in np.split(links.mentions.slots, links.mentions.bounds[1:-1])
        ]
        # Each mention's choices, as (antecedent, features). The last is to start a new entity.
        self.choices = []
        for mention, (first, end) in enumerate(pairwise(links.bounds)):
            own = zip(links.antecedents[first:end].tolist(), pairs[first:end], strict=True)
            linked = [(other, pair + self.own[other][links.columns[mention]]) for other, pair in own]
            self.choices.append([*linked, (None, self.own[mention][AS_NEW_ENTITY])])

    def score(self, features):
        return sum(self.weights[feature] for feature in features)

    def descend(self, features, gradient):
        for feature in features:
            step = gradient + self.learning.decay * self.weights[feature]
            self.squares[feature] += step * step
            self.weights[feature] -= self.learning.rate * step / math.sqrt(self.squares[feature])

    def head_step(self, mention, predict):
        features = self.own[mention][AS_HEAD]
        self.descend(features, predict(self.score(features)) - (self.entities[mention] != INVALID))

    def judged(self, mention):
        """The score of each choice, and whether it is right."""
        entity, choices = self.entities[mention], self.choices[mention]
        right = [entity != INVALID and self.entities[other] == entity for other, _ in choices[:-1]]
        return [self.score(features) for _, features in choices], [*right, not any(right)]

    def ranking(self):
        learning = self.learning
        for mention, choices in enumerate(self.choices):
            self.head_step(mention, lambda score: 1 / (1 + math.exp(-score)))
            scores, right = self.judged(mention)
            link_cost = learning.false_link if right[-1] else learning.wrong_link
            costs = [link_cost] * (len(choices) - 1) + [learning.false_new]
            judged = list(zip(scores, costs, right, strict=True))
            guessed = shares([math.exp(score + cost * (not good)) for score, cost, good in judged])
            true = shares([math.exp(score) * good for score, _, good in judged])
            for (other, features), guess, truth in zip(choices, guessed, true, strict=True):
                if other is None or abs(guess - truth) > NEGLIGIBLE:
                    self.descend(features, guess - truth)
        return self.weights

    def paper(self):
        for mention, choices in enumerate(self.choices):
            scores, right = self.judged(mention)
            places = range(len(choices))
            true = max(filter(right.__getitem__, places), key=scores.__getitem__)
            guessed = max(
                places, key=[score - good for score, good in zip(scores, right, strict=True)].__getitem__
            )
            antecedent, features = choices[guessed]
            self.head_step(mention, float)
            if antecedent is not None and self.entities[mention] != INVALID:
                self.head_step(antecedent, float)
            if guessed != true:
                self.descend(features, 1)
                self.descend(choices[true][1], -1)
        return self.weights


def shares(values):
    total = sum(values)
    return [value / total for value in values]


@pytest.fixture(scope="module")
def links(model, examples):
    example = examples[0]
    return collect_links(
        [Prepared.of(example, model.scorer.propose(example.analysis))], model.metadata["design"]["groups"]
    )


@pytest.mark.parametrize("method", ["fastcoref", "python"])
@pytest.mark.parametrize("objective", ["ranking", "paper"])
def test_steps(benchmark, links, objective, method):
    steps, learning = OBJECTIVES[objective].steps, OBJECTIVES[objective].learning
    plain_steps = getattr(PlainLearner, objective)

    def compiled_steps(scorers):
        steps(scorers, links, 0, learning)
        return scorers

    benchmark.group = (
        f"{objective} objective, {len(links.entities)} candidates, {len(links.antecedents):,} links"
    )
    compiled = compiled_steps(Scorers.empty(learning))  # Numba compiles it before any timing
    if method == "fastcoref":
        compiled = benchmark.pedantic(
            compiled_steps, setup=lambda: ((Scorers.empty(learning),), {}), rounds=20
        )
        plain = plain_steps(PlainLearner(links, learning))
    else:
        plain = benchmark.pedantic(
            plain_steps, setup=lambda: ((PlainLearner(links, learning),), {}), rounds=3
        )
    assert any(plain)
    np.testing.assert_allclose(flat(compiled, "weights"), plain, atol=1e-5)
