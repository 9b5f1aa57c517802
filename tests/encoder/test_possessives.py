"""A possessive just after its verb."""

from itertools import permutations

import pytest

SURNAMES = ["Ito", "Khan", "Hall", "Diaz", "Evans", "Lopez"]


@pytest.mark.parametrize(("title", "pronoun"), [("Mrs.", "her"), ("Mr.", "his")])
def test_it_is_that_of_a_newly_named_subject(resolver, title, pronoun):
    """Not always: the rule reaches only the links that the network has shortlisted."""
    right = []
    for first, second in permutations(SURNAMES, 2):
        text = f"{title} {first} sold {pronoun} van. {title} {second} painted {pronoun} shop."
        clusters = [[own.text for own in cluster.mentions] for cluster in resolver.resolve(text).clusters]
        right.append([f"{title} {second}", pronoun] in clusters)
    assert sum(right) >= 0.8 * len(right)
