"""Rewriting never changes what a text says, however sure its links are."""

import pytest

import fastcoref


def rewritten(text, *phrases, **options):
    """With these phrases as one certain cluster."""
    spans, end = [], 0
    for phrase in phrases:
        spans.append((start := text.index(phrase, end), end := start + len(phrase)))
    return fastcoref.Resolution.from_dict({"text": text, "clusters": [spans]}).rewrite(**options)


@pytest.mark.parametrize(
    "sentence",
    [
        "Tom gave her money.",
        "The judges made her president.",
        "Let her rest.",
        "I saw her leave.",
        "We owe her thanks.",
        "The bank denied her credit.",
        "They were showing her paintings.",
        "Tom drove her home.",
        "We heard her talk.",
        "The voters elected her mayor.",
    ],
)
def test_a_her_that_could_be_an_object_or_an_owner_stays(sentence):
    text = f"Anna Berg is a painter. {sentence}"
    start = text.index(" her ") + 1
    result = fastcoref.Resolution.from_dict({"text": text, "clusters": [[(0, 9), (start, start + 3)]]})
    assert result.rewrite() == text


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Tom gave her a book.", "Tom gave Anna Berg a book."),
        ("Tom admired her house.", "Tom admired Anna Berg's house."),
        ("Tom lives in her house.", "Tom lives in Anna Berg's house."),
        ("Tom thanked her.", "Tom thanked Anna Berg."),
    ],
)
def test_any_other_her_is_replaced(sentence, expected):
    assert rewritten(f"Anna Berg sang. {sentence}", "Anna Berg", "her") == f"Anna Berg sang. {expected}"


def test_the_subjects_own_her_is_an_owner():
    assert (
        rewritten("Anna Berg gave her money to us.", "Anna Berg", "her")
        == "Anna Berg gave Anna Berg's money to us."
    )


@pytest.mark.parametrize("phrase", ["Few voters", "Very few voters", "No voters", "Fewer voters"])
def test_a_phrase_that_denies_is_no_source(phrase):
    text = f"{phrase} came. They stayed at home."
    assert rewritten(text, phrase, "They") == text


@pytest.mark.parametrize("style", ["Her Majesty's Government", "Her Royal Highness", "Her Excellency"])
def test_a_style_of_address_stays(style):
    text = f"Anna Berg is a maid. {style} fell."
    assert rewritten(text, "Anna Berg", "Her") == text


@pytest.mark.parametrize("text", ["Anna sued Tom. They arrested him.", "Anna met Tom. They spoke of her."])
def test_a_plural_that_acts_on_one_of_two_people_is_not_the_two(resolver, text):
    assert resolver.resolve(text).split_antecedents == []


@pytest.mark.parametrize("phrase", ["The non-`root` users", "The `sudo` users", "The users of `sudo` rights"])
def test_a_phrase_with_code_in_it_is_no_source(resolver, phrase):
    text = f"{phrase} are limited. They cannot write."
    result = resolver.resolve(
        text, markup="markdown", must_link=[((0, len(phrase)), (text.index("They"), text.index(" cannot")))]
    )
    assert result.rewrite(min_confidence=0) == text


@pytest.mark.parametrize("words", ["Henry I was king.", "World War I ended.", "Oh my God.", "My goodness!"])
def test_a_numeral_or_an_oath_is_not_the_speaker(resolver, words):
    result = resolver.resolve(f"Anna: I was there. {words}\nBob: I agree.\nAnna: I thought so.")
    assert (
        result.rewrite(persons=True)
        == f"Anna: Anna was there. {words}\nBob: Bob agrees.\nAnna: Anna thought so."
    )


def test_a_passage_from_the_middle_of_a_turn_lists_its_speaker_as_unresolved(resolver):
    text = "Anna: I went to the market today. I bought apples there.\nBob: I stayed at home.\nAnna: I know."
    result, second = resolver.resolve(text), text.index("I bought")
    assert result.passage(0, second).unresolved == []
    assert [own.start for own in result.passage(second, text.index("\n")).unresolved] == [second]


@pytest.mark.parametrize(
    "text",
    [
        "Michael Jordan plays.\n\nJordan borders Israel.",
        "George Washington was president.\n\nWashington is a rainy state.",
        "Henry Ford founded a company.\n\nFord sold 4 million cars in 2020.",
    ],
)
def test_a_short_name_is_no_surer_than_its_link(resolver, text):
    result = resolver.resolve(text)
    assert result.rewrite(spare=True) == text
    assert all(
        own.confidence <= own.mention.confidence for own in result.replacements(spare=True, min_confidence=0)
    )
