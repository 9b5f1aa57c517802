import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.segmentation_treebank import treebank

from fastcoref._core.text.tokenizer import Tokenizer
from fastcoref.errors import ModelError
from fastcoref.training._front_end.word_lists import train_tokenizer

INVISIBLE = re.compile(r"[\s\0-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
ARRAYS = train_tokenizer(treebank())
TOKENIZER = Tokenizer(ARRAYS)
PIECES = [*"aAIns'’.,:-_@/()#&\"15 \n\0\ud800\u200d\u0301\ufeff😀", "n't", "://", "www.", "Mr", "gonna", "pm"]


def words(text, tokenizer=TOKENIZER):
    return [text[token["start"] : token["end"]] for token in tokenizer.tokenize(text).token_array()]


@pytest.mark.parametrize(
    "marked",
    [
        "I ca|n't|, she wo|n’t|; they|'d|'ve gone|, and O'Neil|'s dogs|' bowls",
        "We|'re gon|na say we can|not|.",
        "DO|N'T say '|s|' twice",
        "Mr. and Mrs. Roux|, Ms. Li|, DR. No and St. John|'s",
        "Mr.|Roux left|.|Then J.R.R. Tolkien and J. Smith|, Ph.D.|, came|, e.g. to the U.S.",
        "So did I|. No|. See No. 5 and p. 12|.",
        "$|1,250.50 is 3.5|% of 1|,|2 at 10:30 on 12/25/2020|, or .5 in the '90s",
        "Reed|¹|, O'Neil|²³ and Li|⁴ own 10³ km² of x²",
        "1990|-|1995|, call 555-123-4567",
        "(|https://example.org/a_(b)?c=1|)|, www.example.org/x|. a.b-c@mail.example.org|, notes.txt",
        "Well|...|no|?! Fine :) ;-P",
        "It was|--|_|very|_ odd|—|“|truly|”|.",
        "a red|-|hot and|/|or pre- war AT&T #tag @some_one",
        "cafe\u0301 co\u00adop Ελλάδα|, 👩\u200d🚀|👍🏽",
    ],
)
def test_conventions(marked):
    assert words(marked.replace("|", "")) == marked.replace("|", " ").split()


def test_lists_are_learned_from_the_treebank():
    text = "non-fat 2 cwt. didnt 7pm"
    assert words(text) == ["non-fat", "2", "cwt.", "did", "nt", "7", "pm"]
    assert words(text, Tokenizer(train_tokenizer([]))) == ["non", "-", "fat", "2", "cwt", ".", "didnt", "7pm"]


def test_spaces_of_no_width_are_spaces():
    assert words("\ufeffShe\u200bleft") == ["She", "left"]


@given(st.text(st.characters()) | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_tokens_are_ordered_and_cover_all_but_spaces(text):
    tokens = TOKENIZER.tokenize(text).token_array()
    assert (tokens["start"] < tokens["end"]).all()
    assert (tokens["end"][:-1] <= tokens["start"][1:]).all()
    assert (tokens["end"] <= len(text)).all()
    assert "".join(words(text)) == INVISIBLE.sub("", text)


@pytest.mark.parametrize("unit", ["a", "a.", "a-", "1,", "a@", "a://)", "'", "A.B", "non-", "a¹", "¹"])
def test_a_huge_word_is_covered(unit):
    text = unit * 100_000
    tokens = TOKENIZER.tokenize(text).token_array()
    assert (tokens["end"] - tokens["start"]).sum() == len(text)


@pytest.mark.parametrize("name", sorted(ARRAYS))
def test_a_missing_or_mistyped_array_is_refused(name):
    with pytest.raises(ModelError, match=name):
        Tokenizer({key: array for key, array in ARRAYS.items() if key != name})
    with pytest.raises(ModelError, match=name):
        Tokenizer(ARRAYS | {name: ARRAYS[name].astype(np.float32)})


def test_damaged_cuts_cannot_make_a_bad_token():
    cuts = ARRAYS["contraction_cuts"]
    with pytest.raises(ModelError, match="empty token"):
        Tokenizer(ARRAYS | {"contraction_cuts": np.zeros_like(cuts)})
    assert words("gonna", Tokenizer(ARRAYS | {"contraction_cuts": np.full_like(cuts, 200)})) == ["gonna"]
