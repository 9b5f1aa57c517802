"""Levels of NPMI, against counting in plain Python."""

import math
import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from support.tagged import tagged

from fastcoref._core.marks.collocations import Collocations, marked_cohesion
from fastcoref.errors import ModelError
from fastcoref.training._front_end import collocations as collocations_training
from fastcoref.training._front_end.collocations import LEVEL_BOUNDS, MIN_COUNT, train_collocations


def cohesion(arrays, *sentences):
    text = tagged(*sentences)
    Collocations(arrays).mark(text)
    return marked_cohesion(text)


def test_levels_follow_the_definition():
    chance = random.Random(0)
    phrases = [*"abcdefghijkl", "port tarn", "a b", "c d e", "m a", "m n", "n"]
    sentences = [" ".join(chance.choices(phrases, k=5)) for _ in range(200)]
    words = Counter(word for sentence in sentences for word in sentence.split())
    pairs = Counter(pair for sentence in sentences for pair in pairwise(sentence.split()))

    def level(first, second):
        if pairs[first, second] < MIN_COUNT:
            return 0
        joint = pairs[first, second] / words.total()
        npmi = math.log(joint * words.total() ** 2 / words[first] / words[second]) / -math.log(joint)
        return 1 + sum(npmi >= bound for bound in LEVEL_BOUNDS)

    expected = [n for words_ in sentences for n in (0, *(level(*pair) for pair in pairwise(words_.split())))]
    arrays = train_collocations([tagged(*sentences[:90]).doc, tagged(*sentences[90:]).doc])
    assert set(expected) == set(range(7))
    assert cohesion(arrays, *map(str.upper, sentences)) == expected


def test_a_full_table_keeps_the_commonest_pairs(monkeypatch):
    monkeypatch.setattr(collocations_training, "MAX_BUCKETS", 1)
    pairs = [f"a{number} b{number}" for number in range(6)]
    arrays = train_collocations(tagged(*[pair] * (3 + number)).doc for number, pair in enumerate(pairs))
    assert cohesion(arrays, *pairs)[1::2] == [0, 0, 6, 6, 6, 6]


def test_no_text_gives_a_table_that_knows_nothing():
    assert cohesion(train_collocations([]), "port tarn") == [0, 0]


def test_an_empty_table_is_refused():
    with pytest.raises(ModelError, match="0 buckets"):
        Collocations({"slots": np.zeros((0, 4), np.uint16)})
