"""What a title says of its bearer."""

from collections.abc import Iterable

from fastcoref._core.text.words import COURTESIES, OFFICES

TITLES = COURTESIES | OFFICES
MALE, FEMALE = 1, 2  # as in a token's notes

_OF_MEN = "mr sir lord monsieur master uncle father brother king prince duke count earl baron emperor"
_OF_WOMEN = (
    "mrs ms miss dame lady madam madame mme mademoiselle mistress aunt auntie mother sister queen princess "
    "duchess countess baroness empress"
)
_SEXES = dict.fromkeys(_OF_MEN.split(), MALE) | dict.fromkeys(_OF_WOMEN.split(), FEMALE)


def sex_of_titles(titles: Iterable[str]) -> int:
    """They are in lower case, with no full stop. It is 0 if none tells."""
    return max((_SEXES.get(title, 0) for title in titles), default=0)
