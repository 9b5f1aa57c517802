"""Heads, extents, shortlists and cluster rules, on trees written by hand."""

from itertools import pairwise

import numpy as np
import pytest
from support.trees import analysed, noun_phrases, records, scored_with, words_of

from fastcoref import InputError
from fastcoref._core.clusters.joining import form_clusters
from fastcoref._core.clusters.output import mention_rows
from fastcoref._core.mentions.antecedents import Antecedents
from fastcoref._core.mentions.candidates import Form, Number, Role, Source
from fastcoref._core.mentions.heads import Heads, find_heads
from fastcoref._core.mentions.mentions import Mentions
from fastcoref._core.text.lexicon import Gender
from fastcoref._engine.linking import Linked

COUPLE = (
    "Ada/NNP/7/nsubj Okafor/NNP/1/flat and/CC/6/cc her/PRP$/6/nmod:poss old/JJ/6/amod uncle/NN/1/conj "
    "sold/VBD/0/root a/DT/9/det boat/NN/7/obj of/IN/11/case oak/NN/9/nmod ././7/punct"
)


def left(name, tag="NNP"):
    """The sentence "<name> left ."."""
    words = name.split()
    rest = [f"{word}/{tag}/1/flat" for word in words[1:]]
    verb = len(words) + 1
    return " ".join([f"{words[0]}/{tag}/{verb}/nsubj", *rest, "left/VBD/0/root", f"././{verb}/punct"])


def test_a_head_is_a_whole_name_a_conjunction_or_one_word(resolver):
    text = analysed(resolver, COUPLE)
    spans = [(0, 2), (0, 6), (3, 6), (7, 11)]
    assert [words_of(text, head) for head in find_heads(text, spans)] == [
        "Ada Okafor",
        "and",
        "uncle",
        "boat",
    ]
    assert find_heads(text, [(0, 6)], conjunctions=False) == [(0, 2)]
    with pytest.raises(InputError, match="outside"):
        find_heads(text, [(3, 99)])


def test_mentions_are_read_off_the_tree(resolver):
    text = analysed(resolver, COUPLE)
    found = {words_of(text, record["extent"]): record for record in records(noun_phrases(text))}
    assert {words: record["form"] for words, record in found.items()} == {
        "Ada Okafor": Form.FORM_NAME,
        "Ada Okafor and her old uncle": Form.FORM_COORDINATION,
        "her": Form.FORM_SHE,
        "her old uncle": Form.FORM_POSSESSED,
        "a boat of oak": Form.FORM_INDEFINITE,
        "oak": Form.FORM_BARE_SINGULAR,
    }
    assert found["Ada Okafor"]["gender"] == Gender.GENDER_FEMALE
    assert found["her old uncle"]["gender"] == Gender.GENDER_MALE
    assert found["Ada Okafor and her old uncle"]["number"] == Number.NUMBER_PLURAL
    assert found["her old uncle"]["role"] == Role.ROLE_SUBJECT


def test_a_surname_takes_the_gender_of_the_full_name(resolver):
    for title, gender in (("Mrs.", Gender.GENDER_FEMALE), ("Mr.", Gender.GENDER_MALE)):
        text = analysed(resolver, left(f"{title} Varga"), left("Varga"))
        assert records(noun_phrases(text))[1]["gender"] == gender


def test_a_repeated_name_is_shortlisted_at_any_distance(resolver):
    text = analysed(resolver, left("Varga"), *[left("dogs", "NNS")] * 500, left("Varga"))
    bounds, antecedents = Antecedents(noun_phrases(text)).arrays()
    assert 0 in antecedents[bounds[-2] :]
    assert np.diff(bounds).max() < 30


def chained(resolver, *sentences, constrained=True):
    """Clusters where every shortlisted link is good, and the nearer the better."""
    shortlists = Antecedents(noun_phrases(analysed(resolver, *sentences)))
    scores = shortlists.arrays()[1] + np.int32(1)
    return form_clusters(
        scored_with(shortlists, scores), np.ones(len(sentences), np.uint8), constrained, True
    )[0].tolist()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Mr. Varga", "Mrs. Varga"),
        ("Miss Varga", "Mrs. Varga"),
        ("Anna Varga", "Maria Varga"),
        ("Anna", "Maria"),
        ("Anna Varga", "Anna Lind"),
    ],
)
def test_different_people_never_share_a_cluster(resolver, one, other):
    sentences = left(one), left("Varga"), left(other)
    assert chained(resolver, *sentences, constrained=False) == [0, 0, 0]
    clusters = chained(resolver, *sentences)
    assert clusters[0] != clusters[2]


def test_rows_hold_no_repeated_or_crossing_span(resolver):
    found = noun_phrases(analysed(resolver, COUPLE))
    clusters, antecedents = np.array([[0, 1, 0, 1, 0, 1], [-1, -1, 0, 1, 2, 3]], np.int32)
    starts, ends = np.array([[0, 0, 1, 3, 7, 10], [2, 2, 4, 6, 11, 11]], np.int32)
    rows = mention_rows(
        found.described(starts, ends, np.zeros_like(ends)), Linked.unranked(clusters, antecedents, False)
    )
    assert rows[["cluster", "token_start", "token_end", "antecedent"]].tolist() == [
        (0, 0, 2, -1),
        (0, 7, 11, 0),
        (1, 3, 6, -1),
        (1, 10, 11, 2),
    ]


def test_candidates_never_overlap(sparse, data):
    model = sparse._model
    doc = model.front_end.read_text(
        (data / "litbank/original/1342_pride_and_prejudice.txt").read_text("utf-8")[:30000]
    )
    spans = model.scorer.read(doc).heads().spans()
    assert len(spans) > 1000
    assert all(end <= start for (_, end, _), (start, _, _) in pairwise(spans))


def test_the_first_source_to_propose_a_token_keeps_it(resolver):
    heads = Heads(analysed(resolver, COUPLE))
    heads.add_spans([(0, 2), (8, 9)], Source.FROM_TAGGER)
    heads.add_spans([(1, 2), (4, 6), (6, 9)], Source.FROM_TITLES)
    assert [(record["head"], record["sources"]) for record in records(Mentions(heads))] == [
        ((0, 2), Source.FROM_TAGGER | Source.FROM_TITLES),
        ((4, 6), Source.FROM_TITLES),
        ((8, 9), Source.FROM_TAGGER),
    ]
