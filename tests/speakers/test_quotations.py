"""Direct speech, its speakers, and rewriting "I" and "you"."""

import sys
from itertools import product

import pytest
from support.manual import ROOT

import fastcoref


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“Yes,” said Ann.", [("“Yes,”", "Ann")]),
        ('Ann said, "It is late."', [('"It is late."', "Ann")]),
        (
            "‘I don’t know,’ said Mr. Pell. ‘It’s late.’",
            [("‘I don’t know,’", "Mr. Pell"), ("‘It’s late.’", "Mr. Pell")],
        ),
        ("'I am here,' said Tom.", [("'I am here,'", "Tom")]),
        ("— I am late, said Tom.", [("— I am late,", "Tom")]),
        ("It rained. -- It was late. “Go home,” said Tom.", [("“Go home,”", "Tom")]),
        ("Ann said, “I left.\n\n“Then I came back.”", [("“I left.\n\n“Then I came back.”", "Ann")]),
        ("Ann sat down. “No,” she said.", [("“No,”", "Ann")]),
        ("“Go away,” said the guard.", [("“Go away,”", None)]),
        ("He read “Moby Dick” while the so-called “experts” laughed at the girls' hats.", []),
    ],
)
@pytest.mark.parametrize("model", ["ontogum", "ontogum-sparse"])
def test_speech_is_found_and_attributed(model, text, expected):
    found = fastcoref.load(model).resolve(text).quotations
    assert [(own.text, own.speaker) for own in found] == expected
    assert all(
        text[own.start : own.end] == own.text and own.mention and own.confidence > 0.5 for own in found
    )


def test_untagged_turns_alternate_and_decide_i_and_you(resolver):
    turns = ["“Where are you going?” asked Ann.", "“I am going home,” said Tom.", "“Why?”", "“I am tired.”"]
    result = resolver.resolve("\n\n".join(turns))
    assert [own.speaker for own in result.quotations] == ["Ann", "Tom", "Ann", "Tom"]
    assert [own.text for own in result.quotations[1].cluster.mentions] == ["you", "I", "Tom", "I"]


def test_most_untagged_paragraphs_alternate(resolver):
    pairs = [("Ann", "Tom"), ("Mr. Hale", "Mrs. Reed"), ("Lucy", "Edith")]
    openings = [
        ["“It is late,” said {0}.", "“Not very,” {1} replied."],
        ["{0} looked up. “Did you see him?”", "“No,” said {1}, sitting down."],
        ["“Come in,” said {0}.", "“Thank you,” said {1}."],
    ]
    rest, right = ["“The shop will be shut.”", "“Then we go tomorrow.”", "“Very well.”"], []
    for pair, opening in product(pairs, openings):
        found = resolver.resolve("\n\n".join(opening + rest).format(*pair)).quotations
        right += [own.speaker == name for own, name in zip(found[2:], [*pair, pair[0]], strict=True)]
    assert sum(right) >= 0.8 * len(right)


def test_a_narrator_is_named_by_a_hint_or_by_the_text(resolver):
    assert resolver.resolve("Call me Ishmael. I went to sea.").clusters[0].name == "Ishmael"
    result = resolver.resolve("I knocked. “I am busy,” said Tom. “So am I,” I said.", narrator="Ida")
    assert [(own.name, len(own.mentions)) for own in result.clusters] == [("Ida", 3), ("Tom", 2)]
    assert [own.speaker for own in result.quotations] == ["Tom", "Ida"]
    with pytest.raises(fastcoref.InputError, match="narrator"):
        resolver.resolve("I left.", narrator=3)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("I am ready.", "Anna is ready."),
        ("I'm tired and want my bed.", "Anna is tired and wants Anna's bed."),
        ("I've tried, but I don't know.", "Anna has tried, but Anna doesn't know."),
        ("I'll pay. I always try.", "Anna will pay. Anna always tries."),
        ("Bob, do you have time?", "Bob, does Bob have time?"),
        ("Bob, were you there? Thank you.", "Bob, was Bob there? Thank you."),
        ("Do you, Bob? So do I.", "Does Bob, Bob? So does Anna."),
        ("Bob, you like it, don't you?", "Bob, Bob likes it, doesn't Bob?"),
        ("I hurt myself.", "Anna hurt herself."),
    ],
)
def test_persons_become_names_and_their_verbs_follow(resolver, words, expected):
    result = resolver.resolve(f"Anna: {words}\nBob: Yes, we know.")
    assert result.rewrite(persons=True) == f"Anna: {expected}\nBob: Yes, we know."
    assert result.rewrite() == result.text


@pytest.mark.parametrize(
    ("text", "clusters"),
    [
        ("Oscar blamed him.", []),
        ("Peter said that Oscar blamed himself.", [["Oscar", "himself"]]),
        ("Mr. Pell rang twice, but they never answered.", []),
    ],
)
def test_grammar_settles_what_it_can(resolver, text, clusters):
    assert [[own.text for own in cluster.mentions] for cluster in resolver.resolve(text).clusters] == clusters


def test_litbanks_speakers(resolver, data, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT / "benchmarks")])
    from dialogue import figures

    found, right, _ = figures(resolver, data, "dev")
    assert found > 0.88 and right > 0.68
