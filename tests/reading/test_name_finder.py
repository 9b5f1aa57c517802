import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcoref import InputError
from fastcoref._layout import Layout
from fastcoref._reading.names import NameFinder

PHRASES = st.lists(st.sampled_from(["Al", "Bo", "al", "é", "7", " ", "\n ", ".", "-", "_", "'"]), max_size=14)


def by_characters(text):
    """A layout whose tokens are its characters."""
    starts = np.arange(len(text), dtype=np.int32)
    return Layout(text, starts, starts + 1, np.array([0, len(text)]), counts_tokens=False)


@given(PHRASES, st.lists(st.tuples(st.integers(0, 13), st.integers(1, 4)), max_size=5))
def test_each_name_is_found_where_its_own_pattern_finds_it(pieces, cuts):
    text = "".join(pieces)
    names = {" ".join("".join(pieces[start : start + size]).split()) for start, size in cuts} - {""}
    found = NameFinder(names).places(by_characters(text))
    for name in names:
        pattern = r"(?<![^\W_])" + r"\s+".join(map(re.escape, name.split())) + r"(?!\w)"
        assert found.get(name, []) == [match.span() for match in re.finditer(pattern, text)]


def test_a_cast_list_that_is_edited_is_read_again(resolver):
    cast, text = {"Quill": "female", "Brex": "male"}, "Quill met Brex, and she smiled."
    assert resolver.resolve(text, genders=cast).clusters[0].main.text == "Quill"
    cast.update(Quill="male", Brex="female")
    assert resolver.resolve(text, genders=cast).clusters[0].main.text == "Brex"


@pytest.mark.parametrize(
    ("cast", "fault"), [({"Al": ["male"]}, "Choose from"), ({"Al" * 251: "male"}, "over 500")]
)
def test_a_bad_cast_list_is_refused(resolver, cast, fault):
    with pytest.raises(InputError, match=fault):
        resolver.resolve("Al left.", genders=cast)
