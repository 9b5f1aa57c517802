import math
import random
from dataclasses import dataclass
from itertools import product

import pytest

from fastcoref.integrations._link_paths import LinkPaths


@dataclass(eq=False)
class Linked:
    antecedent: "Linked | None"
    confidence: float

    def chain(self):
        return {self} | (self.antecedent.chain() if self.antecedent else set())


@pytest.mark.parametrize("seed", range(5))
def test_products_equal_those_of_a_plain_walk(seed):
    chance, mentions = random.Random(seed), []
    for number in range(80):
        antecedent = chance.choice(mentions[-3:]) if number % 50 else None
        mentions.append(Linked(antecedent, chance.uniform(0.5, 1)))
    chance.shuffle(mentions)
    paths, chains = LinkPaths(mentions), {mention: mention.chain() for mention in mentions}
    for one, other in product(mentions, repeat=2):
        expected = math.prod(own.confidence for own in chains[one] ^ chains[other])
        joined = chains[one] & chains[other]
        assert paths.product_between(one, other) == (pytest.approx(expected) if joined else None)
