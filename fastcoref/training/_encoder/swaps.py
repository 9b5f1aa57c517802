"""Other first names, and the other sex, for the people of a text. Its clusters stay as they are."""

from collections.abc import Sequence

import numpy as np

from fastcoref._core.text.lexicon import Gender
from fastcoref._util.arrays import Array
from fastcoref.training._encoder.vocabulary import Spelled

N_CASTS = 16  # those of odd number change the sexes
_PAIRS = (
    "he/she him/her himself/herself mr./mrs. mr/mrs sir/madam man/woman men/women boy/girl boys/girls "
    "father/mother son/daughter sons/daughters brother/sister brothers/sisters husband/wife uncle/aunt "
    "nephew/niece king/queen prince/princess lord/lady duke/duchess emperor/empress actor/actress dad/mom "
    "grandfather/grandmother grandson/granddaughter boyfriend/girlfriend widower/widow male/female"
)
_ONE_WAY = {"his": "her", "hers": "his", "miss": "mr.", "ms.": "mr.", "gentleman": "lady"}


def casts(forms: Sequence[str], spelled: Spelled) -> Array:
    """[cast, whether the token is a possessive pronoun, form]: the form to read in its place."""
    numbers, random = {form: number for number, form in enumerate(forms)}, np.random.default_rng(0)
    pairs = [pair.split("/") for pair in _PAIRS.split()]
    opposites = dict(pairs) | {female: male for male, female in pairs} | _ONE_WAY
    table = np.tile(np.arange(len(forms), dtype=np.int32), (N_CASTS, 2, 1))
    for is_possessive, words in enumerate([opposites, opposites | {"her": "his"}]):
        for word, other in words.items():
            for case in (str.title,) if word == "miss" else (str.lower, str.title):
                if case(word) in numbers and case(other) in numbers:
                    table[1::2, is_possessive, numbers[case(word)]] = numbers[case(other)]

    lexemes = spelled.lexemes
    is_personal = lexemes["male_share"].astype(int) + lexemes["female_share"] > 3 * lexemes[
        "neuter_share"
    ].astype(int)
    is_name = is_personal & np.array([form.istitle() and form.lower() not in opposites for form in forms])
    names = [
        np.flatnonzero(is_name & (spelled.sexes == sex)) for sex in (Gender.GENDER_MALE, Gender.GENDER_FEMALE)
    ]
    for cast in range(N_CASTS if all(map(len, names)) else 0):
        for sex, own in enumerate(names):
            table[cast][:, own] = np.resize(random.permutation(names[sex ^ cast % 2]), len(own))
    return table
