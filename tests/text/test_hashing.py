"""Models store hashed keys, so these values must never change."""

import pytest

from fastcoref._core.base.doc import Doc, norm_hash
from fastcoref._core.linear.features import example_slot


def fnv1a(word):
    state = 0xCBF29CE484222325
    for character in word:
        state = (state ^ ord(character)) * 0x100000001B3 % 2**64
    return state


def test_the_reference_matches_the_published_fnv_vector():
    assert fnv1a("foobar") == 0x85944171F73967E8


@pytest.mark.parametrize(
    ("word", "folded"), [("Foobar", "foobar"), ("NÚÑEZ", "núñez"), ("’s", "'s"), ("“", '"'), ("𠀀", "𠀀")]
)
def test_words_hash_by_code_point(word, folded):
    token = Doc.from_sentences([[word]]).token_array()[0]
    assert token["form"] == fnv1a(word)
    assert token["norm"] == norm_hash(word) == fnv1a(folded)


@pytest.mark.parametrize(
    ("n_bits", "values", "slot"),
    [(20, (7, 4294967295), 314865), (20, (4294967295, 7), 403632), (13, (0, 0), 5435)],
)
def test_feature_slots_are_those_of_format_1(n_bits, values, slot):
    assert example_slot(n_bits, *values) == slot
