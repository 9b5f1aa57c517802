"""The hints `mentions`, `genders`, `must_link` and `cannot_link` hold under every method."""

import itertools
import random

import pytest

import fastcoref
from fastcoref import InputError, UsageError

METHODS = ("joint", "pipeline", "copa", "copa-paper")
STORY = (
    "Anna Berg met Maria Roux at the station. She carried her bag, and Maria thanked her. "
    "The train was late, so they waited for it. Berg read a book. It was long. She liked the book."
)


@pytest.fixture(scope="module", params=METHODS)
def any_method(request):
    return fastcoref.load(method=request.param)


def span(text, phrase, occurrence=0):
    start = -1
    for _ in range(occurrence + 1):
        start = text.index(phrase, start + 1)
    return start, start + len(phrase)


def together(result, one, other):
    return any(one in cluster and other in cluster for cluster in result.spans())


def test_only_the_given_mentions_come_back(any_method):
    given = [span(STORY, "Anna Berg"), span(STORY, "Berg", 1), span(STORY, "a book"), span(STORY, "the book")]
    result = any_method.resolve(STORY, mentions=given)
    assert set(itertools.chain(*result.spans())) <= set(given)
    assert together(result, *given[:2])
    assert any_method.resolve(STORY, mentions=[]).spans() == []


def test_spans_count_tokens_for_tokens(resolver):
    sentences = [["Ms.", "Roux", "saw", "a", "comet", "."], ["She", "smiled", "."]]
    result = resolver.resolve_tokens(sentences, mentions=[(0, 2), (6, 7)])
    assert result.token_spans() == [[(0, 2), (6, 7)]]
    assert [(3, 5), (6, 7)] in resolver.resolve_tokens(sentences, must_link=[((3, 5), (6, 7))]).token_spans()


@pytest.mark.parametrize(("first", "second"), [("female", "male"), ("male", "female")])
def test_genders_decide_between_two_names(resolver, first, second):
    text = "Tuuli met Oyelaran at noon. She waved, and he smiled."
    result = resolver.resolve(text, genders={"Tuuli": first, "Oyelaran": second, "Absent": "neuter"})
    her, his = ("Tuuli", "Oyelaran") if first == "female" else ("Oyelaran", "Tuuli")
    assert together(result, span(text, her), span(text, "She"))
    assert together(result, span(text, his), span(text, "he", 1))


def test_a_gender_hint_overrules_the_lexicon(resolver):
    text = "John came home late. She was tired."
    assert not together(resolver.resolve(text), (0, 4), span(text, "She"))
    assert together(resolver.resolve(text, genders={"John": "female"}), (0, 4), span(text, "She"))


def test_must_link_joins_every_mention_of_two_names(any_method):
    text = "Zelda left early. Bunty wrote a letter. Later Zelda came back, and Bunty slept."
    result = any_method.resolve(text, must_link=[("Zelda", "Bunty")])
    names = sorted(span(text, name, occurrence) for name in ("Zelda", "Bunty") for occurrence in (0, 1))
    assert names in result.spans()


def test_a_tied_pronoun_leaves_the_cluster_that_it_would_have_joined(any_method):
    text = "Mr. Pell waved. He smiled. Then Mr. Varga arrived."
    result = any_method.resolve(text, must_link=[(span(text, "He"), "Mr. Varga")])
    assert result.spans() == [[span(text, "He"), span(text, "Mr. Varga")]]
    assert {mention.confidence for mention in result.clusters[0].mentions} == {None, 1.0}


def test_a_barred_pronoun_takes_its_next_best_link(resolver):
    text = "Mr. Pell met Mr. Varga. He smiled."
    for barred, other in itertools.permutations(["Mr. Pell", "Mr. Varga"]):
        result = resolver.resolve(text, cannot_link=[(span(text, "He"), barred)])
        assert result.spans() == [[span(text, other), span(text, "He")]]


def test_cannot_link_parts_even_a_repeated_name(any_method):
    text = "Anna Berg left. Anna Berg stayed."
    assert any_method.resolve(text).spans()
    assert any_method.resolve(text, cannot_link=[((0, 9), (16, 25))]).spans() == []


@pytest.mark.parametrize("threshold", [0, 0.9])
@pytest.mark.parametrize("method", METHODS)
def test_any_consistent_hints_hold(method, threshold):
    resolver, draw = fastcoref.load(method=method, link_threshold=threshold), random.Random(0)
    phrases = [("Anna Berg", 0), ("Maria Roux", 0), ("She", 0), ("She", 1), ("they", 0), ("It", 0)]
    spans = [span(STORY, *phrase) for phrase in (*phrases, ("a book", 0), ("the book", 0), ("Berg", 1))]
    for _ in range(40):
        entity = {one: draw.randrange(3) for one in spans}
        pairs = draw.sample(list(itertools.combinations(spans, 2)), 6)
        must = [pair for pair in pairs if entity[pair[0]] == entity[pair[1]]]
        cannot = [pair for pair in pairs if pair not in must]
        result = resolver.resolve(STORY, must_link=must, cannot_link=cannot)
        assert all(together(result, *pair) for pair in must)
        assert not any(together(result, *pair) for pair in cannot)
        for cluster in result.clusters:
            assert [mention.antecedent for mention in cluster.mentions].count(None) == 1


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        ({"mentions": [(0, 999)]}, "outside the document"),
        ({"mentions": (0, 4)}, "two integers"),
        ({"mentions": "Anna"}, "must be a list"),
        ({"genders": ["Anna"]}, "dictionary"),
        ({"genders": {"Anna": "girl"}}, "female, male, neuter"),
        ({"genders": {"Anna Berg": "female", "Anna  Berg": "male"}}, "two genders"),
        ({"genders": {" ": "male"}}, "not blank"),
        ({"must_link": [((0, 4), (500, 504))]}, "outside the document"),
        ({"must_link": [(0, 4), (14, 19)]}, "pair of spans or of names"),
        ({"must_link": ["ab"]}, "pair of spans or of names"),
        ({"cannot_link": [((4, 5), "Anna")]}, "white space"),
        ({"cannot_link": [("Berg", "Berg")]}, "same mention"),
        ({"cannot_link": [("Anna Berg", (0, 9))]}, "same mention"),
        ({"must_link": [("A", "B"), ("B", "C")], "cannot_link": [("C", "A")]}, "must_link joins them"),
        ({"must_link": [("Anna", "Maria")], "genders": {"Anna": "female", "Maria": "male"}}, "genders"),
        ({"must_link": [((0, 9), (14, 24))], "mentions": [(0, 9)]}, "mentions lacks"),
    ],
)
def test_bad_hints_are_refused(resolver, hints, message):
    with pytest.raises(InputError, match=message):
        resolver.resolve(STORY, **hints)


def test_an_unknown_hint_is_refused(resolver):
    with pytest.raises(UsageError, match="must_link, cannot_link"):
        resolver.resolve(STORY, gender={})
