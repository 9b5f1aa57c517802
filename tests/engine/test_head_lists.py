"""Titles and known heads as sources of candidates."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tagged import SINGULARS, tagged

from fastcoref._core.marks.gazetteer_builder import TableBuilder
from fastcoref._core.mentions.candidates import Source
from fastcoref._core.mentions.heads import Heads
from fastcoref._core.sparse.head_lists import HeadLists, proposed_sources
from fastcoref._store.gazetteer import Gazetteer
from fastcoref.errors import ModelError, UsageError
from fastcoref.evaluation._examples import Example, GoldMention
from fastcoref.training._sparse.head_lists import train_head_lists

TITLE, KNOWN = Source.FROM_TITLES, Source.FROM_KNOWN_HEADS


def example(sentence, *heads):
    return Example(tagged(sentence), [], [GoldMention(head, head, 0) for head in heads])


def proposed(arrays, sentences, alpha, beta, sources=TITLE | KNOWN):
    heads = Heads(tagged(*sentences))
    HeadLists(arrays).propose(heads, alpha, beta, sources)
    return proposed_sources(heads)


@pytest.fixture
def arrays():
    """The title "Port Tarn" is a head once in two, "Port" once in three, and "boat" always."""
    training = example("Port Tarn boat Port Tarn Port", (0, 2), (2, 3), (5, 6))
    builder = TableBuilder()
    builder.add_lines("port_tarn")
    Gazetteer({"slots": builder.table()}).mark(training.analysis)
    return train_head_lists([training])


@pytest.mark.parametrize(
    ("alpha", "beta", "sources", "expected"),
    [
        (0.4, 0.4, TITLE | KNOWN, {(0, 2): TITLE | KNOWN, (2, 3): KNOWN}),
        (0.4, 0.9, TITLE | KNOWN, {(0, 2): TITLE, (2, 3): KNOWN}),
        (0.5, 0.5, TITLE | KNOWN, {(2, 3): KNOWN}),
        (0.0, 0.0, TITLE, {(0, 2): TITLE}),
        (0.0, 0.0, KNOWN, {(0, 2): KNOWN, (2, 3): KNOWN}),
        (0.0, 0.0, 0, {}),
    ],
)
def test_each_source_has_its_threshold(arrays, alpha, beta, sources, expected):
    assert proposed(arrays, ["PORT tarn boats"], alpha, beta, sources) == expected


def test_a_head_stays_in_its_sentence(arrays):
    assert proposed(arrays, ["Port", "Tarn"], 0, 0) == {(0, 1): KNOWN}


def test_bad_arguments_are_refused(arrays):
    with pytest.raises(UsageError, match="alpha"):
        proposed(arrays, ["Port"], float("nan"), 0)
    with pytest.raises(ModelError, match="flags"):
        HeadLists(arrays | {"flags": arrays["flags"][1:]})


WORDS = st.lists(st.sampled_from(["a", "b", "boat", "boats"]), min_size=1, max_size=30)


@given(WORDS, st.lists(st.integers(1, 3)), WORDS, st.sampled_from([0, 0.25, 0.5, 0.75]))
def test_proposals_agree_with_brute_force(training, lengths, words, beta):
    def phrase(words):
        return [*words[:-1], SINGULARS.get(words[-1], words[-1])]

    spans = [(3 * n, 3 * n + length) for n, length in enumerate(lengths) if 3 * n + length <= len(training)]
    heads = [phrase(training[start:end]) for start, end in spans]
    seen = [phrase(training[start:end]) for end in range(len(training) + 1) for start in range(end)]
    expected, start = {}, 0
    while start < len(words):
        phrases = {end: phrase(words[start:end]) for end in range(start + 1, len(words) + 1)}
        ends = [end for end, entry in phrases.items() if heads.count(entry) > beta * seen.count(entry)]
        expected |= {(start, end): KNOWN for end in ends[-1:]}
        start = max(ends, default=start + 1)
    arrays = train_head_lists([example(" ".join(training), *spans)])
    assert proposed(arrays, [" ".join(words)], 0, beta) == expected
