"""The hints `must_link` and `cannot_link`, checked and in tokens."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from fastcoref._document import Span
from fastcoref.errors import InputError


class Referent(NamedTuple):
    """One side of a pair."""

    given: str | Span  # as the caller wrote it
    places: tuple[Span, ...]  # in tokens: the span, or each occurrence of the name

    @property
    def is_name(self) -> bool:
        return isinstance(self.given, str)


class LinkHints(NamedTuple):
    must: Sequence[tuple[Referent, Referent]]
    cannot: Sequence[tuple[Referent, Referent]]
    genders: Mapping[Span, int]  # of the tokens that the hint `genders` names

    def tied(self) -> list[Referent]:
        return _distinct(self.must)

    def referents(self) -> list[Referent]:
        return _distinct([*self.must, *self.cannot])

    def require_among(self, mentions: Iterable[Span]) -> None:
        allowed = set(mentions)
        for referent in self.tied():
            if not referent.is_name and referent.places[0] not in allowed:
                raise InputError(
                    f"must_link has the span {referent.given}, which mentions lacks. Add it there."
                )


def _distinct(pairs: Iterable[tuple[Referent, Referent]]) -> list[Referent]:
    # Hashing a whole referent would read all its places for each pair.
    return list({referent.given: referent for pair in pairs for referent in pair}.values())
