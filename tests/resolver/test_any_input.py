"""What holds for every input, however strange."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.any_text import STRANGE, characters, check, prose, sentences

from fastcoref import Resolution


@pytest.mark.parametrize("name", STRANGE)
def test_strange_texts(resolver, name):
    check(resolver.resolve(STRANGE[name]), STRANGE[name])


@settings(max_examples=200)
@given(text=st.text(characters) | prose)
def test_any_string(resolver, text):
    check(resolver.resolve(text), text)


@given(sentences=sentences)
def test_any_tokens(resolver, sentences):
    result = resolver.resolve_tokens(sentences, speakers=[number % 2 for number in range(len(sentences))])
    check(result, " ".join(itertools.chain(*sentences)))
    assert result.sentences == sentences


@settings(max_examples=50)
@given(text=prose)
def test_any_result_survives_as_a_record(resolver, text):
    record = resolver.resolve(text).to_dict(details=True)
    assert Resolution.from_dict(record).to_dict(details=True) == record
