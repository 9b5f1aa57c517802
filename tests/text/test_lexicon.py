from pathlib import Path

import numpy as np
import pytest

from fastcoref._core.base.doc import Doc, norm_hash
from fastcoref._core.text.lexicon import LEXEME_DTYPE, Gender, LexemeFlag, Lexicon, NounClass
from fastcoref.errors import InputError, ModelError
from fastcoref.training._front_end import lexicon as lexicon_training
from fastcoref.training._front_end.meanings import short_hash

WORDNET = Path("/usr/share/wordnet")


def random_arrays(words):
    random = np.random.default_rng(0)
    arrays = {"keys": np.array([norm_hash(word) for word in words], dtype=np.uint64)}
    for name in LEXEME_DTYPE.names:
        field = LEXEME_DTYPE[name]
        arrays[name] = random.integers(0, 4, (len(words), *field.shape), dtype=field.base)
    return arrays


def rows(lexicon, words):
    doc = Doc.from_sentences([words])
    lexicon.look_up(doc)
    return doc.token_array()["lexeme"].tolist()


def test_words_are_found_whatever_their_case_and_apostrophe():
    lexicon = Lexicon(random_arrays(["ferry", "o'clock"]))
    assert rows(lexicon, ["O’Clock", "barge", "FERRY"]) == [2, 0, 1]


@pytest.mark.parametrize("n_words", [0, 10_000])
def test_every_field_arrives_after_a_blank_row(n_words):
    arrays = random_arrays([str(number) for number in range(n_words)])
    lexemes = Lexicon(arrays).lexeme_array()
    assert not any(lexemes[:1].tobytes())
    for name in LEXEME_DTYPE.names:
        assert np.array_equal(lexemes[name][1:], arrays[name])


@pytest.mark.parametrize("name", ["noun_class", "name_class", "noun_gender", "noun_supersense", "flags"])
def test_a_value_out_of_range_is_refused(name):
    arrays = random_arrays(["ferry"])
    arrays[name][0] = 200
    with pytest.raises(ModelError, match=name):
        Lexicon(arrays)


def test_a_short_column_is_refused():
    arrays = random_arrays(["ferry", "barge"])
    with pytest.raises(ModelError, match="senses"):
        Lexicon(arrays | {"senses": arrays["senses"][:1]})


def test_a_missing_source_is_named(tmp_path):
    with pytest.raises(InputError, match=r"data\.noun"):
        lexicon_training.compile_lexicon(tmp_path, tmp_path)


@pytest.fixture(scope="module")
def lexeme(unfetched):
    if not WORDNET.is_dir():
        pytest.skip("needs WordNet")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lexicon_training, "_MAX_WORDS", 45_000)
        lexicon = Lexicon(lexicon_training.compile_lexicon(unfetched("lexicons"), WORDNET))
    lexemes = lexicon.lexeme_array()
    return lambda word: lexemes[rows(lexicon, [word])[0]]


def test_classes_come_from_common_senses_before_names(lexeme):
    assert lexeme("driver")["noun_class"] == lexeme("queen")["noun_class"] == NounClass.CLASS_PERSON
    assert lexeme("city")["noun_class"] == lexeme("paris")["noun_class"] == NounClass.CLASS_PLACE
    assert lexeme("company")["noun_class"] == NounClass.CLASS_ORGANISATION
    assert lexeme("china")["noun_class"] == NounClass.CLASS_OBJECT
    assert lexeme("china")["name_class"] == NounClass.CLASS_PLACE
    assert lexeme("paris")["flags"] == LexemeFlag.PROPER_NOUN


@pytest.mark.parametrize(("plural", "singular"), [("cities", "city"), ("men", "man"), ("years", "year")])
def test_a_plural_carries_its_singular(lexeme, plural, singular):
    assert lexeme(plural)["noun_lemma"] == short_hash(singular)
    assert lexeme(plural)["senses"].tolist() == lexeme(singular)["senses"].tolist() != [0, 0]


def test_verbs_and_antonyms(lexeme):
    assert lexeme("said")["verb_lemma"] == short_hash("say")
    assert lexeme("said")["flags"] & LexemeFlag.SPEECH_VERB
    assert lexeme("acquisition")["verb_lemma"] == short_hash("acquire")
    assert lexeme("hot")["antonym"] == lexeme("cold")["adjective_sense"] != 0


def test_only_nouns_that_mean_a_gender_have_one(lexeme):
    assert {lexeme(word)["noun_gender"] for word in ("mrs.", "sisters", "queen")} == {Gender.GENDER_FEMALE}
    assert {lexeme(word)["noun_gender"] for word in ("mr", "uncle", "men")} == {Gender.GENDER_MALE}
    assert not any(lexeme(word)["noun_gender"] for word in ("dog", "bag", "page", "town", "doctor", "nurse"))


@pytest.mark.parametrize(
    ("accented", "plain"), [("café", "cafe"), ("cafe\u0301", "cafe"), ("RENÉE", "renee")]
)
def test_a_word_is_also_looked_up_without_its_accents(lexeme, accented, plain):
    assert lexeme(accented).tobytes() == lexeme(plain).tobytes() != lexeme("zzqx").tobytes()


def test_names(lexeme):
    assert lexeme("bob")["full_name"] == short_hash("robert")
    assert lexeme("john")["name_female_share"] < 10 < 245 < lexeme("mary")["name_female_share"]
    assert lexeme("john")["male_share"] > 200 and lexeme("company")["neuter_share"] > 200
