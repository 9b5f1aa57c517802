import textwrap
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.segmentation_treebank import document, lexicon_arrays, treebank

from fastcoref._core.text.lexicon import Lexicon
from fastcoref._core.text.sentences import SentenceSplitter
from fastcoref._core.text.tokenizer import Tokenizer
from fastcoref.errors import InputError, ModelError
from fastcoref.training._front_end.segmentation import train_splitter
from fastcoref.training._front_end.word_lists import train_tokenizer

LEXICON = Lexicon(lexicon_arrays())
TOKENIZER = Tokenizer(train_tokenizer([]))
PIECES = [*'.?"”()[]:, \n', "\n\n", "Mr.", "The", "said", "1", "\ud800"]


@pytest.fixture(scope="module")
def arrays():
    return train_splitter(treebank(), lexicon_arrays())


def constant(arrays, weight):
    """A classifier that always gives one answer, which leaves only the rules to differ from it."""
    return arrays | {"weights": np.full((2, 1), weight, dtype=np.int16)}


def split(arrays, text):
    doc = TOKENIZER.tokenize(text)
    LEXICON.look_up(doc)
    SentenceSplitter(arrays, LEXICON).split(doc)
    return doc


def sentences(arrays, text):
    doc = split(arrays, text)
    tokens = doc.token_array()
    return [
        text[tokens["start"][start] : tokens["end"][end - 1]] for start, end in pairwise(doc.sentence_array())
    ]


def test_new_sentences_are_split_as_the_treebank_taught(arrays):
    expected = ["A bus took Ann to Rome.", 'She said, "It is far."', "Did K. Berg go?", "Nobody knows."]
    assert sentences(arrays, " ".join(expected)) == expected


def test_training_is_repeatable(arrays):
    assert np.array_equal(train_splitter(treebank(), lexicon_arrays())["weights"], arrays["weights"])


@pytest.mark.parametrize(
    "marked",
    [
        "it ended\n\n|and began\r\n\r\n|again",
        "Early life\n|Ida was born at sea\n|Career\n|She flew",
        "ann: are you there\n|bob: yes\n|ann: good",
        "She bowed to the\nKing",
        "She bowed to Mr.\nRoux",
        "she said that\nhe left",
    ],
)
def test_lines(arrays, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert sentences(constant(arrays, -1), marked.replace("|", "")) == expected


@pytest.mark.parametrize("width", [40, 72, 100])
def test_wrapped_lines_go_on_but_a_heading_among_them_does_not(arrays, width):
    body = textwrap.fill("they walked with Ida Roux from Oslo towards some distant harbour " * 7, width)
    assert sentences(constant(arrays, -1), f"Travels\nSo {body}") == ["Travels", f"So {body}"]


@pytest.mark.parametrize(
    "marked",
    [
        '"Why?" she asked. |"Because."',
        "“Why?” Ida asked. |“Go.” |Ida said nothing.",
        "(It sank.) |Mr. Roux swam.[12] |Nobody else did.",
    ],
)
def test_quotes_brackets_and_titles_overrule_the_classifier(arrays, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert sentences(constant(arrays, 1), marked.replace("|", "")) == expected


def test_a_long_sentence_is_cut_at_its_strongest_pause(arrays):
    first, second = "on " * 30 + "on, " + "on " * 30 + "on;", "on " * 10 + "on, " + "on " * 70 + "on"
    assert sentences(constant(arrays, -1000), f"{first} {second}") == [first, second]


@given(
    text=st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    repeats=st.sampled_from([1, 150]),
    weight=st.sampled_from([-32768, 0, 32767]),
)
def test_sentences_cover_the_tokens_and_none_is_too_long(arrays, text, repeats, weight):
    doc = split(constant(arrays, weight), text * repeats)
    lengths = np.diff(doc.sentence_array())
    assert ((lengths > 0) & (lengths <= 120)).all()
    assert np.array_equal(doc.token_array()["sentence"], np.repeat(np.arange(doc.n_sentences), lengths))


@pytest.mark.parametrize("name", ["weights", "titles", "open_words"])
def test_a_damaged_array_is_refused(arrays, name):
    with pytest.raises(ModelError, match=name):
        SentenceSplitter(arrays | {name: np.zeros((3, 1), dtype=np.int16)}, LEXICON)


def test_a_treebank_with_nothing_to_learn_is_refused():
    with pytest.raises(InputError, match="more sentences"):
        train_splitter([document(["just one"])], lexicon_arrays())


@pytest.mark.parametrize(
    "text",
    [
        "Dr. Marie Curie met Albert Einstein in Brussels.",
        "Vincent van Gogh, Leonardo da Vinci and others.",
        "Siti Masitha Soeparno is a politician.",
        "The Malaysian Squash Tour comprises several events.",
    ],
)
def test_a_name_is_not_taken_for_a_heading(resolver, text):
    assert len(resolver.resolve(text).sentences) == 1
